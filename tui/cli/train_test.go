package cli

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reins/engine"
	"reins/engine/control"
	"reins/internal/expect"
	"reins/sessions"
)

func TestARunFromTrainingToRemoval(t *testing.T) {
	u := newUser(t)
	args := u.trainArgs("demo", 2, 3)
	trained := u.run(append(args, "--json")...)
	expect.Contains(t, trained.stderr, "validation", "demo finished at step 5")
	expect.Contains(t, lastLine(trained.stderr), "kept demo@", "constraint")
	expect.Equal(t, "every event", u.run("runs", "events", "demo", "--json", "--all").stdout, trained.stdout)

	var updates []string
	for _, row := range rows[object](t, u.run("runs", "events", "demo", "--json").stdout) {
		wantFields(t, row, true, "phase", "step", "loss", "reward", "costs", "lambdas")
		updates = append(updates, fmt.Sprintf("%s %s %t", row["phase"], row["step"], string(row["reward"]) != "null"))
	}
	expect.Equal(t, "updates", updates, []string{`"ml" 1 false`, `"ml" 2 false`, `"cmdp" 3 true`, `"cmdp" 4 true`, `"cmdp" 5 true`})

	details := rows[runDetails](t, u.run("runs", "show", "demo", "--json").stdout)[0]
	expect.Equal(t, "the kept checkpoint's validation", details.Validation.Step, details.Kept.Step)
	expect.Contains(t, u.run("runs", "show", "demo").stdout, "finished", "demo@", "KEPT COST", "trigram ≤ 0.01", "[cmdp]")
	expect.Contains(t, u.run("train", "--resume", "demo").stderr, "finished at step 5")
	expect.Contains(t, u.run("runs", "stop", "demo").stderr, "no trainer")
	u.refused(exitFailure, "no trainer", "runs", "pause", "demo")
	u.refused(exitFailure, "--resume demo", args...)

	expect.NoError(t, os.Mkdir(filepath.Join(u.home, "runs", "hollow"), 0o777))
	listed := u.run("runs", "list")
	expect.Contains(t, listed.stdout, "demo", "finished", "hollow", "damaged")
	expect.Contains(t, listed.stderr, "settings.toml")
	u.run("runs", "remove", "demo", "hollow")
	expect.Equal(t, "runs left", u.run("runs", "list", "--json").stdout, "")
}

func TestAPointerLearnsTwoControlsFromTwoCorpora(t *testing.T) {
	u := newUser(t)
	config := u.file("pointer.toml", tinyConfig+"pointer = { vocabulary = 40, embedding = 8, hidden = 8 }")
	trained := u.run("train", "--name", "demo", "--model", "pointer", "--control", "length,abstractiveness", "--corpus", u.corpus(), "--corpus", u.corpus(),
		"--config", config, "--constraint", "unsupported=0.2", "--without", "conjunction", "--ml-steps", "1", "--cmdp-steps", "1")
	expect.Contains(t, trained.stderr, "controls length,abstractiveness", "abstractiveness ≤", "unsupported ≤ 0.2", "demo finished at step 2")
	details := rows[runDetails](t, u.run("runs", "show", "demo", "--json").stdout)[0]
	expect.Equal(t, "corpora", len(details.Settings.Corpus.Paths), 2)
	if _, measured := details.Validation.Costs[control.Conjunction]; measured {
		t.Errorf("a constraint that was left out was measured: %v", details.Validation.Costs)
	}
}

