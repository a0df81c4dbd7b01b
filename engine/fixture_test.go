package engine

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/models/modeltest"
	"reins/sessions"
)

const story = "the ferry crews said the strike was for pay."

func eachArchitecture(t *testing.T, test func(t *testing.T, model string)) {
	t.Run("t5", func(t *testing.T) { test(t, modeltest.T5(t)) })
	t.Run("gpt2", func(t *testing.T) { test(t, modeltest.GPT2(t)) })
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func engineOn(t *testing.T, device string, constraints ...control.Constraint) *Engine {
	t.Helper()
	e, err := New(Options{Home: t.TempDir(), Device: device, Threads: 1, Constraints: constraints})
	check(t, err)
	t.Cleanup(e.Close)
	return e
}

// tinyCorpus writes five documents, as both the train and the valid split.
func tinyCorpus(t *testing.T) string {
	var rows strings.Builder
	for i, summary := range []string{"the mill.", "a new school.", "the crews said. pay is new.", "a river town.", "the city council. the people."} {
		fmt.Fprintf(&rows, `{"id":"%d","document":"it was said. %s","summary":"%s"}`+"\n", i, summary, summary)
	}
	dir := t.TempDir()
	for _, split := range []string{"train", "valid"} {
		check(t, os.WriteFile(filepath.Join(dir, split+".jsonl"), []byte(rows.String()), 0o600))
	}
	return dir
}

// tinySettings are a few updates of each phase, and owe nothing to the recipes' numbers.
func tinySettings(t *testing.T, model string) sessions.Settings {
	phase := sessions.Phase{Steps: 4, Batch: 3, MicroBatch: 2, Rate: 3e-3, Decay: true, Clip: 1, Dropout: 0.1, Train: []string{"adapter"}}
	return sessions.Settings{
		Format: sessions.Format, Name: "run", Model: model, Recipe: "quick", Controls: []string{control.Length}, Seed: 7,
		Corpus: sessions.Corpus{Paths: []string{tinyCorpus(t)}, SourceTokens: 48, TargetTokens: 32},
		Length: sessions.Length{Bins: "fit", Edges: []int{2, 4}, Signal: "countdown"},
		Reward: sessions.Reward{Metric: "rouge"},
		ML:     sessions.ML{Phase: phase, Share: 0.5, Variants: 1},
		CMDP:   sessions.CMDP{Phase: phase, Samples: 2, Temperature: 1.5, Baseline: "group", Requests: "any", ChargeWords: true},

		Multipliers: sessions.Multipliers{Rule: "adam", Initial: 0.5, Rate: 0.05, Proportional: 1, Derivative: 0.5},
		Constraints: []sessions.Constraint{{Name: "length", Weight: 0.4}, {Name: "trigram", Weight: 0.6}},
		Adapter:     sessions.Adapter{Rank: 2},
		Validation:  sessions.Validation{Checks: 2, Documents: 2},
		Decoding:    sessions.Decoding{Beam: 1, MaxTokens: 8},
	}
}

func createRun(t *testing.T, e *Engine, settings sessions.Settings) *sessions.Run {
	t.Helper()
	run, err := e.CreateRun(settings)
	check(t, err)
	return run
}

func trainedRun(t *testing.T, e *Engine, settings sessions.Settings) *sessions.Run {
	t.Helper()
	run := createRun(t, e, settings)
	check(t, e.Train(t.Context(), run.Name, Watch{}))
	wantState(t, run, sessions.StateFinished)
	return run
}

func wantState(t *testing.T, run *sessions.Run, want sessions.State) {
	t.Helper()
	if status, err := run.Status(); err != nil || status.State != want {
		t.Fatalf("status %+v (%v), want %s", status, err, want)
	}
}

// logged returns every figure of a run's updates and validations, by step and name.
func logged(t *testing.T, run *sessions.Run) map[string]float64 {
	t.Helper()
	events, err := run.Events()
	check(t, err)
	figures := map[string]float64{}
	for _, event := range events {
		if event.Kind != sessions.KindUpdate && event.Kind != sessions.KindValidation {
			continue
		}
		at := fmt.Sprintf("%s %s %d ", event.Phase, event.Kind, event.Step)
		figures[at+"loss"], figures[at+"gradient norm"] = event.Loss, event.GradientNorm
		if event.Reward != nil {
			figures[at+"reward"] = *event.Reward
		}
		for name, cost := range event.Costs {
			figures[at+"cost "+name] = cost
		}
		for name, lambda := range event.Lambdas {
			figures[at+"λ "+name] = lambda
		}
	}
	return figures
}

// wantFigures allows a difference of tolerance, relative to the figure where that is above 1.
func wantFigures(t *testing.T, got, want map[string]float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Errorf("%d figures, want %d", len(got), len(want))
	}
	wrong := 0
	for name, value := range want {
		if other, ok := got[name]; ok && math.Abs(other-value) <= tolerance*max(1, math.Abs(value)) {
			continue
		}
		t.Errorf("%s is %v, want %v", name, got[name], value)
		if wrong++; wrong == 5 {
			return
		}
	}
}
