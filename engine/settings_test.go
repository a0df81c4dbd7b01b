package engine

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/sessions"
)

func TestInvalidSettingsAreNamedAndCreateNothing(t *testing.T) {
	type settings = sessions.Settings
	e := engineOn(t, "cpu")
	for want, change := range map[string]func(*settings){
		"the name of a pretrained model": func(s *settings) { s.Name = "t5-small" },
		`recipe cannot be "slow"`:        func(s *settings) { s.Recipe = "slow" },
		`controls cannot be "tone"`:      func(s *settings) { s.Controls = []string{"tone"} },
		"minutes must be":                func(s *settings) { s.Minutes = math.NaN() },
		"needs minutes or steps":         func(s *settings) { s.ML.Steps, s.CMDP.Steps = 0, 0 },
		"corpus.source_tokens":           func(s *settings) { s.Corpus.SourceTokens = 0 },
		"length.signal":                  func(s *settings) { s.Length.Signal = "" },
		"length.edges":                   func(s *settings) { s.Length.Edges = []int{4, 4} },
		"reward.metric":                  func(s *settings) { s.Reward.Metric = "bleu" },
		"ml.micro_batch":                 func(s *settings) { s.ML.MicroBatch = 0 },
		"ml.rate":                        func(s *settings) { s.ML.Rate = math.Inf(1) },
		"ml.share":                       func(s *settings) { s.ML.Share = 1.5 },
		"ml.train":                       func(s *settings) { s.ML.Train = nil },
		"cmdp.dropout":                   func(s *settings) { s.CMDP.Dropout = 1 },
		"cmdp.temperature":               func(s *settings) { s.CMDP.Temperature = 0 },
		"cmdp.samples of at least 2":     func(s *settings) { s.CMDP.Samples = 1 },
		"adam or ascent or fixed or pid": func(s *settings) { s.Multipliers.Rule = "sgd" },
		"multipliers.cap":                func(s *settings) { s.Multipliers.Cap = -1 },
		`"length" is given twice`:        func(s *settings) { s.Constraints[1].Name = "length" },
		`there is no constraint "rhyme"`: func(s *settings) { s.Constraints[1].Name = "rhyme" },
		"the threshold of length":        func(s *settings) { s.Constraints[0].Threshold = math.NaN() },
		"validation.documents":           func(s *settings) { s.Validation.Documents = 0 },
		"decoding.beam":                  func(s *settings) { s.Decoding.Beam = 0 },
	} {
		invalid := tinySettings(t, "t5-small")
		change(&invalid)
		_, err := e.CreateRun(invalid)
		if refusal, ok := errors.AsType[*control.RequestError](err); !ok || !strings.Contains(refusal.Reason, want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
	if runs, err := e.Store().List(); err != nil || len(runs) > 0 {
		t.Errorf("%d runs were created (%v)", len(runs), err)
	}
}

func TestCreateRunCompletesTheSettings(t *testing.T) {
	for bins, want := range map[string]control.Bins{"paper": control.PaperBins(), "fit": control.FitBins([]int{2, 3, 6, 3, 5})} {
		settings := tinySettings(t, "t5-small")
		settings.Length.Bins, settings.Length.Edges = bins, nil
		settings.Multipliers.Rule, settings.CMDP.Baseline = "fixed", "greedy"
		got := createRun(t, engineOn(t, "cpu"), settings).Settings
		if !slices.Equal(got.Length.Edges, want) || got.Model != "google-t5/t5-small" || got.Corpus.Hash == "" || got.CMDP.Baseline != "greedy-costs" {
			t.Errorf("%s bins: %+v", bins, got)
		}
	}
}

func TestAProgramsOwnConstraintJoinsTheDefaults(t *testing.T) {
	own := control.Constraint{Name: "rhyme", Threshold: 0.25, Cost: func(control.Episode) control.Cost { return control.Cost{} }}
	settings, err := engineOn(t, "cpu", own).Defaults("", "")
	check(t, err)
	if last := settings.Constraints[len(settings.Constraints)-1]; last.Name != own.Name || last.Threshold != own.Threshold {
		t.Errorf("constraints %+v", settings.Constraints)
	}
	for _, bad := range []control.Constraint{{Name: "length", Cost: own.Cost}, {Name: "free"}, {Cost: own.Cost}} {
		if _, err := New(Options{Home: t.TempDir(), Constraints: []control.Constraint{bad}}); err == nil {
			t.Errorf("the constraint %q was accepted", bad.Name)
		}
	}
}