func TestAProgramsOwnConstraintIsTrained(t *testing.T) {
	u := newUser(t)
	u.constraints = []control.Constraint{{Name: "never", Cost: func(control.Episode) control.Cost { return control.Cost{Value: 1} }}}
	config := u.file("own.toml", tinyConfig+`constraints = [{ name = "never", threshold = 0.5 }]`)
	r := u.run(append(u.trainArgs("demo", 1, 1), "--config", config)...)
	expect.Contains(t, r.stderr, "never 1.000")
	expect.Contains(t, lastLine(r.stderr), "no checkpoint meets every constraint")
	expect.Contains(t, u.run("evaluate", "--model", "demo", "--limit", "1", "--metrics", "rouge").stdout, "never cost")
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
		expect.NoError(t, flags.Parse(append(strings.Fields(c.flags), "--name", "demo", "--config", newUser(t).file("c.toml", c.config))))
		got, err := flags.settings(defaults)
		expect.NoError(t, err)
		want, _ := defaults("", "")
		c.change(&want)
		expect.Equal(t, c.config+" with "+c.flags, got, want)
	}
}

func TestControlsDecideTheConstraintsAndFlagsEditThem(t *testing.T) {
	u := newUser(t)
	e, err := engine.New(engine.Options{Home: u.home})
	expect.NoError(t, err)
	created := func(config, flags string) map[string]sessions.Constraint {
		parsed := newSettingsFlags()
		expect.NoError(t, parsed.Parse(append(strings.Fields(flags), "--name", "demo", "--config", u.file("c.toml", config))))
		settings, err := parsed.settings(e.Defaults)
		expect.NoError(t, err)
		byName := map[string]sessions.Constraint{}
		for _, constraint := range settings.Constraints {
			byName[constraint.Name] = constraint
		}
		return byName
	}
	for _, c := range []struct{ config, flags, want string }{
		{"", "--recipe paper", "length trigram"},
		{"", "--recipe paper --control entity", "entity-repeat qa trigram"},
		{"controls = ['entity']", "--recipe paper", "entity-repeat qa trigram"},
		{"controls = ['entity']", "--recipe paper --control abstractiveness,length", "abstractiveness conjunction length trigram"},
		{"", "--recipe paper --constraint unsupported --without trigram", "length unsupported"},
		{"constraints = [{ name = 'ending', threshold = 0.1 }]", "--constraint length,trigram=0", "ending length trigram"},
	} {
		expect.Equal(t, c.config+" with "+c.flags, strings.Join(slices.Sorted(maps.Keys(created(c.config, c.flags))), " "), c.want)
	}

	usual := created("", "--control entity")[control.QA]
	if usual.Improve == 0 {
		t.Fatalf("the usual threshold of qa cannot be eased: %+v", usual)
	}
	usual.Threshold, usual.Improve = -0.5, 0
	expect.Equal(t, "a threshold that was given", created("", "--control entity --constraint qa=-0.5")[control.QA], usual)

	for flags, why := range map[string]string{
		"--constraint mood":                    `no constraint "mood": use length`,
		"--constraint trigram=NaN":             "must be a number",
		"--without qa":                         "this run has length",
		"--constraint ending --without ending": "both asked for and left out",
	} {
		u.refused(exitUsage, why, append([]string{"train", "--name", "a"}, strings.Fields(flags)...)...)
	}
}

func TestALoggedValidationIsJudgedByTheThresholdsInForce(t *testing.T) {
	limits := []sessions.Constraint{{Name: "qa", Threshold: -0.9}, {Name: "appear"}, {Name: "trigram", Threshold: 0.01}}
	event := sessions.Event{
		Kind: sessions.KindValidation, Phase: sessions.PhaseML, Step: 40,
		Costs: map[string]float64{"qa": -0.4, "trigram": 0}, Thresholds: map[string]float64{"qa": -0.45},
	}
	parts := describeEvent(event, sessions.Settings{Constraints: limits}.WithThresholds(event.Thresholds).Constraints)
	expect.Equal(t, "one line", fold(parts, 0), []string{"ml      40  validation  qa -0.400 > -0.45  trigram 0.000  qa eased to -0.45"})
	expect.Equal(t, "a narrow terminal", fold(parts, 50), []string{
		"ml      40  validation  qa -0.400 > -0.45",
		"            trigram 0.000  qa eased to -0.45",
	})
}
