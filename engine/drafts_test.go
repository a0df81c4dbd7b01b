package engine

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/engine/report"
	"reins/internal/expect"
	"reins/internal/shareddata"
	"reins/metrics"
	"reins/models/modeltest"
	"reins/sessions"
)

func TestAFailedCommandsDraftsAreKept(t *testing.T) {
	e, dir := engineOn(t, "cpu"), t.TempDir()
	calls, broken := filepath.Join(dir, "calls"), filepath.Join(dir, "broken")
	check(t, os.WriteFile(broken, nil, 0o600))
	command := fmt.Sprintf(`command:sh -c 'read text; echo $text >> "$0"; test $text = c -a -e "$1" && exit 4; echo draft $text' %s %s`, calls, broken)
	documents := []corpus.Document{{ID: "1", Text: "a"}, {ID: "2", Text: "b"}, {ID: "3", Text: "c"}, {ID: "4", Text: "a"}}

	if _, err := e.draft(t.Context(), command, documents, 1, nil); err == nil || !strings.Contains(err.Error(), `document "3": exit status 4`) {
		t.Fatalf("got %v", err)
	}
	check(t, os.Remove(broken))
	got, err := e.draft(t.Context(), command, documents, 1, nil)
	check(t, err)
	if want := [][]string{{"draft a"}, {"draft b"}, {"draft c"}, {"draft a"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if called, _ := os.ReadFile(calls); string(called) != "a\nb\nc\nc\n" {
		t.Errorf("the command read %q", called)
	}
}

func TestACommandRunsOnlyWhenNamed(t *testing.T) {
	e, trace := engineOn(t, "cpu"), filepath.Join(t.TempDir(), "ran")
	model := control.Model{Name: "copied", Rewrites: true, Drafts: "command:tee " + trace}
	job := control.Job{Items: []control.Item{{Document: story}}}
	if _, err := e.withDrafts(t.Context(), job, model); err == nil || !strings.Contains(err.Error(), "--drafts") {
		t.Errorf("got %v, want a refusal", err)
	}
	if _, err := os.Stat(trace); err == nil {
		t.Error("the command ran")
	}
	job.Drafts = model.Drafts
	if items, err := e.withDrafts(t.Context(), job, model); err != nil || items[0].Draft != story {
		t.Errorf("got %+v, %v", items, err)
	}
}

func TestAModelsDraftsAreItsSummariesAndAreKept(t *testing.T) {
	e, model := engineOn(t, "cpu"), modeltest.T5(t)
	documents := []corpus.Document{{Text: story}, {Text: "the mill."}}
	made, err := e.draft(t.Context(), model, documents, 1, nil)
	check(t, err)
	for i, document := range documents {
		outputs, err := e.Summarize(t.Context(), control.Job{Model: model, Items: []control.Item{{Document: document.Text}}})
		check(t, err)
		if !slices.Equal(made[i], []string{outputs[0][0].Summary}) {
			t.Errorf("draft %d is %q, and the summary %q", i, made[i], outputs[0][0].Summary)
		}
	}
	again, err := e.draft(t.Context(), model, documents, 1, func(p control.Progress) { t.Errorf("not kept: %+v", p) })
	if err != nil || !reflect.DeepEqual(again, made) {
		t.Errorf("got %q, %v", again, err)
	}
	if beams, err := e.draft(t.Context(), model, documents[:1], 3, nil); err != nil || len(beams[0]) != 3 {
		t.Errorf("a beam of 3 gave %q, %v", beams, err)
	}
}

func TestAnEnsemblePicksFromTheBeamsOfTheBestFive(t *testing.T) {
	e, base := engineOn(t, "cpu"), modeltest.T5(t)
	var all []member
	for i, name := range []string{"a", "b", "c"} {
		settings := tinySettings(t, base)
		settings.Name, settings.Seed = name, int64(i)
		trainedRun(t, e, settings)
		found, err := e.candidates(name)
		check(t, err)
		all = append(all, found...)
	}
	model, err := e.Describe("ensemble:a,b,c,a")
	check(t, err)
	names := strings.Split(strings.TrimPrefix(model.Name, ensemblePrefix), ",")
	if len(names) != ensembleSize || len(all) <= ensembleSize {
		t.Fatalf("%s, of %d candidates", model.Name, len(all))
	}
	for _, in := range all {
		for _, out := range all {
			if slices.Contains(names, in.Name) && !slices.Contains(names, out.Name) && out.merit > in.merit {
				t.Errorf("%s is in, and the better %s is not", in.Name, out.Name)
			}
		}
	}

	job := control.Job{Model: model.Name, Items: []control.Item{{Document: story, Requests: []control.Request{{Words: 3}, {Length: 1}}}}}
	chosen, err := e.Summarize(t.Context(), job)
	check(t, err)
	proposed := make([][]string, 2)
	for _, job.Model = range names {
		job.Decoding = control.Decoding{Beam: ensembleBeam, Hypotheses: true}
		outputs, err := e.Summarize(t.Context(), job)
		check(t, err)
		for i, output := range outputs[0] {
			proposed[i] = slices.Concat(proposed[i], []string{output.Summary}, output.Others)
		}
	}
	for i, output := range chosen[0] {
		if !slices.Contains(proposed[i], output.Summary) {
			t.Errorf("%q is not among %q", output.Summary, proposed[i])
		}
	}
	if got := likeliest([]pooled{{written{}, -1}, {written{text: "a"}, -3}, {written{text: "b"}, -2}, {written{text: "c"}, -4}}); got.text != "b" {
		t.Errorf("chose %q", got.text)
	}
	for _, name := range []string{"ensemble:", "ensemble:a,absent", "ensemble:a@999"} {
		if _, err := e.Describe(name); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

// The figures are ROUGE-1.5.5's, whose stemmer also knows WordNet's irregular forms.
func TestTheLeadScoresAsUnderTheOriginalRouge(t *testing.T) {
	e := engineOn(t, "cpu")
	for budget, want := range map[int][]float64{30: {15.27, 4.39, 14.89}, 50: {17.85, 5.03, 17.44}, 75: {22.51, 6.50, 20.86}} {
		found, err := e.Evaluate(t.Context(), Evaluation{
			Model: leadRival, Corpus: shareddata.Path(t, "headlines"), Metrics: []string{report.Rouge}, Rouge: metrics.RougeOptions{Bytes: budget},
		})
		check(t, err)
		got := []float64{*found.Rouge1Recall, *found.Rouge2Recall, *found.Rouge1}
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.05 }) || *found.OverrunPercent != 0 {
			t.Errorf("%d bytes: got %.2f, want %.2f", budget, got, want)
		}
	}
}

func TestADrafterSaysThatItPassedOverADamagedCheckpoint(t *testing.T) {
	e := engineOn(t, "cpu")
	settings := tinySettings(t, modeltest.T5(t))
	settings.ML.Steps, settings.CMDP.Steps = 1, 1
	run := trainedRun(t, e, settings)
	check(t, os.Truncate(run.WeightsPath(2), 9))

	var warnings []string
	_, err := e.draft(t.Context(), "run@last", []corpus.Document{{Text: story}}, 1, reporter(nil).keeping(&warnings))
	check(t, err)
	expect.Contains(t, strings.Join(warnings, "\n"), "run@2 is damaged", "using run@1")

	evaluation := Evaluation{Model: "draft", Drafts: "run@last", Corpus: tinyCorpus(t), Split: "valid", Counts: []int{3}, Metrics: []string{"rouge"}}
	found, err := e.Evaluate(t.Context(), evaluation)
	check(t, err)
	expect.Contains(t, strings.Join(found.Warnings, "\n"), "run@2 is damaged")

	_, err = e.stylizerSettings(sessions.Stylizer{Drafts: "run@last"})
	expect.Error(t, err, "unless it names a step", "run@2 is damaged")
}
