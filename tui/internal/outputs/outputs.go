// Package outputs browses an evaluation's outputs, worst first, each beside its
// references and what other systems wrote for the same request.
package outputs

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"reins/engine/report"
	"reins/tui/internal/widget"
)

// met stands for whether the request was met. It applies to every output, so that there is always an order.
const met = "met"

// scores are the measures that are shown with each output, and offered to sort by.
var scores = []string{"rouge1", "rouge2", "rougeLsum", "bertscore", "moverscore", "appear_percent", "qa_f1"}

// Browser lists one system's outputs, beside the chosen one in full. The zero Browser has none.
type Browser struct {
	systems []report.Report
	system  int
	// orders name the measures that the outputs can be sorted by, the one in use first.
	orders []string
	sorted []*report.ScoredOutput
	chosen int
	rows   widget.List
	scroll widget.Scroll
}

// New lists the outputs of one of the systems, sorted by a measure, or by the first score if they lack that one.
func New(systems []report.Report, system int, by string) Browser {
	b := Browser{systems: systems, system: system}
	for _, name := range scores {
		if b.has(name) {
			b.orders = append(b.orders, name)
		}
	}
	b.orders = slices.Insert(b.orders, min(1, len(b.orders)), met)
	if i := slices.Index(b.orders, by); i >= 0 {
		b.orders = slices.Concat(b.orders[i:], b.orders[:i])
	} else if b.has(by) {
		b.orders = slices.Insert(b.orders, 0, by)
	}
	b.sort()
	return b
}

func (b *Browser) has(measure string) bool {
	return slices.ContainsFunc(b.systems[b.system].Outputs, func(o report.ScoredOutput) bool { return o.Measure(measure) != nil })
}

// By names the measure that the outputs are sorted by.
func (b *Browser) By() string { return b.orders[0] }

// Resort turns to the next measure.
func (b *Browser) Resort() {
	b.orders = slices.Concat(b.orders[1:], b.orders[:1])
	b.sort()
}

func (b *Browser) sort() {
	all := b.systems[b.system].Outputs
	ranks := make(map[*report.ScoredOutput]float64, len(all))
	b.sorted = make([]*report.ScoredOutput, len(all))
	for i := range all {
		b.sorted[i], ranks[&all[i]] = &all[i], rank(&all[i], b.By())
	}
	slices.SortStableFunc(b.sorted, func(x, y *report.ScoredOutput) int { return cmp.Compare(ranks[x], ranks[y]) })
	b.Move(-len(all))
}

// rank is least for the worst, and greatest where the measure does not apply.
func rank(o *report.ScoredOutput, measure string) float64 {
	switch value := o.Measure(measure); {
	case measure == met && !o.Met:
		return 0
	case value == nil:
		return math.Inf(1)
	case measure == "overrun_percent" || measure == "unsupported_percent" || strings.HasPrefix(measure, "costs."):
		return -*value
	default:
		return *value
	}
}

// Move chooses a later output, or an earlier one.
func (b *Browser) Move(by int) {
	b.chosen = widget.Clamp(b.chosen+by, len(b.sorted))
	b.scroll.Reset()
}

// Jump goes to the first output for -1, and to the last for +1.
func (b *Browser) Jump(direction int) { b.Move(direction * len(b.sorted)) }

// Page scrolls the chosen output's text.
func (b *Browser) Page(pages int) { b.scroll.Page(pages) }

// Summary is the chosen output's text.
func (b *Browser) Summary() string {
	if len(b.sorted) == 0 {
		return ""
	}
	return b.sorted[b.chosen].Summary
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
