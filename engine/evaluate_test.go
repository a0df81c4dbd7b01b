package engine

import (
	"math"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/corpus"
)

// reportOn evaluates summaries without a model: write gives one for a document and a bin.
func reportOn(documents int, bins control.Bins, write func(document, bin int) string) Report {
	x := &exam{Evaluation: Evaluation{AllBins: true}}
	model := control.Model{Name: "scripted", Controls: []string{control.Length}, Bins: bins}
	outputs := make([][]control.Output, documents)
	for i := range outputs {
		document := corpus.Document{ID: "same", Summaries: []string{"Dogs bark. Cats sleep."}}
		x.documents = append(x.documents, document)
		for _, request := range x.requests(model, document) {
			outputs[i] = append(outputs[i], control.Judge(control.Episode{Bins: bins, Request: request, Summary: write(i, request.Length)}))
		}
	}
	report := x.newReport(model, outputs)
	report.addRouge(false)
	report.addFigures()
	return report
}

func wordsOfLength(n int) string { return strings.Repeat("word ", n) }

func TestEvaluationSplitsSentencesAndKeepsEmptyOutputsInTheMean(t *testing.T) {
	report := reportOn(2, control.Bins{}, func(document, _ int) string { return []string{"Cats sleep. Dogs bark.", ""}[document] })
	if *report.RougeLsum != 50 || *report.RougeL != 25 || *report.BinPercent != 50 || report.Counts.Empty != 1 {
		t.Errorf("ROUGE-Lsum %v, ROUGE-L %v, bin %% %v, %+v", *report.RougeLsum, *report.RougeL, *report.BinPercent, report.Counts)
	}
}

func TestEvaluationResamplesDocumentsNotOutputs(t *testing.T) {
	// Every document meets one of its two requests, so documents do not vary at all.
	report := reportOn(20, control.Bins{3}, func(int, int) string { return wordsOfLength(3) })
	if interval := report.Intervals["bin_percent"]; interval.Low != 50 || interval.High != 50 {
		t.Errorf("interval %+v, want exactly 50", interval)
	}
	if len(report.Bins) != 2 || report.Bins[0] != (BinReport{1, 20, 100}) || report.Bins[1] != (BinReport{2, 20, 0}) {
		t.Errorf("bins %+v", report.Bins)
	}
}

func TestEvaluationPairsTwoModelsByDocument(t *testing.T) {
	obedient := func(_, bin int) string { return wordsOfLength(2 + bin) }
	report := reportOn(4, control.Bins{3}, obedient)
	if err := report.compareWith(reportOn(4, control.Bins{3}, func(int, int) string { return wordsOfLength(3) })); err != nil {
		t.Fatal(err)
	}
	// Of the 16 ways to swap four documents, two leave the models as far apart.
	for name, want := range map[string]float64{"bin_percent": 2.0 / 16, "bins.2": 2.0 / 16, "bins.1": 1, "rouge1": 1} {
		if got := report.PValues[name]; math.Abs(got-want) > 0.005 {
			t.Errorf("p of %s is %v, want %v", name, got, want)
		}
	}

	if err := report.compareWith(reportOn(4, control.Bins{9}, obedient)); err != nil {
		t.Fatal(err)
	}
	if _, tested := report.PValues["bins.1"]; tested || len(report.Warnings) != 1 {
		t.Errorf("with other bins: p-values %v, warnings %q", report.PValues, report.Warnings)
	}
}
