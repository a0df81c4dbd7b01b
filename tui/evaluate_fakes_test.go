package tui

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"reins/engine/control"
	"reins/engine/report"
)

// Evaluate scores formulas, and sums them up and keeps them as the engine does. A rival does worse.
func (e *fakeEngine) Evaluate(ctx context.Context, evaluation report.Evaluation) (report.Report, error) {
	e.evaluations = append(e.evaluations, evaluation)
	evaluation.Progress(control.Progress{Activity: "decoding", Done: 3, Total: 12})
	if err := cmp.Or(e.hold(ctx, e.halfway), e.err); err != nil {
		return report.Report{}, err
	}
	found := fakeReport(cmp.Or(evaluation.Model, evaluation.From), evaluation.Requests, stories[0].Summary, 0)
	for i, rival := range evaluation.Against {
		found.Against = append(found.Against, fakeRival(found, rival, stories[1].Summary, i+1))
	}
	var err error
	found.Kept, err = report.Keep(e.store, found)
	return found, err
}

// fakeRival has p-values for two figures, since the real test of every one takes seconds.
func fakeRival(first report.Report, name, summary string, handicap int) report.Report {
	rival := fakeReport(name, first.Requests, summary, handicap)
	rival.PValues = map[string]float64{"rouge1": 0.0004, "bertscore": 0.31}
	return rival
}

// fakeReport has six documents, of which the fourth is the worst.
func fakeReport(name, requests, summary string, handicap int) report.Report {
	r := report.Report{
		Model: control.Model{Name: name, Bins: control.PaperBins()}, Corpus: "harbour", Split: "test", Requests: cmp.Or(requests, report.Reference),
		Documents: 6, Warnings: []string{"left out 2 of 8 documents for having no reference"},
		Signatures: report.Signatures{Data: "data|corpus:harbour|split:test", Rouge: "rouge|tokens:ascii|stem:porter"},
	}
	for document := range r.Documents {
		for i, output := range fakeRequests(r.Requests, document) {
			output.Model, output.ID, output.Document = name, fmt.Sprintf("story-%d", document), document
			output.Summary, output.References = summary, []string{stories[2].Summary}
			fakeScores(&output, (document+i)%4 < handicap || document == 3)
			quality := float64((document+3)%6*3 + i%3 - 4*handicap)
			output.Rouge1, output.Rouge2, output.BERTScore = new(30+quality), new(12+quality/2), new(40-quality)
			r.Outputs = append(r.Outputs, output)
		}
	}
	report.SumUp(&r)
	return r
}

func fakeRequests(requests string, document int) (outputs []report.ScoredOutput) {
	ask := func(request control.Request, position int) {
		outputs = append(outputs, report.ScoredOutput{Output: control.Output{Request: request}, Position: position, Names: request.Entities})
	}
	switch requests {
	case report.All:
		for bin := range 10 {
			ask(control.Request{Length: bin + 1}, 0)
		}
		for bin := range control.AbstractivenessBins {
			ask(control.Request{Abstractiveness: bin + 1}, 0)
		}
	case report.Positions:
		for _, position := range report.FirstSentences() {
			ask(control.Request{Entities: []string{"Ferry", "Port Ellen"}}, position)
		}
	default:
		ask(control.Request{Length: 1 + document%3, Abstractiveness: 2, Entities: []string{"Ferry", "Port Ellen"}}, 0)
	}
	return outputs
}

// fakeScores has an output meet each part of its request, or miss each.
func fakeScores(o *report.ScoredOutput, misses bool) {
	o.Met, o.Bin, o.Abstractiveness = !misses, max(o.Request.Length, 1), max(o.Request.Abstractiveness, 1)
	if misses {
		o.Bin, o.Abstractiveness, o.Unsupported = o.Bin%10+1, o.Abstractiveness%3+1, []string{"Oban"}
	}
	o.Words = max(control.PaperBins().Window(control.Request{Length: o.Bin}).Min, len(strings.Fields(o.Summary)))
	o.Miss, o.Density = control.PaperBins().Window(o.Request).Miss(o.Words), 6/float64(o.Abstractiveness*o.Abstractiveness)
	o.Costs = map[string]float64{"trigram": 0}
	if len(o.Names) > 0 {
		o.AppearPercent, o.QAF1 = new(100.0), new(70-5*float64(o.Position))
		if misses {
			o.Missing, o.AppearPercent = o.Names[1:], new(50.0)
		}
	}
}
