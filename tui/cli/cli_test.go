package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"reins/engine"
	"reins/engine/control"
	"reins/internal/expect"
)

func TestLookingAroundWritesNothing(t *testing.T) {
	u := newUser(t)
	expect.Contains(t, u.run("--help").stdout, "summarize", "train", "evaluate", "score", "runs", "doctor")
	expect.Contains(t, u.run("train", "--help").stdout, "--resume", "--ml-steps")
	expect.Contains(t, u.run("runs").stderr, "no runs")
	expect.Contains(t, u.run("doctor").stdout, "libtorch", "cpu", u.home, "t5-small", "not downloaded")
	if _, err := os.Stat(u.home); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the home folder was made: %v", err)
	}
}

func TestWrongUsageIsOneSentenceAndStatusTwo(t *testing.T) {
	u := newUser(t)
	for line, why := range map[string]string{
		"":                                      "needs a terminal",
		"sumarize":                              "the nearest is summarize",
		"xyzzy":                                 "no command or corpus",
		"--nothing":                             "unknown flag",
		"--threads 0 doctor":                    "1 or more",
		"--device tpu doctor":                   "tpu",
		"runs dance":                            "dance",
		"runs show":                             "needs a run's name",
		"score":                                 "needs one file",
		"score f --metrics bleu":                "bertscore or moverscore",
		"summarize a b":                         `"b" is too much`,
		"summarize --length 11":                 "no length bin 11",
		"summarize --length 0":                  "no length bin 0",
		"summarize --model t5-small --length 3": "not trained for length control",
		"summarize --length 3 --words 9":        "not both",
		"summarize --words 0":                   "1 or more",
		"summarize --strict":                    "needs a length",
		"summarize --split exam":                "train, valid",
		"evaluate --requests some":              "bytes or words",
		"evaluate --model t5-small --requests all": "not trained for length control",
		"train":                                   "needs --name",
		"train --name ../a":                       "cannot be named",
		"train --name a --recipe slow":            "slow",
		"train --name a --control mood":           "mood",
		"train --name a --multipliers guess":      "guess",
		"train --name a --minutes 0":              "above 0",
		"train --name a --minutes NaN":            "above 0",
		"train --name a --minutes 1 --ml-steps 1": "not both",
		"train --resume a --seed 2":               "--seed cannot be used with --resume",
	} {
		u.refused(exitUsage, why, strings.Fields(line)...)
	}
	u.refused(exitUsage, "bad.toml:2", "train", "--name", "a", "--config", u.file("bad.toml", "seed = 1\nsed = 2"))
	expect.Equal(t, "runs made", u.run("runs", "list").stdout, "")
}

func TestAFailureIsOneSentenceAndStatusOne(t *testing.T) {
	u := newUser(t)
	u.refused(exitFailure, "gone.jsonl", "gone.jsonl")
	u.refused(exitFailure, "gone.txt", "summarize", "gone.txt")
	u.refused(exitFailure, "gone.toml", "train", "--name", "a", "--config", "gone.toml")
	u.refused(exitFailure, "empty", "summarize", u.file("blank.txt", " \n"))
	u.refused(exitFailure, "HF_HUB_OFFLINE", "summarize", u.file("story.txt", "A story."))
	u.refused(exitFailure, "rows.jsonl, line 2", "score", u.file("rows.jsonl", `{"candidate": "a", "reference": "a"}`+"\n{"))
	u.refused(exitFailure, `no run named "gone"`, "runs", "show", "gone")
	u.refused(exitFailure, `no run named "gone"`, "train", "--resume", "gone")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestResultsThatCannotBeWrittenAreAFailure(t *testing.T) {
	newUser(t)
	a := &app{console: newConsole(nil, fullDisk{}, io.Discard)}
	expect.Equal(t, "status", a.run(t.Context(), []string{"doctor"}), exitFailure)
}

func TestEscapeSequencesAreShownAsText(t *testing.T) {
	u := newUser(t)
	const id = "a\x1b[2J\u009b\u202e"
	path := u.file("rows.jsonl", `{"id": "a\u001b[2J\u009b\u202e", "candidate": "a", "reference": "a"}`)
	table, lines, failure := u.run("score", path), u.run("score", path, "--json"), u.try("score", id)
	for _, text := range []string{table.stdout, lines.stdout, failure.stderr} {
		if strings.ContainsAny(text, "\x1b\u009b\u202e") {
			t.Errorf("raw control characters in %q", text)
		}
	}
	expect.Equal(t, "the id in JSON", rows[scoreRow](t, lines.stdout)[0].ID, id)
}

func TestDoctorSaysHowToMendAHome(t *testing.T) {
	u := newUser(t)
	t.Setenv("REINS_HOME", u.file("file", "")+"/home")
	r := u.try("doctor", "--json")
	expect.Equal(t, "status", r.status, exitFailure)
	for _, finding := range rows[engine.Finding](t, r.stdout) {
		expect.Equal(t, finding.Name+" is sound", finding.OK, finding.Name != "home")
		if !finding.OK {
			expect.Contains(t, finding.Advice, "REINS_HOME")
		}
	}
}

func TestProgressInALogIsOccasional(t *testing.T) {
	var log strings.Builder
	var now time.Time
	c := newConsole(nil, nil, &log)
	c.now = func() time.Time { return now }
	for done := range int64(25) {
		c.progress(control.Progress{Activity: "writing", Done: done, Total: 25})
		now = now.Add(time.Second)
	}
	c.progress(control.Progress{Activity: "fetching", Done: 1.5e6, Total: 3e6, Bytes: true})
	expect.Equal(t, "log", log.String(), "writing: 0 of 25\nwriting: 10 of 25\nwriting: 20 of 25\nfetching: 1.5 of 3.0 MB\n")
}
