package engine

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/models/modeltest"
)

func summarize(t *testing.T, e *Engine, model, document string, requests ...control.Request) []control.Output {
	t.Helper()
	outputs, err := e.Summarize(t.Context(), control.Job{Model: model, Items: []control.Item{{Document: document, Requests: requests}}})
	check(t, err)
	return outputs[0]
}

// briefRun makes a run named "run" that writes short summaries.
func briefRun(t *testing.T, e *Engine, model string) {
	settings := tinySettings(t, model)
	settings.ML.Steps, settings.CMDP.Steps, settings.ML.Rate = 2, 0, 0.05
	trainedRun(t, e, settings)
}

func TestSummariesAreTheSameAloneAndInAJob(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, model string) {
		e := engineOn(t, "cpu")
		briefRun(t, e, model)
		job := control.Job{Model: "run"}
		for i := range batchDocuments + 2 {
			job.Items = append(job.Items, control.Item{Document: strings.Repeat("the mill town ", 1+i), Requests: []control.Request{{Length: 1 + i%3}, {Words: 2}}})
		}
		done := map[[2]int]control.Output{}
		job.Partial = func(partial control.Partial) {
			if partial.Done {
				done[[2]int{partial.Item, partial.Request}] = partial.Output
			}
		}
		outputs, err := e.Summarize(t.Context(), job)
		check(t, err)
		for _, i := range []int{0, 1, batchDocuments + 1} {
			item := job.Items[i]
			if alone := summarize(t, e, "run", item.Document, item.Requests...); !reflect.DeepEqual(alone, outputs[i]) || !reflect.DeepEqual(done[[2]int{i, 0}], alone[0]) {
				t.Errorf("document %d: %+v alone, %+v in the job, %+v streamed", i, alone, outputs[i], done[[2]int{i, 0}])
			}
			if cut := outputs[i][0].SourceCut; cut != (i > 1) {
				t.Errorf("document %d is cut: %v", i, cut)
			}
		}
	})
}

func TestSummarizeRefusesWhatMakesNoSense(t *testing.T) {
	e, base := engineOn(t, "cpu"), modeltest.T5(t)
	briefRun(t, e, base)
	asking := func(request control.Request) []control.Item {
		return []control.Item{{Document: story, Requests: []control.Request{request}}}
	}
	for want, job := range map[string]control.Job{
		"not trained for length control": {Model: base, Items: asking(control.Request{Length: 1})},
		"bins go from 1 to 3":            {Model: "run", Items: asking(control.Request{Length: 4})},
		"the document is empty":          {Model: "run", Items: []control.Item{{Document: " \n"}}},
		"a beam of -1":                   {Model: "run", Decoding: control.Decoding{Beam: -1}},
		`there is no model "absent"`:     {Model: "absent"},
		"99":                             {Model: "run@99"},
	} {
		if _, err := e.Summarize(t.Context(), job); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func TestACancelledJobLeavesTheEngineUsable(t *testing.T) {
	e := engineOn(t, "cpu")
	briefRun(t, e, modeltest.T5(t))
	want := summarize(t, e, "run", story)[0]
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := e.Summarize(ctx, control.Job{Model: "run", Items: []control.Item{{Document: story}}, Partial: func(control.Partial) { cancel() }})
	if got := summarize(t, e, "run", story)[0]; !errors.Is(err, context.Canceled) || !reflect.DeepEqual(got, want) {
		t.Errorf("error %v, then %+v, want %+v", err, got, want)
	}
}

func TestBERTScoreKeepsItsOrderAcrossBatches(t *testing.T) {
	var candidates []string
	var references [][]string
	for i := range pairsAtOnce + 2 {
		candidates, references = append(candidates, []string{story, "", ""}[i%3]), append(references, []string{story})
	}
	e := engineOn(t, "cpu")
	scores, err := e.BERTScore(t.Context(), modeltest.BERT(t), candidates, references, nil)
	check(t, err)
	for i, candidate := range candidates {
		if perfect := scores.F1[i] > 0.9999; perfect != (candidate == story) {
			t.Errorf("score %d is %v", i, scores.F1[i])
		}
	}
	if _, err := e.BERTScore(t.Context(), "", candidates, nil, nil); err == nil {
		t.Error("candidates were scored without references")
	}
}

func TestALongRequestChangesNoOtherSummaryOfItsJob(t *testing.T) {
	e := engineOn(t, "cpu")
	briefRun(t, e, modeltest.T5(t))
	alone := summarize(t, e, "run", story, control.Request{Length: 1})[0]
	if beside := summarize(t, e, "run", story, control.Request{Length: 1}, control.Request{Words: 20})[0]; !reflect.DeepEqual(beside, alone) || !alone.Capped {
		t.Errorf("%+v alone, %+v beside a long request", alone, beside)
	}
}
