package engine

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/engine/internal/english"
	"reins/engine/report"
	"reins/models/modeltest"
	"reins/models/tensor"
)

const fourSentences = "Ferry crews end the strike. The ferry crews won. Pay rose. Tarn opened a mill."

func TestLead3IsWholeSentencesWhereLeadIsCut(t *testing.T) {
	e := engineOn(t, "cpu")
	for name, want := range map[string]string{"lead-1": "Ferry crews end the strike.", "lead-3": "Ferry crews end the strike. The ferry crews won. Pay rose."} {
		if got := summarize(t, e, name, fourSentences)[0].Summary; got != want {
			t.Errorf("%s wrote %q", name, got)
		}
	}
	for name, want := range map[string]string{"lead": "Ferry crews end the strike. The ferry", "cut:lead-1": "Ferry crews end the strike."} {
		if got := summarize(t, e, name, fourSentences, control.Request{Words: 7})[0].Summary; got != want {
			t.Errorf("%s wrote %q", name, got)
		}
	}
}

func TestGRSUMTakesNamesAndLengths(t *testing.T) {
	got := summarize(t, engineOn(t, "cpu"), "grsum:1", fourSentences,
		control.Request{}, control.Request{Entities: []string{"won", "Oslo"}}, control.Request{Words: 11})
	if got[0].Summary != "Ferry crews end the strike." || got[1].Summary != "The ferry crews won." || !got[2].Met {
		t.Errorf("wrote %+v", got)
	}
	if !slices.Equal(got[1].Warnings, []string{`"Oslo" is not in the document`}) {
		t.Errorf("warned %q", got[1].Warnings)
	}
}

// wordyRun makes a run named "run" that has learned enough to write a few words.
func wordyRun(t *testing.T, e *Engine, controls ...string) {
	settings := tinySettings(t, modeltest.T5(t))
	settings.Controls, settings.Constraints, settings.Abstractiveness.Signal = controls, nil, "token"
	settings.ML.Steps, settings.CMDP.Steps, settings.ML.Rate, settings.ML.Train = 30, 0, 0.01, []string{"all"}
	settings.Decoding.MaxTokens = 24
	trainedRun(t, e, settings)
}

func TestCuttingShortensWhatTheModelWroteUnasked(t *testing.T) {
	e := engineOn(t, "cpu")
	wordyRun(t, e, control.Length)
	whole := summarize(t, e, "run", story)[0]
	got := summarize(t, e, "cut:run", story, control.Request{Words: 1}, control.Request{Bytes: 2}, control.Request{Words: 40})
	if whole.Words < 2 {
		t.Fatalf("%q leaves nothing to cut", whole.Summary)
	}
	if got[0].Summary != english.FirstWords(whole.Summary, 1) || got[1].Summary != control.CutToBytes(whole.Summary, 2) || !got[0].Met || !got[1].Met {
		t.Errorf("cut %q to %+v", whole.Summary, got[:2])
	}
	if got[2].Words != whole.Words || got[2].Met {
		t.Errorf("%q was lengthened to %+v", whole.Summary, got[2])
	}
}

func TestStrictForcesALengthOnAModelWithoutThatControl(t *testing.T) {
	e := engineOn(t, "cpu")
	wordyRun(t, e, control.Abstractiveness)
	job := control.Job{Model: "strict:run", Bins: control.Bins{1, 3}, Items: []control.Item{{Document: story, Requests: []control.Request{{Length: 1}, {Length: 2}}}}}
	got, err := e.Summarize(t.Context(), job)
	check(t, err)
	if short, long := got[0][0], got[0][1]; !short.Met || short.Words != 1 || !long.Met || long.Words < 2 || long.Words > 3 {
		t.Errorf("wrote %+v", got)
	}
}

// drawn returns the samples that best:N chooses from for a model without controls, likeliest first.
func drawn(t *testing.T, e *Engine, name string, count int) (outputs []control.Output) {
	model, err := e.resolve(name)
	check(t, err)
	scores := map[string]float64{}
	check(t, e.withModel(t.Context(), model, nil, func(s *tensor.Scope, writer decode.Writer) error {
		for i := range count {
			var plan decode.Plan
			writer.Add(&plan, story, control.Request{}, sampleSeed(story, i))
			reading := writer.Read(s, plan.Sources, 0)
			results, err := writer.Write(t.Context(), s, reading, plan.Rows, decode.Options{MaxTokens: model.settings.Decoding.MaxTokens, Temperature: sampleTemperature})
			if err != nil {
				return err
			}
			scores[results[0].Text] = 0
			for _, value := range s.Floats(writer.Score(s, reading, plan.Rows, [][]int{results[0].Tokens}, 1)) {
				scores[results[0].Text] += float64(value)
			}
			outputs = append(outputs, control.Judge(control.Episode{Document: story, Summary: results[0].Text, Bins: model.Bins}))
		}
		return nil
	}))
	outputs = slices.DeleteFunc(outputs, func(o control.Output) bool { return o.Words == 0 })
	slices.SortStableFunc(outputs, func(a, b control.Output) int { return cmp.Compare(scores[b.Summary], scores[a.Summary]) })
	return outputs
}

