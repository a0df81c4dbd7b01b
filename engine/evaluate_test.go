package engine

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/report"
	"reins/models/modeltest"
)

// examCorpus has capitals only in its names, which is how the tiny tagger knows them.
const examCorpus = `{"id":"a","document":"the mill of Ida is new.\nit was said.\nthe people of Tarn met Ida.\nit is a town.","summary":"the mill of Ida is new.\ndogs bark."}
{"id":"b","document":"the ferry is new.\nit was said.\nthe crews said so.\nit is a river.\nthe school of Orm is new.","summary":"dogs bark.\ncats sleep."}`

func linesFile(t *testing.T, name string, lines ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
	return path
}

func smallEvaluation(t *testing.T) Evaluation {
	return Evaluation{
		Corpus: linesFile(t, "stories.jsonl", examCorpus), Split: "all", Metrics: []string{report.Rouge},
		Tagger: modeltest.Tagger(t), Answerer: modeltest.Answerer(t),
	}
}

func evaluated(t *testing.T, e *Engine, evaluation Evaluation) Report {
	t.Helper()
	found, err := e.Evaluate(t.Context(), evaluation)
	check(t, err)
	return found
}

// wantMeans takes NaN for a figure that should be absent.
func wantMeans(t *testing.T, r Report, means map[string]float64) {
	t.Helper()
	for name, want := range means {
		if got, has := r.Intervals[name]; has == math.IsNaN(want) || math.Abs(got.Mean-want) > 1e-9 {
			t.Errorf("%s of %s is %v (present: %t), want %v", name, r.Model.Name, got.Mean, has, want)
		}
	}
}

func askedOf(r Report) (requests []string) {
	for _, output := range r.Outputs {
		requests = append(requests, output.ID+": "+output.Request.String())
	}
	return requests
}

func hasWarning(r Report, part string) bool {
	return slices.ContainsFunc(r.Warnings, func(warning string) bool { return strings.Contains(warning, part) })
}

func TestEvaluationSplitsSentencesAndKeepsEmptyOutputsInTheMean(t *testing.T) {
	own := control.Constraint{Name: "own", Cost: func(e control.Episode) control.Cost { return control.Cost{Value: 3, Moot: e.Summary == ""} }}
	evaluation := smallEvaluation(t)
	evaluation.From = linesFile(t, "rows.jsonl",
		`{"id":"b","summary":"Cats sleep. Dogs bark.","request":{"length":1}}`, `{"id":"a","summary":"","request":{"length":1}}`)
	found := evaluated(t, engineOn(t, "cpu", own), evaluation)
	wantMeans(t, found, map[string]float64{
		"rougeLsum": 50, "rougeL": 25, "rouge1_recall": 50, "bin_percent": 50, "costs.trigram": 0.5, "costs.own": 3, "whole_percent": 0,
		"costs.conjunction": math.NaN(), "costs.abstractiveness": math.NaN(), "costs.qa": math.NaN(), "appear_percent": math.NaN(),
	})
	if found.Counts.Empty != 1 || found.Requests != report.Given {
		t.Errorf("%+v for requests %q", found.Counts, found.Requests)
	}
}

