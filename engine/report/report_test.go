package report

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
	"reins/sessions"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// scripted asks each document for every length bin, and gets as many words as write says.
func scripted(documents int, bins control.Bins, write func(bin int) int) Report {
	r := Report{Model: control.Model{Name: "scripted@2", Bins: bins}, Corpus: "stories", Documents: documents}
	r.Signatures.Length = fmt.Sprint("length|edges:", bins)
	for document := range documents {
		for bin := 1; bin <= bins.Count(); bin++ {
			episode := control.Episode{Bins: bins, Request: control.Request{Length: bin}, Summary: strings.Repeat("word ", write(bin))}
			r.Outputs = append(r.Outputs, ScoredOutput{
				ID: "same", Document: document, Output: control.Judge(episode), Scores: Scores{Rouge1: new(float64(10 * bin)), Costs: map[string]float64{"own": 1}},
			})
		}
	}
	SumUp(&r)
	return r
}

func obedient(bin int) int { return 2 + bin }
func threeWords(int) int   { return 3 }

func TestDocumentsAreResampledNotOutputs(t *testing.T) {
	// Every document meets one of its two requests, so documents do not vary at all.
	r := scripted(20, control.Bins{3}, threeWords)
	if interval := r.Intervals["bin_percent"]; interval.Low != 50 || interval.High != 50 {
		t.Errorf("interval %+v, want exactly 50", interval)
	}
}

