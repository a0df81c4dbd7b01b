package sessions

import (
	"strings"
	"testing"
	"testing/synctest"
)

func TestAContestIsRunningWhileItsLockIsHeld(t *testing.T) {
	folder, err := Store{Home: t.TempDir()}.Contest("small")
	if err != nil || folder.Running() {
		t.Fatalf("running before it began, or %v", err)
	}
	unlock, err := folder.Lock()
	if err != nil || !folder.Running() {
		t.Fatalf("not running under its lock, or %v", err)
	}
	synctest.Test(t, func(t *testing.T) {
		if _, err := folder.Lock(); err == nil || !strings.Contains(err.Error(), "already running") {
			t.Fatalf("a second writer got %v", err)
		}
	})
	if err := unlock(); err != nil || folder.Running() {
		t.Fatalf("running after it ended, or %v", err)
	}
}