func TestEachModelIsAskedWhatItTakesAndDecodedOnce(t *testing.T) {
	e, base := engineOn(t, "cpu"), modeltest.T5(t)
	settings, err := e.Defaults(base, recipeQuick, control.Controls()...)
	check(t, err)
	evaluation := smallEvaluation(t)
	settings.Name, settings.Minutes, settings.Reward.Metric, settings.Length.Edges = "run", 0, rewardRouge, []int{5}
	settings.Corpus.Paths, settings.Entity.Tagger, settings.Entity.Answerer = []string{corpusWithNames(t)}, evaluation.Tagger, evaluation.Answerer
	settings.ML.Steps, settings.ML.Batch, settings.CMDP.Steps, settings.CMDP.Batch = 1, 1, 1, 1
	settings.Validation.Documents, settings.Decoding.Beam, settings.Decoding.MaxTokens = 1, 1, 8
	trainedRun(t, e, settings)

	decodings := 0
	evaluation.Model, evaluation.Against, evaluation.Tagger, evaluation.Metrics = "run", []string{base, "run"}, "", []string{report.Rouge, report.QA}
	evaluation.Progress = func(p control.Progress) {
		if p.Activity == "summarizing" {
			decodings++
		}
	}
	found := evaluated(t, e, evaluation)
	if got, want := askedOf(found), []string{"a: bin 2 · abstractiveness 1 · Ida", "b: bin 1 · abstractiveness 3"}; !slices.Equal(got, want) {
		t.Errorf("asked %q, want %q", got, want)
	}
	untouched, twin := found.Against[0], found.Against[1]
	if first := untouched.Outputs[0]; untouched.Requests != report.None || !slices.Equal(first.Names, []string{"Ida"}) ||
		!slices.Equal(first.References, []string{"the mill of Ida is new."}) {
		t.Errorf("the model without controls has %+v", first)
	}
	for name, shared := range map[string]bool{"rouge1": true, "appear_percent": true, "qa_f1": true, "costs.conjunction": true, "bin_percent": false} {
		if untouched.PValues[name] > 0 != shared {
			t.Errorf("p of %s is %v", name, untouched.PValues[name])
		}
	}
	if decodings != 2 || twin.PValues["rouge1"] != 1 || twin.Model.Name == found.Model.Name || !strings.Contains(found.Signatures.Entities, settings.Entity.Tagger) {
		t.Errorf("%d decodings; twin %s with p %v; %+v", decodings, twin.Model.Name, twin.PValues["rouge1"], found.Signatures)
	}

	evaluation.Against, evaluation.Limit = nil, 1
	for _, c := range []struct {
		requests       string
		controls, want []string
	}{
		{report.All, nil, []string{"a: bin 1", "a: bin 2", "a: abstractiveness 1", "a: abstractiveness 2", "a: abstractiveness 3"}},
		{report.All, []string{control.Entity, control.Length}, []string{"a: bin 1 · Ida", "a: bin 2 · Ida"}},
		{report.Reference, []string{control.Length}, []string{"a: bin 2"}},
		{report.Positions, nil, []string{"a: Ida", "a: Tarn; Ida"}},
	} {
		evaluation.Requests, evaluation.Controls = c.requests, c.controls
		first := evaluated(t, e, evaluation)
		if got := askedOf(first); !slices.Equal(got, c.want) {
			t.Errorf("%s %v: asked %q, want %q", c.requests, c.controls, got, c.want)
		}
		fromKept := Evaluation{From: filepath.Join(first.Kept, "outputs.jsonl"), Corpus: evaluation.Corpus, Split: "all", Limit: 1, Metrics: evaluation.Metrics, Answerer: evaluation.Answerer}
		if again := evaluated(t, e, fromKept); !reflect.DeepEqual(again.Intervals, first.Intervals) {
			t.Errorf("%s %v: the kept outputs give\n%v, not\n%v", c.requests, c.controls, again.Intervals, first.Intervals)
		}
	}
}

func TestPositionsMeasureASystemThatWasAskedNothing(t *testing.T) {
	evaluation := smallEvaluation(t)
	evaluation.Requests = report.Positions
	evaluation.From = linesFile(t, "rows.jsonl", `{"id":"a","summary":"IDA has moved to Tarnow."}`, `{"id":"b","summary":"Orm is new."}`)
	found := evaluated(t, engineOn(t, "cpu"), evaluation)
	wantMeans(t, found, map[string]float64{
		"positions.1.appear_percent": 100, "positions.3.appear_percent": 50, "positions.5.appear_percent": 100, "positions.7.appear_percent": math.NaN(),
		"appear_percent": (75 + 100) / 2.0, "appear_substring_percent": 100, "appear_deep_percent": 50, "qa_f1": math.NaN(), "whole_percent": 50,
	})
	if got := found.Outputs[1].References; !slices.Equal(got, []string{"the mill of Ida is new.\nthe people of Tarn met Ida."}) {
		t.Errorf("sentences 3–4 are measured against %q", got)
	}
}

// firstWordAnswerer answers every question with the first word of its context.
type firstWordAnswerer struct{}

func (firstWordAnswerer) Answer(_, contexts []string) (answers []string, _ error) {
	for _, context := range contexts {
		answers = append(answers, strings.Fields(context)[0])
	}
	return answers, nil
}

func TestQAF1IsTheMeanOverAnOutputsQuestions(t *testing.T) {
	x := &exam{Evaluation: Evaluation{Controls: []string{control.Entity}, Progress: func(control.Progress) {}}, constraints: control.Constraints()}
	questions := []control.Question{{Text: "[MASK] won.", Answer: "Ida Voss"}, {Text: "[MASK] lost.", Answer: "Tarn"}}
	var markings []marking
	for i := range episodesAtOnce + 2 {
		episode := control.Episode{Summary: []string{"Voss beat Tarn.", ""}[i%2], Request: control.Request{Entities: []string{"Tarn"}}, Questions: questions}
		markings = append(markings, marking{ScoredOutput: &ScoredOutput{}, episode: episode})
	}
	check(t, x.askQuestions(t.Context(), firstWordAnswerer{}, markings))
	for i, m := range markings {
		if x.addCosts(m); math.Abs(*m.QAF1-[]float64{100.0 / 3, 0}[i%2]) > 1e-9 {
			t.Errorf("QA-F1 of %q is %v", m.episode.Summary, *m.QAF1)
		}
	}
}