func TestBinsHoldTheMatrixAndTheirOwnMeans(t *testing.T) {
	r := scripted(2, control.Bins{3, 5}, func(bin int) int { return []int{0, 4, 5}[bin-1] })
	var got []string
	for _, bin := range r.Length.Bins {
		got = append(got, fmt.Sprint(bin.Range, " ", bin.Reached, bin.Empty, *bin.BinPercent, *bin.Rouge1, *bin.Words))
	}
	if want := []string{"≤3 [0 0 0] 2 0 10 0", "4–5 [0 2 0] 0 100 20 4", "≥6 [0 2 0] 0 0 30 5"}; !slices.Equal(got, want) || r.Abstractiveness != nil {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachControlIsJudgedByItself(t *testing.T) {
	request := control.Request{Length: 1, Abstractiveness: 1, Entities: []string{"Tarn"}}
	output := control.Judge(control.Episode{Document: "a mill", Summary: "new words", Request: request, Bins: control.Bins{3}})
	r := Report{Model: control.Model{Bins: control.Bins{3}}, Outputs: []ScoredOutput{{Output: output}}}
	SumUp(&r)
	if r.Length.BinPercent != 100 || r.Abstractiveness.BinPercent != 0 || *r.BinPercent != 50 || !slices.Equal(r.Abstractiveness.Bins[0].Reached, []int{0, 0, 1}) {
		t.Errorf("length %+v, abstractiveness %+v, together %v", r.Length, r.Abstractiveness, *r.BinPercent)
	}
}

func TestRivalsArePairedByDocument(t *testing.T) {
	r := scripted(4, control.Bins{3}, obedient)
	check(t, Compare(&r, scripted(4, control.Bins{3}, threeWords)))
	// Of the 16 ways to swap four documents, two leave the systems as far apart.
	for name, want := range map[string]float64{"bin_percent": 2.0 / 16, "length.2.bin_percent": 2.0 / 16, "length.1.bin_percent": 1, "rouge1": 1} {
		if got := r.Against[0].PValues[name]; math.Abs(got-want) > 0.005 {
			t.Errorf("p of %s is %v, want %v", name, got, want)
		}
	}
	check(t, Compare(&r, scripted(4, control.Bins{9}, obedient)))
	if _, tested := r.Against[1].PValues["length.1.bin_percent"]; tested || len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "edges:[9]") {
		t.Errorf("with other bins: p-values %v, warnings %q", r.Against[1].PValues, r.Warnings)
	}
	fewer := Report{Model: r.Model, Outputs: r.Outputs[1:]}
	SumUp(&fewer)
	check(t, Compare(&r, fewer))
	if _, tested := r.Against[2].PValues["length.1.bin_percent"]; tested || !strings.Contains(r.Warnings[1], "not asked for the same length bins") {
		t.Errorf("with other requests: p-values %v, warnings %q", r.Against[2].PValues, r.Warnings)
	}
}

func TestFiguresListEveryIntervalOnce(t *testing.T) {
	r := scripted(1, control.Bins{3}, obedient)
	figures := Figures(r)
	labels := map[string]string{}
	for _, figure := range figures {
		labels[figure.Name] = figure.Label()
	}
	if len(figures) != len(r.Intervals) || len(labels) != len(figures) || figures[0].Name != "rouge1" || labels["length.2.rouge1"] != "length 2 (≥4): ROUGE-1" {
		t.Errorf("figures %+v for intervals %v", figures, r.Intervals)
	}
	for _, figure := range Figures(r, scripted(1, control.Bins{9}, obedient)) {
		if figure.Name == "length.2.bin_percent" && (figure.Part != "length 2" || figure.Signature != r.Signatures.Length) {
			t.Errorf("between different bins: %+v", figure)
		}
	}
}

func TestAKeptReportLoadsAsItWas(t *testing.T) {
	store, r := sessions.Store{Home: t.TempDir()}, scripted(2, control.Bins{3}, obedient)
	r.Model.Name = "../北京 \x1b" + strings.Repeat("long", 40)
	check(t, Compare(&r, scripted(2, control.Bins{3}, threeWords)))
	for range 2 {
		var err error
		r.Kept, err = Keep(store, r)
		check(t, err)
	}
	kept, err := List(store)
	if entries, _ := os.ReadDir(filepath.Dir(r.Kept)); err != nil || len(kept) != 1 || len(entries) != 1 || kept[0].Report.Kept != r.Kept {
		t.Fatalf("kept %+v (%v) among %v", kept, err, entries)
	}
	if loaded, err := Load(store, kept[0].Name); err != nil || !reflect.DeepEqual(loaded, r) {
		t.Errorf("loaded (%v)\n%+v, want\n%+v", err, loaded, r)
	}
}

func TestDamagedEvaluationsSayWhatIsWrong(t *testing.T) {
	store := sessions.Store{Home: t.TempDir()}
	for _, c := range []struct{ file, content, why string }{
		{"outputs.jsonl", "{}\n{", "outputs.jsonl, line 2"},
		{"outputs.jsonl", "{}\n", "has 1 outputs"},
		{"report.json", `{"documents": "many", "format": 2}`, "format 2"},
		{"report.json", "{", "report.json"},
	} {
		dir, err := Keep(store, scripted(1, control.Bins{3}, obedient))
		check(t, err)
		check(t, os.WriteFile(filepath.Join(dir, c.file), []byte(c.content), 0o600))
		if _, err := Load(store, filepath.Base(dir)); !strings.Contains(fmt.Sprint(err), c.why) {
			t.Errorf("error %v, want %q", err, c.why)
		}
	}
	if kept, err := List(store); err != nil || len(kept) != 1 || kept[0].Err == nil {
		t.Errorf("listed %+v (%v)", kept, err)
	}
	if _, err := Load(store, ".."); !strings.Contains(fmt.Sprint(err), "no evaluation") {
		t.Errorf("error %v", err)
	}
}

// The fixture was kept by the first version of the format, and must never be written again.
func TestFormat1StillOpens(t *testing.T) {
	store := sessions.Store{Home: "testdata/format-1"}
	kept, err := List(store)
	if err != nil || len(kept) != 1 {
		t.Fatalf("listed %+v (%v)", kept, err)
	}
	r, err := Load(store, kept[0].Name)
	check(t, err)
	if *r.BinPercent != 100 || r.Length.Bins[0].Reached[0] != 1 || r.Outputs[0].Summary != "The mill is new." || r.Against[0].PValues["rouge1"] != 1 {
		t.Errorf("loaded %+v", r)
	}
	fresh := Report{Model: r.Model, Outputs: r.Outputs}
	if SumUp(&fresh); !reflect.DeepEqual(fresh.Intervals, r.Intervals) {
		t.Errorf("its outputs give %v, and its report has %v", fresh.Intervals, r.Intervals)
	}
}
