package engine

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reins/engine/audit"
	"reins/engine/control"
	"reins/engine/corpus"
	"reins/engine/internal/train"
	"reins/engine/report"
	"reins/internal/expect"
	"reins/models"
	"reins/models/modeltest"
	"reins/sessions"
)

// tinyRival is a recipe's rival, shrunk, with the hub out of reach.
func tinyRival(t *testing.T, e *Engine, model, recipe string, controls ...string) sessions.Settings {
	pointer := tinyPointer(t, e, recipe)
	settings, err := e.Defaults(model, recipe, controls...)
	check(t, err)
	settings.Name, settings.Minutes, settings.Validation, settings.Decoding.MaxTokens = "run", 0, pointer.Validation, 10
	settings.Corpus.Paths, settings.Entity.Tagger = []string{namedCorpus(t)}, modeltest.Tagger(t)
	if model == models.ControlSum {
		settings.ControlSum = sessions.ControlSum{Vocabulary: 50, Embedding: 16, Channels: 16, Layers: 2}
	} else {
		settings.Pointer = pointer.Pointer
	}
	for _, phase := range []*sessions.Phase{&settings.ML.Phase, &settings.CMDP.Phase} {
		phase.Steps, phase.Batch, phase.MicroBatch = 3, 3, 2
	}
	return settings
}

func TestEachRivalResumesAsIfUnbrokenAndAnswersItsRequest(t *testing.T) {
	for _, model := range []string{models.ControlSum, models.QueryAtt, models.SD2, rougeEnt} {
		for _, recipe := range []string{recipeQuick, recipePaper} {
			t.Run(model+"/"+recipe, func(t *testing.T) {
				e := engineOn(t, "cpu")
				settings := tinyRival(t, e, model, recipe, control.Controls()...)
				unbroken, run := trainedRun(t, engineOn(t, "cpu"), settings), createRun(t, e, settings)
				for _, step := range []int{2, 4} {
					trainUntil(t, e, run, sessions.KindUpdate, step)
				}
				check(t, e.Train(t.Context(), run.Name, Watch{}))
				wantSameRun(t, run, unbroken)

				item := control.Item{Document: "it was Quux, they said.", Requests: []control.Request{{Entities: []string{"Quux"}}, {Length: 1}}}
				_, err := e.Summarize(t.Context(), control.Job{Model: run.Name, Items: []control.Item{item}})
				if refused := err != nil && strings.Contains(err.Error(), "only entity"); refused == (model == models.ControlSum) {
					t.Errorf("asked for a length: %v", err)
				}
				item.Requests = item.Requests[:1]
				_, err = e.Summarize(t.Context(), control.Job{Model: run.Name, Items: []control.Item{item}})
				check(t, err)
			})
		}
	}
}