func TestEntitiesInLowerCasedTextGetAWarning(t *testing.T) {
	e, evaluation := engineOn(t, "cpu"), smallEvaluation(t)
	evaluation.Corpus, evaluation.Controls = linesFile(t, "lower.jsonl", strings.ToLower(examCorpus)), []string{control.Entity}
	evaluation.From = linesFile(t, "rows.jsonl", `{"id":"a","summary":"ida."}`, `{"id":"b","summary":"orm."}`)
	if found := evaluated(t, e, evaluation); !hasWarning(found, "2 of 2 documents are lower-cased") || found.AppearPercent != nil {
		t.Errorf("warnings %q", found.Warnings)
	}
	evaluation.Requests = report.Positions
	if _, err := e.Evaluate(t.Context(), evaluation); err == nil || !strings.Contains(err.Error(), "lower-cased") {
		t.Errorf("error %v", err)
	}
}

func TestFaultyOutputsAreRefusedByFileAndLine(t *testing.T) {
	e, evaluation := engineOn(t, "cpu"), smallEvaluation(t)
	for row, why := range map[string]string{
		`{"id":"c","summary":"x"}`:                        `no document with the id "c"`,
		`{"id":"a","summary":"y"}`:                        "same request on line 1",
		`{"id":"a","summary":"y","request":{"length":2}}`: `without a row for the id "b"`,
		`{"id":"b"}`:      `no "summary"`,
		`{"summary":"x"}`: `no "id"`,
		`{"id":"b","summary":"x","request":{"length":11}}`:    "no length bin 11",
		`{"id":"b","summary":"x","request":{"entity":["A"]}}`: `unknown field "entity"`,
		`{"id":"b","summary":"x","position":3}`:               "test of positions",
		`{"id":"b","summary":"x","bins":[4,4]}`:               "must rise",
	} {
		evaluation.From = linesFile(t, "rows.jsonl", `{"id":"a","summary":"x"}`, "", row)
		_, err := e.Evaluate(t.Context(), evaluation)
		if got := fmt.Sprint(err); !strings.HasPrefix(got, evaluation.From+", line 3: ") || !strings.Contains(got, why) {
			t.Errorf("%s: error %v, want %q", row, err, why)
		}
	}
	evaluation.From, evaluation.Corpus = linesFile(t, "rows.jsonl", `{"id":"a","summary":"x"}`), linesFile(t, "twice.jsonl", examCorpus, examCorpus)
	if _, err := e.Evaluate(t.Context(), evaluation); !strings.Contains(fmt.Sprint(err), `two documents with the id "a"`) {
		t.Errorf("error %v", err)
	}
}

func TestRequestsThatMakeNoSenseAreRefused(t *testing.T) {
	e, model := engineOn(t, "cpu"), modeltest.T5(t)
	for why, evaluation := range map[string]Evaluation{
		"not trained for length":          {Requests: report.All},
		"not trained for abstractiveness": {Controls: []string{control.Abstractiveness}},
		"entities have no bins":           {Requests: report.All, Controls: []string{control.Entity}},
		"only for entities":               {Requests: report.Positions, Controls: []string{control.Length}},
		`no metric "bleu"`:                {Metrics: []string{"bleu"}},
		"needs a name":                    {Against: []string{""}},
	} {
		evaluation.Model = model
		_, err := e.Evaluate(t.Context(), evaluation)
		if _, refused := errors.AsType[*control.RequestError](err); !refused || !strings.Contains(err.Error(), why) {
			t.Errorf("error %v, want a refusal with %q", err, why)
		}
	}
}

func TestFiguresOutliveAFailureToKeepThem(t *testing.T) {
	e, evaluation := engineOn(t, "cpu"), smallEvaluation(t)
	check(t, os.WriteFile(filepath.Join(e.Store().Home, "evaluations"), nil, 0o600))
	evaluation.From, evaluation.Limit = linesFile(t, "rows.jsonl", `{"id":"a","summary":"x"}`, `{"id":"b","summary":"x"}`), 1
	if found := evaluated(t, e, evaluation); found.Kept != "" || found.Documents != 1 || !hasWarning(found, "could not be kept") {
		t.Errorf("kept in %q, with warnings %q", found.Kept, found.Warnings)
	}
}
