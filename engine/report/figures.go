package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"reins/engine/control"
)

// Significance is the p-value below which a difference is starred.
const Significance = 0.05

// Figure describes a line of a report.
type Figure struct {
	// Name is its key in Intervals and PValues: "rouge1", "costs.trigram",
	// "length.bin_percent", "abstractiveness.3.rouge1" or "positions.5.qa_f1".
	Name string
	// Part says which outputs it covers, such as "length 3 (39–42)", and is "" for all of them.
	Part string
	// Measure says what is measured, such as "ROUGE-1".
	Measure  string
	Decimals int
	// Detail marks what a bin has beside its bin %, which a short display can leave out.
	Detail bool
	// Signature is that of the first report with this figure.
	Signature string
}

// Label is the figure's part and measure.
func (f Figure) Label() string {
	if f.Part == "" {
		return f.Measure
	}
	return f.Part + ": " + f.Measure
}

// Figures lists, in the order of display, the figures that any of the reports has.
func Figures(reports ...Report) (figures []Figure) {
	byPosition := slices.ContainsFunc(reports, func(r Report) bool { return len(r.Positions) > 0 })
	for _, p := range parts(reports...) {
		for i, m := range p.measures {
			name := p.prefix + m.name
			having := slices.DeleteFunc(slices.Clone(reports), func(r Report) bool { _, has := r.Intervals[name]; return !has })
			if len(having) == 0 {
				continue
			}
			figure := Figure{
				Name: name, Part: p.describe(having), Measure: m.label, Decimals: m.decimals,
				Detail: p.bin > 0 && i > 0, Signature: m.signature(having[0].Signatures),
			}
			if byPosition {
				figure.Measure = strings.Replace(figure.Measure, "QA-F1", "QA′-F1", 1)
			}
			figures = append(figures, figure)
		}
	}
	return figures
}

// describe adds a bin's range to its label, if that is the same in all the reports.
func (p part) describe(reports []Report) string {
	var ranges []string
	for _, b := range binnedControls {
		for _, r := range reports {
			if b.name == p.control && p.bin > 0 && p.bin <= b.count(r.Model.Bins) {
				ranges = append(ranges, b.describe(r.Model.Bins, p.bin))
			}
		}
	}
	if ranges = slices.Compact(ranges); len(ranges) != 1 {
		return p.label
	}
	return fmt.Sprintf("%s (%s)", p.label, ranges[0])
}

// DescribeDecoding says how a report's outputs were written, so that what was forced is not taken for the model's doing.
func DescribeDecoding(r Report) string {
	aids := DescribeAids(r.Decoding)
	if r.Cut {
		aids = strings.TrimPrefix(aids+", cut", ", ")
	}
	switch {
	case r.File != "":
		return strings.TrimSuffix("from a file, "+aids, ", ")
	case r.Cut && r.Decoding.Beam == 0:
		return aids
	case r.Model.Extracts:
		return "extracted"
	}
	return describeSearch(r.Decoding) + ", " + cmp.Or(aids, "free")
}

func describeSearch(decoding control.Decoding) string {
	if decoding.BestOf > 0 {
		return "sampled"
	}
	if decoding.Beam > 1 {
		return fmt.Sprintf("beam %d", decoding.Beam)
	}
	return "greedy"
}

// DescribeAids names what decoding forced, or is empty.
func DescribeAids(decoding control.Decoding) string {
	var aids []string
	if decoding.Strict {
		aids = append(aids, "length forced")
	}
	if decoding.BestOf > 0 {
		aids = append(aids, fmt.Sprintf("best of %d", decoding.BestOf))
	}
	if decoding.BlockTrigrams {
		aids = append(aids, "trigrams blocked")
	}
	return strings.Join(aids, ", ")
}
