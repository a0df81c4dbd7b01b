package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/exp/golden"

	"reins/engine/contest"
	"reins/sessions"
)

// withContest starts on the list of contests.
func withContest(t *testing.T, test func(d *driver, record contest.Record, folder sessions.Contest)) {
	scenario(t, func(d *driver) {
		record, folder := d.keepContest("small", "Length control", "T5", rivals...)
		d.open(80, 24)
		d.press("5 c")
		test(d, record, folder)
	})
}

func TestWithoutContestsTheScreenSaysHowToMakeOne(t *testing.T) {
	scenario(t, func(d *driver) {
		d.open(80, 24)
		d.press("5")
		d.sees("c contests")
		d.press("c enter E")
		d.sees("No contest has been run", "reins contest FILE")
		d.press("esc")
		d.sees("New evaluation")
	})
}

func TestACellOpensTheOutputsBehindItForEachSeed(t *testing.T) {
	withContest(t, func(d *driver, _ contest.Record, _ sessions.Contest) {
		d.resize(80, 40)
		d.press("enter down")
		d.matches(`▸ T5\+CMDP +\[38.50\] +36.50 to 40.50 .* 100.00\*`, `\+1.50 against T5, p = 0.400`, "2 seeds from 38.00 to 39.00")
		d.press("t ] ] right enter")
		d.sees("T5+CMDP · bin 2 (34–38) · ROUGE-2 19.25", "‹seed 1: 18.75›", "worst first by ROUGE-2", "1/2",
			"The first seed's words.", "The clock was mended", "T5, the baseline", "The baseline's words.")
		d.lacks("story-0", "second seed")
		d.press("right ctrl+y")
		if d.sees("‹seed 2: 19.75›"); d.clipboard != "The second seed's words." {
			d.Fatalf("copied %q", d.clipboard)
		}
		d.press("esc ctrl+y")
		if want := "T5+CMDP, bin 2 (34–38): ROUGE-2 19.25 (17.25 to 21.25); +0.75 against T5"; !strings.HasPrefix(d.clipboard, want) {
			d.Fatalf("copied %q", d.clipboard)
		}
	})
}

func TestThePlotsFollowTheColumnAndTheBin(t *testing.T) {
	withContest(t, func(d *driver, _ contest.Record, _ sessions.Contest) {
		d.press("enter tab right")
		d.sees("ROUGE-2 against bin %")
		d.press("right")
		d.sees("ROUGE-1 against bin %")
		d.press("t tab ] ]")
		d.matches(`ROUGE-1 · bin 2`, `T5 35.00`, `PG 22.00`, "length bin asked")
		d.press("tab")
		d.sees("Length control has few documents", "bootstrap intervals", "38.00 / 39.00")
	})
}

func TestANarrowTableScrollsToItsFocus(t *testing.T) {
	withContest(t, func(d *driver, _ contest.Record, _ sessions.Contest) {
		d.resize(50, 14)
		d.press("enter right right down down down")
		d.matches(`▸ T5, strict³ .*\[100.00\]\*`, "³ length forced", "←↑ more")
	})
}

func TestARunningContestIsFollowedToItsEnd(t *testing.T) {
	withContest(t, func(d *driver, done contest.Record, folder sessions.Contest) {
		unlock, err := folder.Lock()
		must(d, err)
		partial := done
		partial.Done, partial.Tables = false, nil
		must(d, partial.Keep(folder))
		d.wait(poll)
		d.press("enter")
		d.sees("▶ running", "7 evaluations so far", "T5+MDP")

		must(d, unlock())
		d.wait(poll)
		d.sees("■ stopped", "reins contest '/contests/Length control.toml'")

		must(d, done.Keep(folder))
		d.wait(poll)
		d.sees("✓ finished", "ROUGE-1 against bin %")
	})
}

func TestARecordThatCannotBeReadIsExplained(t *testing.T) {
	for text, want := range map[string]string{
		`{`:             "✗ damaged",
		`{"format": 2}`: "! newer format",
		`{"format": 1, "done": true, "evaluations": {}, "tables": [{"name": "bare"}]}`: "✗ damaged",
	} {
		withContest(t, func(d *driver, _ contest.Record, folder sessions.Contest) {
			must(d, folder.KeepRecord([]byte(text)))
			d.wait(poll)
			d.press("enter")
			d.sees(want, "1 contest", "s record")
		})
	}
}

func TestARemovedEvaluationCostsOnlyItsOwnSeed(t *testing.T) {
	withContest(t, func(d *driver, record contest.Record, _ sessions.Contest) {
		for _, system := range []int{2, 3} {
			must(d, d.config.Store.RemoveEvaluation(record.Tables[0].Rows[system].Cells[0].Sources[0].Evaluation))
		}
		d.press("enter down enter down s")
		d.sees("there is no evaluation named", "evaluates what is missing", "reins contest")
		d.press("right")
		d.sees("The second seed's words.")
	})
}

func TestAContestIsExported(t *testing.T) {
	withContest(t, func(d *driver, _ contest.Record, _ sessions.Contest) {
		path := filepath.Join(d.TempDir(), "contest.md")
		d.press("enter E ctrl+u")
		d.paste(path)
		d.press("enter")
		text, err := os.ReadFile(path)
		if must(d, err); !strings.Contains(string(text), "38.50") {
			d.Fatalf("wrote\n%s", text)
		}
	})
}

func TestContestGolden(t *testing.T) {
	for _, c := range []struct {
		name          string
		width, height int
		keys          string
	}{
		{"table", 80, 24, "enter down"},
		{"trade-off", 80, 24, "enter down tab"},
		{"bins-wide", 200, 50, "enter t"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var frame string
			withContest(t, func(d *driver, _ contest.Record, _ sessions.Contest) {
				d.resize(c.width, c.height)
				d.press(c.keys)
				frame = d.text()
			})
			golden.RequireEqual(t, frame)
		})
	}
}
