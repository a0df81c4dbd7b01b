package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"reins/engine/control"
	"reins/engine/internal/train"
	"reins/models"
	"reins/models/modeltest"
	"reins/models/safetensors"
	"reins/models/tensor"
	"reins/sessions"
)

func lastWeights(t *testing.T, run *sessions.Run) string {
	t.Helper()
	last, err := run.Checkpoint("last")
	check(t, err)
	return run.WeightsPath(last.Step)
}

// trainUntil cancels training at the first event of a kind and step.
func trainUntil(t *testing.T, e *Engine, run *sessions.Run, kind sessions.EventKind, step int) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	check(t, e.Train(ctx, run.Name, Watch{Event: func(event sessions.Event) {
		if event.Kind == kind && event.Step == step {
			cancel()
		}
	}}))
	wantState(t, run, sessions.StateStopped)
}

func wantSameRun(t *testing.T, got, want *sessions.Run) {
	t.Helper()
	wantState(t, got, sessions.StateFinished)
	wantFigures(t, logged(t, got), logged(t, want), 0)
	a, err := os.ReadFile(lastWeights(t, got))
	check(t, err)
	b, err := os.ReadFile(lastWeights(t, want))
	check(t, err)
	if !slices.Equal(a, b) {
		t.Error("the last weights differ")
	}
}

func TestAResumedRunEqualsAnUnbrokenOne(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, model string) {
		settings := tinySettings(t, model)
		settings.CMDP.Train = []string{"adapter", "top"}
		unbroken := trainedRun(t, engineOn(t, "cpu"), settings)

		e := engineOn(t, "cpu")
		run := createRun(t, e, settings)
		trainUntil(t, e, run, sessions.KindNote, 0)
		trainUntil(t, e, run, sessions.KindUpdate, 2)
		// On either side of the validation that ends likelihood training.
		trainUntil(t, e, run, sessions.KindUpdate, 4)
		trainUntil(t, e, run, sessions.KindValidation, 4)
		// After, then before, a validation within CMDP training, and before the last.
		trainUntil(t, e, run, sessions.KindUpdate, 5)
		trainUntil(t, e, run, sessions.KindUpdate, 6)
		trainUntil(t, e, run, sessions.KindUpdate, 8)
		check(t, e.Train(t.Context(), run.Name, Watch{}))
		wantSameRun(t, run, unbroken)

		check(t, e.Train(t.Context(), run.Name, Watch{Event: func(event sessions.Event) { t.Errorf("a finished run logged %+v", event) }}))
	})
}

// A copy of a run's folder is what a kill at that moment would leave.
func TestAKilledRunReplaysFromItsLastCheckpoint(t *testing.T) {
	e := engineOn(t, "cpu")
	unbroken := createRun(t, e, tinySettings(t, modeltest.T5(t)))
	var survivors []*Engine
	check(t, e.Train(t.Context(), "run", Watch{Event: func(event sessions.Event) {
		if event.Kind == sessions.KindUpdate && slices.Contains([]int{2, 5, 8}, event.Step) {
			survivor := engineOn(t, "cpu")
			check(t, os.CopyFS(survivor.Store().Home, os.DirFS(e.Store().Home)))
			survivors = append(survivors, survivor)
		}
	}}))
	for _, survivor := range survivors {
		run, err := survivor.Store().Open("run")
		check(t, err)
		wantState(t, run, sessions.StateInterrupted)
		check(t, survivor.Train(t.Context(), "run", Watch{}))
		wantSameRun(t, run, unbroken)
	}
}

func TestMicroBatchesChangeFiguresOnlyByRounding(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, model string) {
		settings := tinySettings(t, model)
		settings.ML.Steps, settings.CMDP.Steps, settings.CMDP.Baseline, settings.CMDP.Likelihood = 2, 2, "greedy", 0.5
		var figures []map[string]float64
		for _, size := range []int{1, 3} {
			settings.ML.MicroBatch, settings.CMDP.MicroBatch = size, size
			figures = append(figures, logged(t, trainedRun(t, engineOn(t, "cpu"), settings)))
		}
		wantFigures(t, figures[0], figures[1], 1e-4)
	})
}