func TestBestOfNPrefersTheRequestAndThenTheLikeliest(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, base string) {
		e := engineOn(t, "cpu")
		all := drawn(t, e, base, 6)
		if got := summarize(t, e, "best:6:"+base, story)[0]; got.Summary != all[0].Summary {
			t.Errorf("unasked, chose %q over %q", got.Summary, all[0].Summary)
		}
		last := all[len(all)-1]
		requests := []control.Request{{Words: last.Words}, {Abstractiveness: last.Abstractiveness}}
		for _, word := range strings.Fields(last.Summary) {
			if control.Names(last.Summary, word) && !control.Names(all[0].Summary, word) && len(requests) == 2 {
				requests = append(requests, control.Request{Entities: []string{word}})
			}
		}
		if len(requests) < 3 {
			t.Fatalf("%q has no word that %q lacks", last.Summary, all[0].Summary)
		}
		for i, got := range summarize(t, e, "best:6:"+base, story, requests...) {
			first := slices.IndexFunc(all, func(o control.Output) bool {
				return control.Judge(control.Episode{Document: story, Request: requests[i], Summary: o.Summary, Bins: control.PaperBins()}).Met
			})
			if !got.Met || got.Summary != all[first].Summary {
				t.Errorf("for %v, chose %q over %q", requests[i], got.Summary, all[first].Summary)
			}
		}
	})
}

func TestBestOfNIsTheSameAloneAndInAJob(t *testing.T) {
	e := engineOn(t, "cpu")
	briefRun(t, e, modeltest.T5(t))
	requests := []control.Request{{Length: 1}, {Length: 3, Entities: []string{"mill"}}}
	job := control.Job{Model: "best:4:run", Items: []control.Item{{Document: "the mill."}, {Document: story, Requests: requests}}}
	got, err := e.Summarize(t.Context(), job)
	check(t, err)
	if alone := summarize(t, e, job.Model, story, requests[1])[0]; !reflect.DeepEqual(alone, got[1][1]) {
		t.Errorf("%+v alone, %+v in the job", alone, got[1][1])
	}
}

func TestANearMissBeatsAFarOneAndAnEmptySummary(t *testing.T) {
	request := control.Request{Words: 8, Entities: []string{"Tarn"}}
	var before []int
	for _, summary := range []string{"Tarn a b c d e f", "Tarn a b c", "Tarn", "a b c d e f g", "a b", ""} {
		missed := shortfall(control.Judge(control.Episode{Request: request, Summary: summary}))
		if slices.Compare(before, missed) >= 0 {
			t.Errorf("%q falls short by %v, and the one before by %v", summary, missed, before)
		}
		before = missed
	}
}

func TestRivalsMeetARunOnItsTermsAndSayHowTheyWrote(t *testing.T) {
	e, base := engineOn(t, "cpu"), modeltest.T5(t)
	briefRun(t, e, base)
	want := map[string]string{
		"lead": "cut", "grsum": "extracted", "cut:run": "greedy, cut", "strict:" + base: "greedy, length forced", "best:2:" + base: "sampled, best of 2",
	}
	names := slices.Sorted(maps.Keys(want))
	found, err := e.Evaluate(t.Context(), Evaluation{Model: "run", Against: names, Corpus: tinyCorpus(t), Split: "valid", Limit: 2, Metrics: []string{report.Rouge}})
	check(t, err)
	if !slices.Equal(found.Controls, []string{control.Length}) || report.DescribeDecoding(found) != "greedy, free" {
		t.Errorf("the run had the controls %q, and was decoded %q", found.Controls, report.DescribeDecoding(found))
	}
	for i, rival := range found.Against {
		if got := report.DescribeDecoding(rival); got != want[names[i]] {
			t.Errorf("%s was decoded %q", names[i], got)
		}
		if _, tested := rival.PValues["length.1.bin_percent"]; !tested || rival.Signatures.Length != found.Signatures.Length {
			t.Errorf("%s has %s, and the run %s", names[i], rival.Signatures.Length, found.Signatures.Length)
		}
		for j, output := range rival.Outputs {
			if !output.Request.Equal(found.Outputs[j].Request) || output.Bin != found.Model.Bins.Of(output.Words) {
				t.Errorf("%s answered %+v", names[i], output.Output)
			}
		}
	}
}

