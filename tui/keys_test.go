package tui

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"reins/tui/internal/keys"
)

func (d *driver) everyTable() []keys.Table {
	tables := []keys.Table{d.globalKeys(false)}
	for _, screen := range d.screens {
		tables = append(tables, screen.Keys()...)
	}
	return append(tables, d.helpKeys(), d.commandKeys())
}

func TestNoKeyHasTwoMeanings(t *testing.T) {
	scenario(t, func(d *driver) {
		d.open(80, 24)
		for _, table := range d.everyTable()[1:] {
			meaning := map[string]string{}
			for _, binding := range slices.Concat(table.Bindings, keys.Enabled(d.globalKeys(table.Typing))) {
				for key := range strings.FieldsSeq(binding.Keys) {
					if earlier, taken := meaning[key]; taken {
						d.Errorf("%s: %s is both %q and %q", table.Title, key, earlier, binding.Help)
					}
					if table.Typing && (utf8.RuneCountInString(key) == 1 || key == "space") {
						d.Errorf("%s: %s could not be typed", table.Title, key)
					}
					meaning[key] = binding.Help
				}
			}
		}
	})
}

func TestOneModeHasTheKeysAtATime(t *testing.T) {
	visitAll(t, "text", func(d *driver) {
		active := slices.DeleteFunc(d.screen().Keys(), func(table keys.Table) bool { return !table.Active })
		if len(active) != 1 {
			d.Fatalf("%d tables are active", len(active))
		}
	})
}

func TestAFieldTakesQAndDigits(t *testing.T) {
	for _, opening := range []string{"/", "o", "p", "2 m", "2 b", "2 w", "3 down", "5 up up up"} {
		scenario(t, func(d *driver) {
			d.open(80, 24)
			d.press(opening + " q4?")
			d.sees("q4?")
			if d.quit {
				d.Fatalf("q quit after %q", opening)
			}
			if d.press("ctrl+c"); !d.quit {
				d.Fatalf("ctrl+c did not quit after %q", opening)
			}
		})
	}
}

func TestNumbersAndQWorkOnEveryScreen(t *testing.T) {
	scenario(t, func(d *driver) {
		d.open(80, 24)
		for _, tab := range []string{"2 Compare", "3 Train", "4 Runs", "5 Evaluate", "1 Documents"} {
			d.quit = false
			d.press(tab[:1] + " q")
			if d.sees("[" + tab + "]"); !d.quit {
				d.Fatalf("q did not quit on %s", tab)
			}
		}
	})
}

func TestHelpListsTheScreensKeys(t *testing.T) {
	scenario(t, func(d *driver) {
		d.open(80, 24)
		d.press("2 ?")
		d.sees("Choose length bins", "Stop writing (not now)", "↓ more")
		d.lacks("…")
		d.press("pgdown")
		d.sees("Everywhere", "Quit; training goes on")
		d.press("b esc")
		d.lacks("Choose length bins", "Length bins")
	})
}

// forTheManual leaves out what the manual says once for all: forms, prompts, and the keys that move or go back.
func forTheManual(table keys.Table) []keys.Binding {
	_, mode, _ := strings.Cut(table.Title, ": ")
	if table.Typing && mode != "rating" || strings.HasSuffix(mode, "form") || mode == "remove" {
		return nil
	}
	return slices.DeleteFunc(table.Bindings, func(b keys.Binding) bool {
		return slices.Contains([]string{"up down k j", "up down", "pgup pgdown", "up down k j pgup pgdown", "esc"}, b.Keys)
	})
}

// TestTheManualListsEveryKey compares the end of the manual with the tables. -update rewrites it.
func TestTheManualListsEveryKey(t *testing.T) {
	const path, heading = "../docs/workbench.md", "| Where | Keys | Action |\n|---|---|---|\n"
	var want strings.Builder
	scenario(t, func(d *driver) {
		d.open(80, 24)
		for _, table := range d.everyTable() {
			where := table.Title
			for _, binding := range forTheManual(table) {
				fmt.Fprintf(&want, "| %s | `%s` | %s |\n", where, strings.ReplaceAll(binding.Keys, " ", "` `"), binding.Help)
				where = ""
			}
		}
	})
	manual, err := os.ReadFile(path)
	must(t, err)
	prose, table, _ := strings.Cut(string(manual), heading)
	if flag.Lookup("update").Value.String() == "true" {
		must(t, os.WriteFile(path, []byte(prose+heading+want.String()), 0o666))
	} else if table != want.String() {
		t.Errorf("the key table in %s is out of date; run go test ./tui -update. It should be:\n%s", path, want.String())
	}
}