func TestAPausedRunSavesAndWaits(t *testing.T) {
	e := engineOn(t, "cpu")
	run := createRun(t, e, tinySettings(t, modeltest.T5(t)))
	done := make(chan error, 1)
	go func() {
		done <- e.Train(t.Context(), run.Name, Watch{Event: func(event sessions.Event) {
			command, due := map[int]sessions.Command{1: sessions.CommandPause, 3: sessions.CommandStop}[event.Step]
			if due && event.Kind == sessions.KindUpdate {
				if err := run.Send(command); err != nil {
					t.Error(err)
				}
			}
		}})
	}()
	for status, _ := run.Status(); status.State != sessions.StatePaused; status, _ = run.Status() {
		select {
		case err := <-done:
			t.Fatalf("training ended without a pause: %v", err)
		case <-time.After(5 * time.Millisecond):
		}
	}
	if saved := lastWeights(t, run); saved != run.WeightsPath(1) {
		t.Errorf("paused with the checkpoint %s, want that of step 1", saved)
	}
	if err := e.Train(t.Context(), run.Name, Watch{}); !errors.Is(err, sessions.ErrLocked) {
		t.Errorf("a second trainer: error %v", err)
	}
	check(t, run.Send(sessions.CommandContinue))
	check(t, <-done)
	wantState(t, run, sessions.StateStopped)
	if saved := lastWeights(t, run); saved != run.WeightsPath(3) {
		t.Errorf("stopped with the checkpoint %s, want that of step 3", saved)
	}
}

func TestATimedRunEndsWithAKeptCheckpoint(t *testing.T) {
	for _, share := range []float64{0, 0.5, 1} {
		settings := tinySettings(t, modeltest.T5(t))
		settings.Minutes, settings.ML.Share, settings.ML.Steps, settings.CMDP.Steps = 0.005, share, 1e6, 1e6
		last, err := trainedRun(t, engineOn(t, "cpu"), settings).Checkpoint("last")
		check(t, err)
		if !last.Finished || last.Kept == nil || share == 0 && last.MLSteps > 0 || share == 1 && last.Step > last.MLSteps {
			t.Errorf("with a likelihood share of %v: %+v", share, last)
		}
	}
}

func TestARunSaysWhenNoTimeIsLeftForCMDP(t *testing.T) {
	for share, want := range map[float64]bool{0.5: true, 1: false} {
		settings := tinySettings(t, modeltest.T5(t))
		settings.Minutes, settings.ML.Share = 1e-9, share
		events, err := trainedRun(t, engineOn(t, "cpu"), settings).Events()
		check(t, err)
		said := slices.ContainsFunc(events, func(e sessions.Event) bool { return strings.Contains(e.Message, "before any CMDP update") })
		if said != want {
			t.Errorf("with a likelihood share of %v, said %v", share, said)
		}
	}
}

func TestBothRecipesAndEveryRuleTrain(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, model string) {
		for i, rule := range train.Rules() {
			e, tiny := engineOn(t, "cpu"), tinySettings(t, model)
			settings, err := e.Defaults(model, []string{"paper", "quick"}[i%2])
			check(t, err)
			settings.Name, settings.Minutes, settings.Multipliers.Rule = "run", 0, rule
			settings.Corpus, settings.Validation, settings.Decoding.MaxTokens = tiny.Corpus, tiny.Validation, 6
			settings.ML.Steps, settings.ML.Batch, settings.CMDP.Steps, settings.CMDP.Batch = 1, 2, 2, 2
			settings.Reward.Model = modeltest.BERT(t)
			figures := logged(t, trainedRun(t, e, settings))
			for _, constraint := range settings.Constraints {
				lambda, ok := figures["cmdp update 3 λ "+constraint.Name]
				if !ok || rule == train.RuleFixed && lambda != constraint.Weight || figures["cmdp update 3 gradient norm"] == 0 {
					t.Errorf("%s with %s: %v", settings.Recipe, rule, figures)
				}
			}
			if got := summarize(t, e, "run", story, control.Request{Length: 10})[0]; got.Request.Length != 10 {
				t.Errorf("%s with %s: %+v", settings.Recipe, rule, got)
			}
		}
	})
}

// weightsOf returns a model's weights as the engine would summarize with them.
func weightsOf(t *testing.T, e *Engine, found resolved) map[string][]float32 {
	weights := map[string][]float32{}
	check(t, e.compute(func(s *tensor.Scope) error {
		model, err := found.load(t.Context(), s, nil)
		check(t, err)
		defer model.Free()
		for i, weight := range model.Get(model.Names()) {
			weights[model.Names()[i]] = s.Floats(weight)
		}
		return nil
	}))
	return weights
}

