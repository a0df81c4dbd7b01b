// Package limited reads whole files that have no business being large.
package limited

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// ErrTooLarge is found with errors.Is.
var ErrTooLarge = errors.New("is too large")

// ReadFile is os.ReadFile, but refuses a file above a limit without reading it.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	tooLarge := fmt.Errorf("%s %w: the limit is %d MiB", path, ErrTooLarge, limit>>20)
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	// A pipe has no size.
	text, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(text)) > limit {
		return nil, tooLarge
	}
	return text, err
}
