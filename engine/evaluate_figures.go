package engine

import (
	"fmt"
	"slices"
	"strings"

	"reins/metrics"
)

// randomizationTrials allows p-values as small as those that the papers report.
const randomizationTrials = 100_000

const binFigurePrefix = "bins."

// figure holds one value for each document that a figure applies to. A
// document's outputs are not independent, so statistics resample these.
type figure struct {
	documents []int
	values    []float64
}

// addFigures sums up the outputs.
func (r *Report) addFigures() {
	r.figures, r.Intervals = map[string]figure{}, map[string]metrics.Estimate{}
	r.Rouge1 = r.addFigure("rouge1", func(o ScoredOutput) *float64 { return o.Rouge1 })
	r.Rouge2 = r.addFigure("rouge2", func(o ScoredOutput) *float64 { return o.Rouge2 })
	r.RougeL = r.addFigure("rougeL", func(o ScoredOutput) *float64 { return o.RougeL })
	r.RougeLsum = r.addFigure("rougeLsum", func(o ScoredOutput) *float64 { return o.RougeLsum })
	r.BERTScore = r.addFigure("bertscore", func(o ScoredOutput) *float64 { return o.BERTScore })
	r.Words = *r.addFigure("words", func(o ScoredOutput) *float64 { return new(float64(o.Words)) })
	r.BinPercent = r.addFigure("bin_percent", percentMet)

	r.Costs = map[string]float64{}
	for name := range r.Outputs[0].Costs {
		r.Costs[name] = *r.addFigure("costs."+name, func(o ScoredOutput) *float64 { return new(o.Costs[name]) })
	}
	for bin := 1; bin <= r.Model.Bins.Count(); bin++ {
		asked := 0
		percent := r.addFigure(fmt.Sprint(binFigurePrefix, bin), func(o ScoredOutput) *float64 {
			if o.Request.Length != bin {
				return nil
			}
			asked++
			return percentMet(o)
		})
		if percent != nil {
			r.Bins = append(r.Bins, BinReport{Bin: bin, Outputs: asked, Percent: *percent})
		}
	}
}

func percentMet(o ScoredOutput) *float64 {
	switch {
	case !o.Request.AsksLength():
		return nil
	case o.Met:
		return new(100.0)
	}
	return new(0.0)
}

// addFigure records the figure that measure gives for an output, or nil where
// it does not apply, and returns its mean, or nil if it applies to none.
func (r *Report) addFigure(name string, measure func(ScoredOutput) *float64) *float64 {
	sums, counts := make([]float64, r.Documents), make([]float64, r.Documents)
	for _, output := range r.Outputs {
		if value := measure(output); value != nil {
			sums[output.document] += *value
			counts[output.document]++
		}
	}
	var f figure
	for document, count := range counts {
		if count > 0 {
			f.documents, f.values = append(f.documents, document), append(f.values, sums[document]/count)
		}
	}
	if len(f.values) == 0 {
		return nil
	}
	r.figures[name], r.Intervals[name] = f, metrics.Bootstrap(f.values, r.Seed)
	return new(r.Intervals[name].Mean)
}

// compareWith tests every figure that both reports have for the same documents.
func (r *Report) compareWith(rival Report) error {
	r.Against, r.PValues = &rival, map[string]float64{}
	sameBins := slices.Equal(r.Model.Bins, rival.Model.Bins)
	if !sameBins && r.BinPercent != nil && rival.BinPercent != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf(
			"%s and %s have different length bins, so they were not given the same requests", r.Model.Name, rival.Model.Name))
	}
	for name, ours := range r.figures {
		theirs := rival.figures[name]
		if !slices.Equal(ours.documents, theirs.documents) || !sameBins && strings.HasPrefix(name, binFigurePrefix) {
			continue
		}
		p, err := metrics.Randomization(ours.values, theirs.values, randomizationTrials, r.Seed)
		if err != nil {
			return fmt.Errorf("comparing %s: %w", name, err)
		}
		r.PValues[name] = p
	}
	return nil
}