func TestARunChangesAndStoresOnlyWhatItNames(t *testing.T) {
	for _, c := range []struct {
		model       func(testing.TB) string
		train, want []string
	}{
		{modeltest.T5, []string{"adapter"}, []string{models.AdapterWeights, models.ControlWeights}},
		{modeltest.T5, []string{"top"}, []string{"decoder.block.1.", "decoder.final_layer_norm."}},
		{modeltest.T5, []string{"encoder.block.0", "shared"}, []string{"encoder.block.0.", "shared."}},
		{modeltest.T5, []string{"all"}, []string{""}},
		{modeltest.GPT2, []string{"adapter"}, []string{models.AdapterWeights, models.ControlWeights}},
		{modeltest.GPT2, []string{"top"}, []string{"h.1.", "ln_f."}},
		{modeltest.GPT2, []string{"h.0.attn"}, []string{"h.0.attn."}},
		{modeltest.GPT2, []string{"all"}, []string{""}},
	} {
		e, settings := engineOn(t, "cpu"), tinySettings(t, c.model(t))
		settings.ML.Steps, settings.ML.Train, settings.CMDP.Steps, settings.CMDP.Train = 0, c.train, 2, c.train
		settings.CMDP.Baseline = "greedy"
		run := trainedRun(t, e, settings)
		found, err := e.resolve("run@last")
		check(t, err)
		after := weightsOf(t, e, found)
		found.weights = ""
		file, err := safetensors.Open(lastWeights(t, run))
		check(t, err)
		for name, before := range weightsOf(t, e, found) {
			named := slices.ContainsFunc(c.want, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
			// Likelihood training always trains the controls, so they are always stored.
			stored := named || strings.HasPrefix(name, models.ControlWeights)
			if changed := !slices.Equal(before, after[name]); changed != named || file.Has(name) != stored {
				t.Errorf("training %v: %s changed: %v, is stored: %v", c.train, name, changed, file.Has(name))
			}
		}
		check(t, file.Close())
	}
}

// likelihoodOnly fits a whole tiny model to the given rows of JSON.
func likelihoodOnly(t *testing.T, model string, steps int, rows ...string) sessions.Settings {
	settings := tinySettings(t, model)
	for _, split := range []string{"train", "valid"} {
		check(t, os.WriteFile(filepath.Join(settings.Corpus.Paths[0], split+".jsonl"), []byte(strings.Join(rows, "\n")), 0o600))
	}
	settings.ML = sessions.ML{Phase: sessions.Phase{Steps: steps, Batch: len(rows), MicroBatch: len(rows), Rate: 0.02, Clip: 1, Decay: true, Train: []string{"all"}}}
	settings.CMDP.Steps, settings.Decoding.MaxTokens = 0, 24
	return settings
}

// Stopping shows that the end token is trained on, although GPT-2 also pads with it.
func TestATinyModelMemorizesABatchAndStops(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, model string) {
		e := engineOn(t, "cpu")
		trainedRun(t, e, likelihoodOnly(t, model, 60, `{"document":"ferry","summary":"the pay."}`, `{"document":"a new mill","summary":"a town."}`))
		for document, want := range map[string]string{"ferry": "the pay.", "a new mill": "a town."} {
			if got := summarize(t, e, "run@last", document, control.Request{Length: 1})[0]; got.Summary != want || got.Capped {
				t.Errorf("%+v, want %q", got, want)
			}
		}
	})
}

// The document is always the same, so only the request can say where to stop.
func TestATinyModelLearnsToObeyItsSignal(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, model string) {
		for signal, summaries := range map[string][]string{"countdown": {"a a.", "a a a a.", "a a a a a a."}, "token": {"a.", "in a a.", "to a a a a."}} {
			var rows []string
			for _, summary := range summaries {
				rows = append(rows, fmt.Sprintf(`{"document":"mill","summary":%q}`, summary))
			}
			e, settings := engineOn(t, "cpu"), likelihoodOnly(t, model, 60, rows...)
			settings.Length.Signal = signal
			trainedRun(t, e, settings)
			for _, output := range summarize(t, e, "run@last", "mill", control.Request{Length: 1}, control.Request{Length: 2}, control.Request{Length: 3}) {
				if !output.Met || output.Capped {
					t.Errorf("%s: %+v", signal, output)
				}
			}
		}
	})
}

