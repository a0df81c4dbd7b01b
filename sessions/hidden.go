package sessions

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// abandonedAfter is far longer than any process works on a hidden folder.
const abandonedAfter = 24 * time.Hour

// hiddenName matches what hiddenPath makes, and nothing that a user would.
var hiddenName = regexp.MustCompile(`^\.[A-Z2-7]{26,}(\.old)?$`)

// hiddenPath names a folder in dir that listings pass over, for something that is being
// made or removed. It also clears away those that killed processes left there.
func hiddenPath(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !hiddenName.MatchString(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
	return filepath.Join(dir, "."+rand.Text())
}
