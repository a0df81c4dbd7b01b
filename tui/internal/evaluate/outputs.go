package evaluate

import (
	"cmp"
	"math"
	"slices"

	"reins/engine/report"
	"reins/tui/internal/widget"
)

// measure is a score of one output, by which less is worse.
type measure struct {
	name string
	// of is nil where the measure does not apply.
	of func(*report.ScoredOutput) *float64
}

var (
	scores = []measure{
		{"ROUGE-1", func(o *report.ScoredOutput) *float64 { return o.Rouge1 }},
		{"ROUGE-2", func(o *report.ScoredOutput) *float64 { return o.Rouge2 }},
		{"ROUGE-Lsum", func(o *report.ScoredOutput) *float64 { return o.RougeLsum }},
		{"BERTScore", func(o *report.ScoredOutput) *float64 { return o.BERTScore }},
		{"MoverScore", func(o *report.ScoredOutput) *float64 { return o.MoverScore }},
		{"appear %", func(o *report.ScoredOutput) *float64 { return o.AppearPercent }},
		{"QA-F1", func(o *report.ScoredOutput) *float64 { return o.QAF1 }},
	}
	// met applies to every output, so that there is always an order.
	met = measure{"request met", func(o *report.ScoredOutput) *float64 {
		if o.Met {
			return new(100.0)
		}
		return new(0.0)
	}}
)

// browser lists one system's outputs, worst first, beside the chosen one in full.
type browser struct {
	systems []report.Report
	system  int
	// order counts through the measures that the outputs have, and by is the one that it has come to.
	order  int
	by     measure
	sorted []*report.ScoredOutput
	chosen int
	rows   widget.List
}

func newBrowser(systems []report.Report, system, order int) browser {
	b := browser{systems: systems, system: system, order: order}
	for i := range systems[system].Outputs {
		b.sorted = append(b.sorted, &systems[system].Outputs[i])
	}
	had := slices.DeleteFunc(slices.Clone(scores), func(m measure) bool {
		return !slices.ContainsFunc(b.sorted, func(o *report.ScoredOutput) bool { return m.of(o) != nil })
	})
	orders := slices.Insert(had, min(1, len(had)), met)
	b.by = orders[order%len(orders)]
	rank := func(o *report.ScoredOutput) float64 { return *cmp.Or(b.by.of(o), new(math.Inf(1))) }
	slices.SortStableFunc(b.sorted, func(x, y *report.ScoredOutput) int { return cmp.Compare(rank(x), rank(y)) })
	return b
}

// counterpart finds what another system wrote for the same document and request,
// or its only summary of that document if it was asked something else.
func counterpart(other report.Report, output *report.ScoredOutput) *report.ScoredOutput {
	var near []*report.ScoredOutput
	for i := range other.Outputs {
		candidate := &other.Outputs[i]
		if candidate.Document != output.Document || candidate.Position != output.Position {
			continue
		}
		if candidate.Request.Equal(output.Request) {
			return candidate
		}
		near = append(near, candidate)
	}
	if len(near) == 1 {
		return near[0]
	}
	return nil
}