func TestTheLeadHearsNoMoreOfAReferenceThanItsRival(t *testing.T) {
	for against, want := range map[string]control.Request{"grsum:9": {Length: 1}, "lead-3": {Words: 2}} {
		found, err := engineOn(t, "cpu").Evaluate(t.Context(), Evaluation{
			Model: leadRival, Against: []string{against}, Corpus: tinyCorpus(t), Split: "valid", Limit: 1, Metrics: []string{report.Rouge},
		})
		check(t, err)
		if got := found.Outputs[0].Request; !got.Equal(want) {
			t.Errorf("beside %s, the lead was asked for %v", against, got)
		}
	}
}

func TestGRSUMIsToldNoLengthBesideAnEntityRun(t *testing.T) {
	e := engineOn(t, "cpu")
	systems := []*examinee{{Model: control.Model{Controls: []string{control.Entity}}}}
	for _, name := range []string{"grsum", "best:2:t5-small"} {
		system, err := e.examineeNamed(name)
		check(t, err)
		systems = append(systems, system)
	}
	narrowControls(systems, Evaluation{})
	for _, system := range systems {
		if !slices.Equal(system.Controls, []string{control.Entity}) {
			t.Errorf("%s is asked for %q", system.Name, system.Controls)
		}
	}
}

func TestGRSUMStopsAtTheMeanLengthOfOtherReferences(t *testing.T) {
	e, dir := engineOn(t, "cpu"), t.TempDir()
	row := func(words int) string {
		return fmt.Sprintf(`{"id":"%d","document":%q,"summary":%q}`+"\n", words, fourSentences, strings.Repeat("word ", words))
	}
	check(t, os.WriteFile(filepath.Join(dir, "train.jsonl"), []byte(row(2)+row(4)), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "valid.jsonl"), []byte(row(9)), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "test.jsonl"), []byte(row(30)), 0o600))
	for split, want := range map[string]string{"test": "grsum:3", "train": "grsum:9", "all": "grsum"} {
		// The cut keeps the count from GRSUM, and is too long to shorten anything.
		found, err := e.Evaluate(t.Context(), Evaluation{Model: "cut:grsum", Corpus: dir, Split: split, Counts: []int{99}, Metrics: []string{report.Rouge}})
		check(t, err)
		warned := slices.ContainsFunc(found.Warnings, func(w string) bool { return strings.Contains(w, "66 words") })
		if found.Model.Name != "cut:"+want || warned != (split == "all") || found.Outputs[0].Summary != summarize(t, e, want, fourSentences)[0].Summary {
			t.Errorf("on %s: %s wrote %q, with the warnings %q", split, found.Model.Name, found.Outputs[0].Summary, found.Warnings)
		}
	}
}

func TestARivalReadsACorpusAsItsRunDid(t *testing.T) {
	e := engineOn(t, "cpu")
	settings := tinySettings(t, modeltest.T5(t))
	settings.ML.Steps, settings.CMDP.Steps, settings.Corpus.Seed = 1, 0, 5
	trainedRun(t, e, settings)
	if got := e.ReadingFor("best:2:run", settings.Corpus.Paths[0]); got.Seed != 5 {
		t.Errorf("read as %+v", got)
	}
}

func TestBadRivalsAreRefused(t *testing.T) {
	e := engineOn(t, "cpu")
	for name, want := range map[string]string{
		"lead-0": "number of sentences", "lead-x": "there is no model", "grsum:": "number of words", "grsum:-1": "number of words",
		"cut:": "needs a model", "best:8": "needs a model", "strict:absent": `no model "absent"`,
		"best:t5-small": "from 1 to 64", "best:65:t5-small": "from 1 to 64", "best:2:grsum": "cannot be sampled",
		"cut:strict:t5-small": "already", "strict:lead-3": "use cut:lead-3", "lead-3": "takes no request for abstractiveness",
	} {
		job := control.Job{Model: name, Items: []control.Item{{Document: story, Requests: []control.Request{{Abstractiveness: 1}}}}}
		if _, err := e.Summarize(t.Context(), job); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: error %v, want %q", name, err, want)
		}
	}
}
