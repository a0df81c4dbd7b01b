package tui

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"reins/sessions"
)

func TestRemovalNeedsAYes(t *testing.T) {
	withRun(t, func(d *driver) {
		d.press("4 enter 4 d")
		d.sees("Remove len-a?")
		d.press("enter n d 1 4 y")
		_, err := d.config.Store.Open("len-a")
		must(d, err)
		d.press("d y")
		d.sees("Removed len-a.", "No runs yet")
		if _, err := d.config.Store.Open("len-a"); !errors.Is(err, sessions.ErrNotFound) {
			d.Fatalf("the run is still there: %v", err)
		}
		d.press("3")
		d.sees("New run")
	})
}

func TestALiveRunIsNotRemoved(t *testing.T) {
	scenario(t, func(d *driver) {
		d.trained("len-a", 5)
		d.open(80, 24)
		d.press("4 d")
		d.sees("stop it first")
		d.lacks("Remove len-a?")
	})
}

func TestTheChoiceStaysOnItsRunWhenAnotherAppears(t *testing.T) {
	withRun(t, func(d *driver) {
		d.press("4")
		d.trained("newcomer", 5)
		d.wait(poll)
		d.sees("newcomer", "▶ training", "▸ len-a")
	})
}

func TestADamagedRunIsListedAndCanBeRemoved(t *testing.T) {
	scenario(t, func(d *driver) {
		must(d, os.WriteFile(filepath.Join(d.createRun("torn").Dir, "settings.toml"), []byte("format = ["), 0o666))
		d.open(80, 24)
		d.press("4 enter c")
		d.sees("[4 Runs]", "✗ damaged", "✗ problem")
		d.press("d y")
		d.sees("No runs yet")
	})
}