func TestRivalsRefuseWhatTheyCannotHear(t *testing.T) {
	e := engineOn(t, "cpu")
	for _, c := range []struct {
		model, want string
		change      func(*sessions.Settings)
	}{
		{models.SD2, "sd2 has entity control and no other", func(s *sessions.Settings) { s.Controls = []string{control.Length} }},
		{models.QueryAtt, "entity.signal of queryatt", func(s *sessions.Settings) { s.Entity.Signal = "cues" }},
		{models.ControlSum, "length.signal of controlsum", func(s *sessions.Settings) { s.Length.Signal = "countdown" }},
		{models.ControlSum, "controlsum.layers", func(s *sessions.Settings) { s.ControlSum.Layers = 0 }},
		{models.Pointer, "needs entity control", func(s *sessions.Settings) { s.Reward.Metric = rougeEnt }},
	} {
		settings, err := e.Defaults(c.model, recipeQuick)
		check(t, err)
		check(t, checkSettings(settings))
		c.change(&settings)
		if err := checkSettings(settings); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestControlSumTellsLengthsApartByTheirTokenAlone(t *testing.T) {
	e := engineOn(t, "cpu")
	settings := tinyRival(t, e, models.ControlSum, recipeQuick)
	short, long := "crews struck.", "the ferry crews struck for more pay."
	rows := `{"id":"1","document":"` + story + `","summary":"` + short + `"}` + "\n" + `{"id":"2","document":"` + story + `","summary":"` + long + `"}` + "\n"
	for _, split := range []string{"/train.jsonl", "/valid.jsonl"} {
		check(t, os.WriteFile(settings.Corpus.Paths[0]+split, []byte(rows), 0o600))
	}
	settings.Length.Edges, settings.Decoding.MaxTokens = []int{4}, 40
	settings.ML.Steps, settings.ML.Rate, settings.ML.Dropout, settings.CMDP.Steps = 200, 0.01, 0, 0
	trainedRun(t, e, settings)
	check(t, os.RemoveAll(settings.Corpus.Paths[0]))
	requests := []control.Request{{Length: 1}, {Length: 2}, {Bytes: 15}, {Bytes: 40}}
	outputs, err := e.Summarize(t.Context(), control.Job{Model: "run@last", Items: []control.Item{{Document: story, Requests: requests}}})
	check(t, err)
	for i, want := range []string{short, long, short, long} {
		if got := outputs[0][i].Summary; got != want {
			t.Errorf("asked %+v, it wrote %q", requests[i], got)
		}
	}
}

func TestControlSumBlocksTrigramsUnaskedAndItsReportSaysSo(t *testing.T) {
	for _, blocks := range []bool{true, false} {
		e := engineOn(t, "cpu")
		settings := tinyRival(t, e, models.ControlSum, recipeQuick)
		looping := `{"id":"1","document":"` + story + `","summary":"` + strings.Repeat("so ", 30) + `"}` + "\n"
		for _, split := range []string{"/train.jsonl", "/valid.jsonl"} {
			check(t, os.WriteFile(settings.Corpus.Paths[0]+split, []byte(looping), 0o600))
		}
		settings.Decoding.BlockTrigrams = settings.Decoding.BlockTrigrams && blocks
		settings.Length.Edges, settings.ML.Steps, settings.ML.Rate, settings.CMDP.Steps = []int{4}, 20, 0.02, 0
		trainedRun(t, e, settings)
		evaluation := smallEvaluation(t)
		evaluation.Model, evaluation.Metrics = "run", []string{report.Rouge}
		found := evaluated(t, e, evaluation)
		summary := found.Outputs[0].Summary
		if found.Decoding.BlockTrigrams != blocks || strings.Contains(summary, "so so so so ") == blocks {
			t.Errorf("blocking is %v; the report has %+v, and the summary is %q", blocks, found.Decoding, summary)
		}
	}
}

func firstSamples(t *testing.T, run *sessions.Run) []sessions.Sample {
	samples, err := run.SamplesAt(run.Settings.ML.Steps + 1)
	check(t, err)
	if samples = slices.DeleteFunc(samples, func(s sessions.Sample) bool { return s.Validation }); len(samples) == 0 {
		t.Fatal("the first update of the second phase has no samples")
	}
	return samples
}

func TestRougeEntIsSelfCriticalWithNoCosts(t *testing.T) {
	e := engineOn(t, "cpu")
	settings := tinyRival(t, e, rougeEnt, recipePaper)
	if s := settings; s.Reward.Metric != rougeEnt || s.CMDP.Baseline != train.BaselineGreedy || s.CMDP.Samples != 1 || s.CMDP.Likelihood != 0 {
		t.Errorf("its reward is %s, and its second phase %+v", s.Reward.Metric, s.CMDP)
	}
	settings.ML.Steps, settings.ML.Rate = 20, 0.02
	paid := 0.0
	for _, sample := range firstSamples(t, trainedRun(t, e, settings)) {
		if paid += sample.Reward; len(sample.Costs) > 0 || sample.Advantage != sample.Reward-sample.Baseline {
			t.Errorf("a sample is judged by more than its reward: %+v", sample)
		}
	}
	if paid == 0 {
		t.Error("no sample earned anything")
	}
}

// The weights are those of Chan et al. 2021.
func TestThePaperRecipeWithFixedMultipliersIsThePapersMDP(t *testing.T) {
	const newsroom = `constraints = [{name = "abstractiveness", weight = 0.4}, {name = "trigram", weight = 0.5}, {name = "conjunction", weight = 0.3}]`
	for _, c := range []struct {
		control, config string
		weights         map[string]float64
	}{
		{control.Length, "", map[string]float64{control.Length: 0.4, control.Trigram: 0.6}},
		{control.Entity, "", map[string]float64{control.QA: 0.15, control.Trigram: 0.4, control.EntityRepetition: 0.5}},
		{control.Abstractiveness, "", map[string]float64{control.Abstractiveness: 0.3, control.Trigram: 0.5, control.Conjunction: 0.3}},
		{control.Abstractiveness, newsroom, map[string]float64{control.Abstractiveness: 0.4, control.Trigram: 0.5, control.Conjunction: 0.3}},
	} {
		t.Run(c.control, func(t *testing.T) {
			e := engineOn(t, "cpu")
			settings := tinyPointer(t, e, recipePaper, c.control)
			check(t, sessions.ApplyConfig("mdp.toml", []byte(c.config), &settings))
			settings.Corpus.Paths, settings.Multipliers.Rule = []string{namedCorpus(t)}, train.RuleFixed
			settings.Entity.Tagger, settings.Entity.Answerer = modeltest.Tagger(t), modeltest.Answerer(t)
			// So cold a sample is the greedy summary, and two tokens cost it a whole trigram.
			settings.CMDP.Temperature, settings.CMDP.Dropout, settings.Decoding.MaxTokens = 1e-5, 0, 2
			run := trainedRun(t, e, settings)
			for _, sample := range firstSamples(t, run) {
				penalised := sample.Reward
				for name, weight := range c.weights {
					penalised -= weight * (sample.Costs[name] + sample.Moot[name])
				}
				if math.Abs(sample.Baseline-penalised) > 1e-9 || math.Abs(sample.Advantage) > 1e-9 || penalised == sample.Reward {
					t.Errorf("the baseline should be the penalised reward, %v: %+v", penalised, sample)
				}
			}
			events, err := run.Events()
			check(t, err)
			for _, event := range events {
				if event.Kind == sessions.KindUpdate && event.Phase == sessions.PhaseCMDP {
					wantFigures(t, event.Lambdas, c.weights, 0)
				}
			}
		})
	}
}

func TestAnAuditCountsControlSumsPiecesAndNotItsWords(t *testing.T) {
	e := engineOn(t, "cpu")
	settings := tinyRival(t, e, models.ControlSum, recipeQuick)
	settings.Corpus.SourceTokens = 8
	run := trainedRun(t, e, settings)
	limit, err := e.InputLimit(t.Context(), run.Name, nil)
	check(t, err)
	for document, cut := range map[string]bool{"the mill": false, "themillthemillthemillthemillthemillthemillthemillthemillthemill": true} {
		outputs, err := e.Summarize(t.Context(), control.Job{Model: run.Name, Items: []control.Item{{Document: document}}})
		check(t, err)
		expect.Equal(t, "cut by the model, and by the count", []bool{outputs[0][0].SourceCut, limit.Count(document, false) > limit.Tokens}, []bool{cut, cut})
	}

	// No pair of these letters comes twice, so a new network would join none.
	path := filepath.Join(t.TempDir(), "one.jsonl")
	check(t, os.WriteFile(path, []byte(`{"document": "abcdefg", "summary": "abc"}`), 0o600))
	source, err := corpus.Open(path)
	check(t, err)
	found, err := audit.Run(t.Context(), source, audit.Options{Models: e, Model: models.ControlSum})
	check(t, err)
	expect.Equal(t, "the pieces of a space and seven letters", found.Cut.MedianTokens, 8)
}
