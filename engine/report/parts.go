package report

import (
	"fmt"
	"maps"
	"slices"

	"reins/engine/control"
)

// binned is a control that is asked for by bin.
type binned struct {
	name           string
	count          func(control.Bins) int
	describe       func(bins control.Bins, bin int) string
	asked, reached func(*ScoredOutput) int
	report         func(*Report) **ControlReport
	signature      func(Signatures) string
}

var binnedControls = []binned{
	{
		name:      control.Length,
		count:     control.Bins.Count,
		describe:  func(bins control.Bins, bin int) string { return bins.Window(control.Request{Length: bin}).String() },
		asked:     func(o *ScoredOutput) int { return o.Request.Length },
		reached:   func(o *ScoredOutput) int { return o.Bin },
		report:    func(r *Report) **ControlReport { return &r.Length },
		signature: func(s Signatures) string { return s.Length },
	},
	{
		name:      control.Abstractiveness,
		count:     func(control.Bins) int { return control.AbstractivenessBins },
		describe:  func(_ control.Bins, bin int) string { return control.DensityRange(bin) },
		asked:     func(o *ScoredOutput) int { return o.Request.Abstractiveness },
		reached:   func(o *ScoredOutput) int { return o.Abstractiveness },
		report:    func(r *Report) **ControlReport { return &r.Abstractiveness },
		signature: func(s Signatures) string { return s.Abstractiveness },
	},
}

// FirstSentences lists the values of Position in a test of positions.
func FirstSentences() []int { return []int{1, 3, 5, 7} }

// part is some of a report's outputs, with the measures that sum them up.
type part struct {
	// prefix starts the names of its figures, and label their labels.
	prefix, label string
	has           func(*ScoredOutput) bool
	measures      []measure
	// control is set for the requests in a binned control, and bin for those of one bin.
	control string
	bin     int
}

// parts lists every part that the reports could have figures for, in the order of display.
func parts(reports ...Report) []part {
	costs := map[string]float64{}
	for _, r := range reports {
		maps.Copy(costs, r.Costs)
	}
	all := []part{whole(costs)}
	for _, b := range binnedControls {
		all = append(all, b.whole())
		most := 0
		for _, r := range reports {
			most = max(most, b.count(r.Model.Bins))
		}
		for bin := 1; bin <= most; bin++ {
			all = append(all, b.part(bin))
		}
	}
	for _, position := range FirstSentences() {
		all = append(all, atPosition(position))
	}
	return all
}

// whole is every output, under every measure and the costs named.
func whole(costs map[string]float64) part {
	all := part{has: func(*ScoredOutput) bool { return true }, measures: slices.Clone(measures)}
	for _, name := range slices.Sorted(maps.Keys(costs)) {
		all.measures = append(all.measures, cost(name))
	}
	return all
}

func (b binned) whole() part {
	return part{
		prefix: b.name + ".", label: b.name, control: b.name, measures: []measure{binPercent(b.name)},
		has: func(o *ScoredOutput) bool { return o.Request.Asks(b.name) },
	}
}

func (b binned) part(bin int) part {
	return part{
		prefix: fmt.Sprintf("%s.%d.", b.name, bin), label: fmt.Sprintf("%s %d", b.name, bin), control: b.name, bin: bin,
		measures: append([]measure{binPercent(b.name)}, measuresNamed(binMeasures)...),
		has:      func(o *ScoredOutput) bool { return b.asked(o) == bin },
	}
}

func atPosition(position int) part {
	return part{
		prefix: fmt.Sprintf("positions.%d.", position), label: fmt.Sprintf("sentences %d–%d", position, position+1),
		measures: measuresNamed(positionMeasures),
		has:      func(o *ScoredOutput) bool { return o.Position == position },
	}
}
