package contest

import (
	"os"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/report"
	"reins/sessions"
)

func sitting(seed int64, kept string, scores ...float64) Sitting {
	r := report.Report{Kept: "/home/evaluations/" + kept, Documents: len(scores)}
	for i, score := range scores {
		r.Outputs = append(r.Outputs, report.ScoredOutput{Document: i, Scores: report.Scores{Rouge1: &score}})
	}
	return Sitting{Seed: &seed, Reports: []report.Report{r}}
}

func TestSeedsAreAveragedBeforeDocumentsAreResampled(t *testing.T) {
	wanted := WantedTable{Kind: "length", Systems: []string{"a", "b"}, Baseline: "a", Measures: []string{"rouge1"}}
	sittings := map[string][]Sitting{
		"a": {sitting(1, "a1", 10, 10, 10)},
		"b": {sitting(1, "b1", 20, 30, 10), sitting(2, "b2", 40, 30, 50)},
	}
	sittings["b"][0].Reports[0].Decoding.Strict = true
	table, _, err := wanted.Tabulate(control.PaperBins(), sittings)
	if err != nil {
		t.Fatal(err)
	}
	cell := table.Rows[1].Cells[0]
	least, greatest := cell.Spread()
	if cell.Mean != 30 || cell.Low != 30 || cell.High != 30 || least != 20 || greatest != 40 || cell.Sources[1].Evaluation != "b2" {
		t.Errorf("got %+v", cell)
	}
	// Three documents can be swapped in eight ways, of which two are as far apart. Six would give 1 in 32.
	if p := *cell.P; p < 0.24 || p > 0.26 || table.Rows[0].Cells[0].P != nil {
		t.Errorf("p is %v, want a quarter, and none for the baseline", p)
	}
	if label := table.Rows[1].Label(); label != "b (length forced)" {
		t.Errorf("the row is labelled %q", label)
	}
	sittings["b"][1].Reports[0].Signatures.Data = "other"
	if _, _, err := wanted.Tabulate(control.PaperBins(), sittings); err == nil {
		t.Error("systems were compared on different documents")
	}
}

func TestSystemsShareTheWarningOfIgnoredLetters(t *testing.T) {
	wanted := WantedTable{Kind: "length", Systems: []string{"a", "b"}, Baseline: "a", Measures: []string{"rouge1"}}
	a, b := sitting(1, "a", 10), sitting(1, "b", 20)
	a.Reports[0].Warnings = []string{report.IgnoredLetters + " in 3 of a's"}
	b.Reports[0].Warnings = []string{report.IgnoredLetters + " in 4 of b's", "b's own"}
	_, warnings, err := wanted.Tabulate(control.PaperBins(), map[string][]Sitting{"a": {a}, "b": {b}})
	if err != nil || len(warnings) != 3 || warnings[0] != warnings[1] || warnings[2] != "b's own" {
		t.Errorf("got %q (%v)", warnings, err)
	}
}

func TestFixedBinsAreCutAsInThePaper(t *testing.T) {
	tests := parsed(t, strings.Replace(sound, `"length"`, `"fixed-bins"`, 1)).Tables[0].Tests(control.PaperBins())
	for i, want := range [][2]int{{1, 33}, {4, 46}, {7, 59}, {10, 100}} {
		if got := [2]int{tests[i].Bin, tests[i].Words}; got != want {
			t.Errorf("got bin and words %v, want %v", got, want)
		}
	}
}

func TestARecordOfFormat1Opens(t *testing.T) {
	record, err := Load(sessions.Contest{Dir: "testdata/format1"})
	if err != nil || !record.Done || len(record.Entrants) != 3 {
		t.Fatalf("got %+v (%v)", record, err)
	}
	cell, _ := record.Tables[0].Rows[1].Cell("rouge1")
	if cell.Mean != 31 || cell.High != 33 || *cell.P != 0.01 || *cell.Sources[1].Seed != 2 || record.Evaluations["c3"] != cell.Sources[1].Evaluation {
		t.Errorf("got %+v", cell)
	}
	folder := sessions.Contest{Dir: t.TempDir()}
	for text, want := range map[string]string{`{"format": 2, "tables": 5}`: "use a newer reins", `{"format": 1, "ta`: "is damaged", `{}`: "is damaged"} {
		if err := os.WriteFile(folder.RecordPath(), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(folder); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
