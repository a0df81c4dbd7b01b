package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reins/sessions"
)

// reopen quits, and starts again with a corpus named on the command line, or with none.
func (d *driver) reopen(corpus string) {
	d.leave()
	d.config.CorpusPath = corpus
	d.open(80, 24)
}

func writeSplits(t testing.TB) string {
	folder := t.TempDir()
	writeStories(t, filepath.Join(folder, "train.jsonl"), stories...)
	writeStories(t, filepath.Join(folder, "test.jsonl"), harbour)
	return folder
}

func TestTheWorkbenchReopensWhereItWasLeft(t *testing.T) {
	scenario(t, func(d *driver) {
		folder := writeSplits(d)
		d.config.CorpusPath = folder
		d.trained("older", 100).end(sessions.StateFinished)
		d.trained("newer", 60).end(sessions.StateFinished)
		d.open(80, 24)
		d.press("s down 4 down enter 2 m older@80 enter v enter b 2,5 enter s")
		d.sees("Town clock", "older@80 vs older@40", "2✓✓ 5✓✓", "lengths forced")
		left := d.text()
		for _, named := range []string{"", folder} {
			d.engine.jobs = nil
			if d.reopen(named); d.text() != left {
				d.Fatalf("left at\n%s\nand reopened at\n%s", left, d.text())
			}
			d.wrote(written{"older@80", 2}, written{"older@40", 2})
		}
		d.press("3")
		d.sees("older")
		d.press("4")
		d.sees("▸ older")

		d.reopen(writeCorpus(d, stories[1], stories[2]))
		d.sees("[1 Documents]", "▸ Rooftop bees")
		d.press("2")
		d.sees("older@80 vs older@40")
	})
}

func TestNamesReturnOnlyWithTheirDocument(t *testing.T) {
	scenario(t, withControls(allControls, func(d *driver, _ *steeredEngine) {
		d.press("2 e Oban enter enter 1")
		d.reopen("")
		d.reopen("")
		d.press("2")
		d.asked("Oban")
		d.press("1 down")
		d.reopen("")
		d.press("2")
		d.asked("bin 1", "bin 10", "abstractiveness 1", "abstractiveness 3")
	}))
}

func TestNothingOfAPastedTextIsKept(t *testing.T) {
	scenario(t, withControls(allControls, func(d *driver, _ *steeredEngine) {
		d.paste("Secretia flooded.")
		d.press("ctrl+d e Secretia enter enter")
		d.asked("Secretia")
		d.reopen("")
		d.sees("[2 Compare]", "Ferry strike")
		kept, err := os.ReadFile(filepath.Join(d.config.Store.Home, "workbench.json"))
		if must(d, err); strings.Contains(string(kept), "Secretia") || strings.Contains(string(kept), "pasted") {
			d.Fatalf("kept %s", kept)
		}
	}))
}

func TestWhatHasGoneGivesWayToTheDefaults(t *testing.T) {
	folder := writeSplits(t)
	for _, c := range []struct {
		place sessions.Place
		want  []string
	}{
		{sessions.Place{Tab: "Lounge", Corpus: filepath.Join(folder, "gone"), Split: "train"}, []string{"[1 Documents]", "sample", "‹test›"}},
		{sessions.Place{Corpus: folder, Split: "gone", Document: "clock"}, []string{"‹test›", "▸ Ferry strike"}},
		{sessions.Place{Corpus: folder, Split: "train", Document: "gone"}, []string{"‹train›", "▸ Ferry strike"}},
		{sessions.Place{Tab: "Train", Run: "gone"}, []string{"[3 Train]", "New run"}},
		{sessions.Place{Tab: "Compare", Compare: sessions.ComparePlace{
			Model: "len-a@7", Second: "len-a@9", Columns: []sessions.CompareColumn{{Abstractiveness: 9}},
		}}, []string{"len-a@20 · length", "bins 1✓ 4✓"}},
	} {
		scenario(t, func(d *driver) {
			d.trained("len-a", 20).end(sessions.StateFinished)
			must(d, d.config.Store.KeepPlace(c.place))
			d.config.CorpusPath = ""
			d.open(80, 24)
			if d.sees(c.want...); d.notice.Text != "" {
				d.Errorf("%+v gave the notice %q", c.place, d.notice.Text)
			}
			d.lacks("gone", "default columns")
		})
	}
}

func TestAHomeThatCannotBeWrittenForgetsThePlace(t *testing.T) {
	scenario(t, func(d *driver) {
		// Permissions would not stop root, but a folder in the file's place does.
		must(d, os.Mkdir(filepath.Join(d.config.Store.Home, "workbench.json"), 0o777))
		d.open(80, 24)
		d.press("4")
		d.reopen("")
		d.sees("[1 Documents]", "sample")
	})
}
