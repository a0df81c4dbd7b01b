package export

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/internal/expect"
	"reins/metrics"
	"reins/sessions"
)

// csvRows reads each row by its column's names.
func csvRows(t *testing.T, text string) (rows []map[string]string) {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	expect.NoError(t, err)
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, key := range lines[0] {
			row[key] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func chartNamed(t *testing.T, r Results, name string) Chart {
	t.Helper()
	r, err := r.Only(name)
	expect.NoError(t, err)
	return r.Charts[0]
}

func TestEveryKindIsWrittenInEveryFormat(t *testing.T) {
	for kind, r := range map[string]Results{"runs": twoRuns(t), "evaluation": anEvaluation(), "comparison": aComparison("Ferries sail.")} {
		known := map[string]string{"runs": "slow", "evaluation": "900", "comparison": "Ferries sail"}[kind]
		for _, f := range formats {
			expect.Contains(t, rendered(t, r, f.name), known)
		}
		folder := t.TempDir()
		expect.NoError(t, Destination{Path: folder, Format: TensorBoard}.Save(r))
		if files, _ := filepath.Glob(filepath.Join(folder, "*", "*tfevents*")); len(files) != 2 {
			t.Errorf("%s: %q", kind, files)
		}
	}
}

func TestAResumedRunHasEachUpdateOnce(t *testing.T) {
	r := twoRuns(t)
	var updates []map[string]string
	for _, row := range csvRows(t, rendered(t, r, CSV)) {
		if row["run"] == "quick" && row["kind"] == "update" {
			if updates = append(updates, row); row["step"] != strconv.Itoa(len(updates)) {
				t.Fatalf("update %d is %v", len(updates), row)
			}
		}
	}
	if len(updates) != 300 || updates[0]["reward"] != "" || updates[0]["threshold_length"] != "0.01" || updates[100]["threshold_length"] != "0.05" ||
		updates[219]["loss"] != "" || updates[219]["skipped"] != "true" {
		t.Errorf("%d updates: %v, %v, %v", len(updates), updates[0], updates[100], updates[219])
	}

	cost := chartNamed(t, r, "cost_length")
	for _, series := range cost.Series {
		if !slices.IsSortedFunc(series.Points, func(a, b Point) int { return int(a.X - b.X) }) || series.Points[0].X < 100 {
			t.Errorf("%s of %s doubles back, or starts before CMDP", series.Meaning, series.Subject)
		}
	}
	limit := cost.Series[len(cost.Series)-1]
	if want := []Point{{X: 100, Y: 0.01}, {X: 100, Y: 0.05}, {X: 300, Y: 0.05}}; limit.Subject != "slow" || !slices.Equal(limit.Points, want) {
		t.Errorf("the threshold is %+v", limit)
	}
	if !slices.Equal(cost.Marks, []Mark{{200, "resumed"}}) {
		t.Errorf("marks: %v", cost.Marks)
	}
	expect.Contains(t, rendered(t, r, SVG, "cmdp_loss"), "not finite")
}

func TestADamagedRunIsExportedWithAWarning(t *testing.T) {
	store := sessions.Store{Home: t.TempDir()}
	events := filepath.Join(recordRun(t, store, "torn", 60).Dir, "events.jsonl")
	lines, err := os.ReadFile(events)
	expect.NoError(t, err)
	expect.NoError(t, os.WriteFile(events, slices.Concat([]byte("{\n"), lines, []byte(`{"kind":"upd`)), 0o666))
	r, err := Runs(store, "torn")
	expect.NoError(t, err)
	expect.Contains(t, rendered(t, r, HTML), "part of torn could not be read", "events.jsonl:1", "Validations")

	expect.NoError(t, os.Remove(events))
	if _, err := Runs(store, "torn"); err == nil || err.Error() != "torn has recorded nothing yet" {
		t.Error(err)
	}
}

func TestAnEvaluationKeepsItsIntervalsAndTests(t *testing.T) {
	r := anEvaluation()
	want := scored("", 20).Intervals["rouge1"]
	rival := csvRows(t, rendered(t, r, CSV, "main"))[1]
	if rival["system"] != "base (length forced)" || rival["rouge1"] != "24.5" || rival["rouge1_low"] != exact(want.Low) ||
		rival["rouge1_high"] != exact(want.High) || rival["rouge1_p"] != "0.03" || rival["bertscore"] != "-5" {
		t.Errorf("%v", rival)
	}
	expect.Contains(t, rendered(t, r, LaTeX, "main"), `base (length forced) & 24.50\rlap{$^{*}$} & $-$5.00 & 100.00 & 36.0 \\`, "difference from demo@900", "% rouge|stem:porter")
	expect.Contains(t, rendered(t, r, Markdown), `24.50\* [`, "| 2 (34–38) |")
	expect.Contains(t, rendered(t, r, JSONLines), `"figure":"length.2.rouge1","label":"length 2 (34–38): ROUGE-1","mean":34.5,`)
	if outputs := csvRows(t, rendered(t, r, CSV, "outputs")); len(outputs) != 36 || outputs[0]["summary"] != "Crews agreed.\nFerries sail." || outputs[0]["rouge1"] != "31" {
		t.Errorf("%d outputs, from %v", len(outputs), outputs[0])
	}
	if points := chartNamed(t, r, "length_rouge1").Series[1].Points; len(points) != 3 || points[2].X != 3 || points[2].Y != 25.5 || points[2].High <= points[2].Low {
		t.Errorf("%v", points)
	}
	if page := rendered(t, r, HTML); strings.Contains(page, "/home/me") {
		t.Error("the page names a home folder")
	}
}

func TestAComparisonSetsWhatWasWrittenAgainstWhatWasAsked(t *testing.T) {
	r := aComparison("Crews agreed.\nFerries sail.")
	series := chartNamed(t, r, "words_by_bin").Series
	if !slices.Equal(series[1].Points, []Point{{X: 1, Y: 29}, {X: 4, Y: 44}, {X: 10, Y: 74}}) ||
		series[0].Points[1] != (Point{4, 42.5, 42.5, 46.5}) || !math.IsInf(series[0].Points[2].High, 1) {
		t.Errorf("%+v", series)
	}
	expect.Contains(t, rendered(t, r, Markdown), "bin 4 (43–46)", "| Crews agreed.<br>Ferries sail. |", "100.0 |", "## Source")
	expect.Contains(t, rendered(t, r, LaTeX), `Crews agreed.\newline Ferries sail.`)
}

func TestManyDocumentsAreSummedUpAndRunOverPages(t *testing.T) {
	var summaries []Summary
	for i := range 60 {
		summaries = append(summaries, Summary{
			Document: &corpus.Document{ID: "same"}, Model: control.Model{Name: "demo"},
			Output: control.Output{Request: control.Request{Entities: []string{"Oban"}}, Summary: "Oban.", Words: i, Met: i%4 > 0},
		})
	}
	r := Comparison(summaries)
	if row := csvRows(t, rendered(t, r, CSV, "compliance"))[0]; row["summaries"] != "60" || row["met_percent"] != "75" || row["words"] != "29.5" {
		t.Errorf("%v", row)
	}
	expect.Contains(t, rendered(t, r, LaTeX), `\begin{table}`, `\begin{longtable}`)
	if points := chartNamed(t, r, "words").Series[0].Points; points[59] != (Point{X: 60, Y: 59}) {
		t.Errorf("%v", points)
	}
}

func TestNumbersThatAreNotFinite(t *testing.T) {
	r := Results{Tables: []Table{Of(Table{Name: "t"}, []float64{math.NaN(), math.Inf(-1), -1e-9}, Field[float64]{"x", "x", func(x float64) Cell {
		return Estimate(metrics.Estimate{Mean: x, Low: x, High: x}, 2)
	}})}}
	expect.Contains(t, rendered(t, r, CSV), "NaN,NaN,NaN,\"t\"\nNaN,NaN,NaN,\"t\"\n-1e-09,")
	expect.Contains(t, rendered(t, r, JSONLines), `"x":null,"x_low":null`)
	expect.Contains(t, rendered(t, r, LaTeX), "NaN", `$-$$\infty$`, "\n0.00 ")
}

func TestWhatAFormatCannotHoldIsRefused(t *testing.T) {
	for _, c := range []struct{ format, only, want string }{
		{SVG, "main", "no chart to draw"},
		{LaTeX, "rouge1", "no table to write"},
		{CSV, "rouge1", "no table to write"},
		{CSV, "main outputs", "holds one table"},
		{HTML, "mian", "the tables are main, length, all, systems, figures, outputs, and the charts length_bin_percent, "},
	} {
		r, err := anEvaluation().Only(strings.Fields(c.only)...)
		if err == nil {
			_, err = Render(r, c.format)
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
