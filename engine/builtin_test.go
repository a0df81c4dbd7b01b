package engine

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/models"
	"reins/models/hub/hubtest"
	"reins/sessions"
)

func sampleStory(t *testing.T) string {
	sample, err := corpus.Open("")
	check(t, err)
	documents, err := sample.Read("test")
	check(t, err)
	return documents[0].Text
}

func TestTheBuiltinModelIsSmallAndIsTheDefault(t *testing.T) {
	if info, err := os.Stat("internal/builtin/weights.safetensors"); err != nil || info.Size() > 4_000_000 {
		t.Errorf("the weights: %v, %v", info, err)
	}
	model, err := engineOn(t, "cpu").Describe("")
	check(t, err)
	if model.Name != "builtin" || model.Base != models.T5Small || !slices.Equal(model.Controls, control.Controls()) || !slices.Equal(model.Bins, control.PaperBins()) {
		t.Errorf("the default is %+v", model)
	}
}

// A change to the cues or to the network that the weights were not trained for shows here.
func TestTheBuiltinModelObeysEachControl(t *testing.T) {
	hubtest.Model(t, models.T5Small)
	requests := []control.Request{{Words: 20}, {Words: 60}, {Entities: []string{"Anton Felbrig"}}, {Abstractiveness: 1}, {Abstractiveness: 2}, {}}
	for _, output := range summarize(t, engineOn(t, "cpu"), "", sampleStory(t), requests...) {
		if !output.Met {
			t.Errorf("%v is not met by %q", output.Request, output.Summary)
		}
		if output.Request.Equal(control.Request{}) && (output.Words < 48 || output.Words > 52) {
			t.Errorf("asked for nothing, it writes %d words, not about 50: %q", output.Words, output.Summary)
		}
	}
}

func TestARunStartsAsTheBuiltinModelAndHoldsItsOwnCopy(t *testing.T) {
	hubtest.Model(t, models.T5Small)
	e := engineOn(t, "cpu")
	settings, err := e.Defaults("builtin", "")
	check(t, err)
	settings.Name, settings.Minutes, settings.ML.Steps, settings.ML.Batch, settings.ML.Rate = "run", 0, 1, 1, 1e-12
	settings.Reward.Metric, settings.Validation, settings.Corpus.Paths = "rouge", sessions.Validation{Checks: 1, Documents: 1}, []string{tinyCorpus(t)}
	run := trainedRun(t, e, settings)
	if run.Settings.Model != models.T5Small || run.Settings.Start != "builtin" {
		t.Errorf("the run has model %q and start %q", run.Settings.Model, run.Settings.Start)
	}
	request := control.Request{Words: 15}
	if got, want := summarize(t, e, "run", sampleStory(t), request)[0], summarize(t, e, "builtin", sampleStory(t), request)[0]; got.Summary != want.Summary {
		t.Errorf("the run writes %q, and the built-in model %q", got.Summary, want.Summary)
	}
}

func TestARunThatTheBuiltinWeightsDoNotFitIsRefused(t *testing.T) {
	e := engineOn(t, "cpu")
	for want, spoil := range map[string]func(*sessions.Settings){
		"adapter.rank of 12":    func(s *sessions.Settings) { s.Adapter.Rank = 4 },
		"the signal cues":       func(s *sessions.Settings) { s.Length.Signal = "token" },
		"to train its adapter":  func(s *sessions.Settings) { s.ML.Train, s.CMDP.Train = []string{"top"}, []string{"top"} },
		"the model google-t5":   func(s *sessions.Settings) { s.Model = "distilgpt2" },
		`start cannot be "old"`: func(s *sessions.Settings) { s.Start = "old" },
		"a run cannot have it":  func(s *sessions.Settings) { s.Name = "builtin" },
	} {
		settings, err := e.Defaults("builtin", "")
		check(t, err)
		settings.Name = "run"
		spoil(&settings)
		_, err = e.CreateRun(settings)
		if _, refused := errors.AsType[*control.RequestError](err); !refused || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := e.Defaults("builtin", "paper"); err == nil || !strings.Contains(err.Error(), "only the quick recipe") {
		t.Errorf("the paper's recipe: %v", err)
	}
}