func TestTensorsDoNotAccumulate(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, model string) {
		start := tensor.Live()
		e, settings := engineOn(t, "cpu"), tinySettings(t, model)
		settings.Reward = sessions.Reward{Metric: "bertscore", Model: modeltest.BERT(t)}
		settings.ML.Steps, settings.ML.Batch, settings.CMDP.Steps, settings.CMDP.Batch = 20, 1, 20, 1
		settings.CMDP.Baseline, settings.Decoding.MaxTokens = "greedy", 3
		createRun(t, e, settings)
		live := map[string][]int{}
		check(t, e.Train(t.Context(), "run", Watch{Event: func(event sessions.Event) {
			live[event.Phase] = slices.Compact(append(live[event.Phase], tensor.Live()))
		}}))
		if len(live[sessions.PhaseML]) != 1 || len(live[sessions.PhaseCMDP]) != 1 || tensor.Live() != start {
			t.Errorf("live tensors: %d before, %v in training, %d after", start, live, tensor.Live())
		}

		summarize(t, e, model, story)
		summarize(t, e, "run", story)
		loaded := tensor.Live()
		summarize(t, e, "run", story, control.Request{Length: 1}, control.Request{Words: 3})
		again := tensor.Live()
		if e.Close(); again != loaded || tensor.Live() != start {
			t.Errorf("live tensors: %d at the start, %d and %d after summarizing, %d when closed", start, loaded, again, tensor.Live())
		}
	})
}

func TestAFailedRunSaysWhyAndFreesItsTensors(t *testing.T) {
	truncate := func(path func(*sessions.Run) string) func(*Engine, *sessions.Run) {
		return func(e *Engine, run *sessions.Run) {
			trainUntil(t, e, run, sessions.KindUpdate, 1)
			check(t, os.Truncate(path(run), 20))
		}
	}
	for want, c := range map[string]struct {
		change func(*sessions.Settings)
		damage func(*Engine, *sessions.Run)
	}{
		`cannot train "h.7"`:    {change: func(s *sessions.Settings) { s.CMDP.Train = []string{"h.7"} }},
		"the model has 1024":    {change: func(s *sessions.Settings) { s.Corpus.SourceTokens = 1020 }},
		"distilbert is needed":  {change: func(s *sessions.Settings) { s.Reward = sessions.Reward{Metric: "bertscore", Model: s.Model} }},
		"the undefined cost":    {change: func(s *sessions.Settings) { s.Constraints[0].Name = "undefined" }},
		"diverged":              {change: func(s *sessions.Settings) { s.ML.Rate, s.ML.Train = 1e30, []string{"all"} }},
		"weights.safetensors":   {damage: truncate(func(run *sessions.Run) string { return run.WeightsPath(1) })},
		"optimizer.safetensors": {damage: truncate(func(run *sessions.Run) string { return run.OptimizerPath(1) })},
		"the corpus has changed ": {damage: func(_ *Engine, run *sessions.Run) {
			row := []byte(`{"document":"another","summary":"text"}`)
			check(t, os.WriteFile(filepath.Join(run.Settings.Corpus.Paths[0], "valid.jsonl"), row, 0o600))
		}},
	} {
		live := tensor.Live()
		e := engineOn(t, "cpu", control.Constraint{Name: "undefined", Cost: func(control.Episode) control.Cost { return control.Cost{Value: math.NaN()} }})
		settings := tinySettings(t, modeltest.GPT2(t))
		if c.change != nil {
			c.change(&settings)
		}
		run := createRun(t, e, settings)
		if c.damage != nil {
			c.damage(e, run)
		}
		err := e.Train(t.Context(), run.Name, Watch{})
		status, _ := run.Status()
		if err == nil || !strings.Contains(status.Error, want) || status.State != sessions.StateFailed || tensor.Live() != live {
			t.Errorf("error %v, status %+v, want %q; %d tensors left", err, status, want, tensor.Live()-live)
		}
	}
}

func TestATimedRunLeavesLikelihoodAfterItsEpochs(t *testing.T) {
	e := engineOn(t, "cpu")
	settings := tinySettings(t, modeltest.T5(t))
	settings.Minutes, settings.ML.Share, settings.ML.Epochs = 60, 1, 3
	last, err := trainedRun(t, e, settings).Checkpoint("last")
	if err != nil || last.MLSteps != 5 {
		t.Errorf("three passes over five documents, three at a time, took %d updates (%v)", last.MLSteps, err)
	}
}

func TestALikelihoodWeightKeepsCMDPLearningTheReferences(t *testing.T) {
	settings := tinySettings(t, modeltest.T5(t))
	settings.ML.Steps, settings.CMDP.Steps, settings.CMDP.Rate = 0, 12, 0.02
	closingLoss := func(weight float64) float64 {
		settings.CMDP.Likelihood = weight
		return logged(t, trainedRun(t, engineOn(t, "cpu"), settings))["cmdp validation 12 loss"]
	}
	if plain, anchored := closingLoss(0), closingLoss(5); anchored <= 0 || anchored > plain-0.1 {
		t.Errorf("the references' loss is %v with the weight and %v without", anchored, plain)
	}
}
