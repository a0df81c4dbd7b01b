package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/sessions"
)

func TestARunFromTrainingToRemoval(t *testing.T) {
	u := newUser(t)
	args := u.trainArgs("demo", 2, 3)
	trained := u.run(append(args, "--json")...)
	contains(t, trained.stderr, "validation", "demo finished at step 5")
	contains(t, lastLine(trained.stderr), "kept demo@", "constraint")
	equal(t, "every event", u.run("runs", "events", "demo", "--json", "--all").stdout, trained.stdout)

	var updates []string
	for _, row := range rows[object](t, u.run("runs", "events", "demo", "--json").stdout) {
		wantFields(t, row, true, "phase", "step", "loss", "reward", "costs", "lambdas")
		updates = append(updates, fmt.Sprintf("%s %s %t", row["phase"], row["step"], string(row["reward"]) != "null"))
	}
	equal(t, "updates", updates, []string{`"ml" 1 false`, `"ml" 2 false`, `"cmdp" 3 true`, `"cmdp" 4 true`, `"cmdp" 5 true`})

	details := rows[runDetails](t, u.run("runs", "show", "demo", "--json").stdout)[0]
	equal(t, "the kept checkpoint's validation", details.Validation.Step, details.Kept.Step)
	contains(t, u.run("runs", "show", "demo").stdout, "finished", "demo@", "[cmdp]")
	contains(t, u.run("train", "--resume", "demo").stderr, "finished at step 5")
	contains(t, u.run("runs", "stop", "demo").stderr, "no trainer")
	u.refused(exitFailure, "no trainer", "runs", "pause", "demo")
	u.refused(exitFailure, "--resume demo", args...)

	must(t, os.Mkdir(filepath.Join(u.home, "runs", "hollow"), 0o777))
	listed := u.run("runs", "list")
	contains(t, listed.stdout, "demo", "finished", "hollow", "damaged")
	contains(t, listed.stderr, "settings.toml")
	u.run("runs", "remove", "demo", "hollow")
	equal(t, "runs left", u.run("runs", "list", "--json").stdout, "")
}

func TestAProgramsOwnConstraintIsTrained(t *testing.T) {
	u := newUser(t)
	u.constraints = []control.Constraint{{Name: "never", Cost: func(control.Episode) control.Cost { return control.Cost{Value: 1} }}}
	config := u.file("own.toml", tinyConfig+`constraints = [{ name = "never", threshold = 0.5 }]`)
	r := u.run(append(u.trainArgs("demo", 1, 1), "--config", config)...)
	contains(t, r.stderr, "never 1.000")
	contains(t, lastLine(r.stderr), "no checkpoint meets every constraint")
	contains(t, u.run("evaluate", "--model", "demo", "--limit", "1", "--metrics", "rouge").stdout, "never cost")
}

func TestSettingsComeFromDefaultsThenConfigThenFlags(t *testing.T) {
	defaults := func(model, recipe string, controls ...string) (sessions.Settings, error) {
		s := sessions.Settings{Name: "demo", Model: "hub/" + cmp.Or(model, "usual"), Recipe: cmp.Or(recipe, "quick"), Minutes: 10}
		s.ML.Phase = sessions.Phase{Steps: 100, Batch: 8, MicroBatch: 4}
		s.CMDP.Phase = s.ML.Phase
		return s, nil
	}
	for _, c := range []struct {
		config, flags string
		change        func(s *sessions.Settings)
	}{
		{"seed = 1", "", func(s *sessions.Settings) { s.Seed = 1 }},
		{"seed = 1", "--seed 0", func(*sessions.Settings) {}},
		{"model = 'a'\nrecipe = 'paper'", "--model b", func(s *sessions.Settings) { s.Model, s.Recipe = "hub/b", "paper" }},
		{"cmdp.steps = 0", "", func(s *sessions.Settings) { s.Minutes, s.CMDP.Steps = 0, 0 }},
		{"minutes = 2\nml.steps = 5", "", func(s *sessions.Settings) { s.Minutes, s.ML.Steps = 2, 5 }},
		{"minutes = 2", "--ml-steps 5", func(s *sessions.Settings) { s.Minutes, s.ML.Steps = 0, 5 }},
		{"ml.steps = 5", "--minutes 2", func(s *sessions.Settings) { s.Minutes, s.ML.Steps = 2, 5 }},
		{"length.edges = [1, 2]", "--bins paper", func(s *sessions.Settings) { s.Length.Bins = "paper" }},
		{"corpus.paths = ['a']", "--corpus b,c --corpus d", func(s *sessions.Settings) { s.Corpus.Paths = []string{"b,c", "d"} }},
		{"", "--batch 2 --train a,b", func(s *sessions.Settings) {
			s.ML.Phase = sessions.Phase{Steps: 100, Batch: 2, MicroBatch: 2, Train: []string{"a", "b"}}
			s.CMDP.Phase = s.ML.Phase
		}},
	} {
		flags := newSettingsFlags()
		must(t, flags.Parse(append(strings.Fields(c.flags), "--name", "demo", "--config", newUser(t).file("c.toml", c.config))))
		got, err := flags.settings(defaults)
		must(t, err)
		want, _ := defaults("", "")
		c.change(&want)
		equal(t, c.config+" with "+c.flags, got, want)
	}
}
