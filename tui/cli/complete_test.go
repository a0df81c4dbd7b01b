package cli

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reins/engine"
	"reins/engine/control"
	"reins/internal/expect"
	"reins/sessions"
)

// tab is what a shell is offered at the end of a line: words, and then "…" if it may name files.
func (u *user) tab(line string) string {
	u.Helper()
	var stdout bytes.Buffer
	a := &app{console: newConsole(nil, &stdout, io.Discard), options: engine.Options{Constraints: u.constraints}}
	expect.Equal(u.T, "status", a.run(u.Context(), append([]string{"__completeNoDesc"}, strings.Split(line, " ")...)), exitOK)
	return strings.TrimSpace(strings.NewReplacer(":0\n", "…", ":4\n", "", "\n", " ").Replace(stdout.String()))
}

func TestCompletionOffersWhatFits(t *testing.T) {
	u := newUser(t)
	u.run(u.trainArgs("demo", 1, 1)...)
	expect.NoError(t, os.Mkdir(filepath.Join(u.home, "runs", "d$(reboot)\x1b[2J"), 0o777))
	u.constraints = []control.Constraint{{Name: "tidy"}}
	for line, want := range map[string]string{
		"summ":                           "summarize …",
		"summarize ":                     "…",
		"summarize story.txt ":           "",
		"summarize --model d":            "demo distilgpt2 draft …",
		"summarize --model demo@":        "demo@1 demo@2 demo@ml demo@last …",
		"summarize --model=demo@m":       "demo@ml …",
		"summarize --model gone@":        "…",
		"evaluate --against lea":         "lead lead-3 …",
		"evaluate --against cu":          "cut:demo cut:builtin cut:t5-small cut:distilgpt2 …",
		"evaluate --model best:4:demo@m": "best:4:demo@ml …",
		"summarize --split te":           "test",
		"summarize --beam ":              "",
		"score f --metrics rouge,":       "rouge,fragments rouge,bertscore rouge,moverscore",
		"train --model p":                "pointer …",
		"train --resume ":                "demo",
		"train --corpus ":                "…",
		"train --control length,":        "length,entity length,abstractiveness",
		"train --without t":              "trigram tidy",
		"search --resume ":               "",
		"corpus fetch ":                  "cnndm xsum",
		"runs show ":                     "demo",
		"runs show demo ":                "",
		"runs remove other ":             "demo",
		"runs pin demo ":                 "…",
		"runs fork demo@l":               "demo@last",
		"runs show demo --precision red": "reduced",
	} {
		expect.Equal(t, line, u.tab(line), want)
	}
}

func TestTheEngineTakesEveryValueOnOffer(t *testing.T) {
	u := newUser(t)
	words := func(line string) []string { return strings.Fields(strings.TrimSuffix(u.tab(line), "…")) }
	e, err := engine.New(engine.Options{})
	expect.NoError(t, err)
	defer e.Close()
	for _, model := range words("summarize --model ") {
		_, err := e.Describe(model)
		expect.NoError(t, err)
	}
	for _, model := range words("train --model ") {
		_, err := e.Defaults(model, "")
		expect.NoError(t, err)
	}
	a, corpus := &app{engine: e}, u.corpus()
	for _, flag := range []string{"--bins", "--length-signal", "--multipliers", "--recipe", "--reward", "--train"} {
		for _, value := range words("train " + flag + " ") {
			settings := newSettingsFlags()
			args := []string{"--name", value + flag, "--corpus", corpus, flag, value}
			if value == "rougeent" {
				args = append(args, "--control", "entity")
			}
			expect.NoError(t, settings.Parse(args))
			_, err := a.createRun(t.Context(), settings)
			expect.NoError(t, err)
		}
	}
	runs, err := sessions.Store{Home: u.home}.List()
	expect.NoError(t, err)
	expect.Equal(t, "values tried", len(runs), 18)
}

func TestCompletionVersionAndManualWriteNothing(t *testing.T) {
	u := newUser(t)
	expect.Equal(t, "runs", u.tab("runs show "), "")
	for _, line := range []string{"completion bash", "completion zsh", "completion fish", "man", "--version"} {
		expect.Contains(t, u.run(strings.Fields(line)...).stdout, "reins")
	}
	if _, err := os.Stat(u.home); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the home folder was made: %v", err)
	}
}
