package chart

import "math"

// Plot says where a chart's steps were drawn, so that the mouse can find them.
// The zero Plot is that of a chart with nothing in it.
type Plot struct {
	// Left is the first column of the plot within the chart's area.
	Left, Width int
	Steps       Range
	scale       scale
	series      []Series
}

func (p Plot) column(step int) int {
	span := max(p.Steps.Span(), 1)
	return ((step-p.Steps.First)*(p.Width-1) + span/2) / span
}

// stepsIn inverts column. With fewer steps than columns, some columns have none.
func (p Plot) stepsIn(column int) Range {
	span := max(p.Steps.Span(), 1)
	first := func(column int) int { return p.Steps.First + (max(column*span-span/2, 0)+p.Width-2)/(p.Width-1) }
	return Range{first(column), min(first(column+1)-1, p.Steps.Last)}
}

// StepAt returns the step under a column of the chart's area, or at the nearer edge.
func (p Plot) StepAt(x int) int {
	return p.Steps.clamp(p.Steps.First + int(math.Round(float64(x-p.Left)*p.StepsPerColumn())))
}

// StepsPerColumn is how far apart neighbouring columns are.
func (p Plot) StepsPerColumn() float64 { return float64(p.Steps.Span()) / float64(max(p.Width-1, 1)) }

// Pick returns the step meant by a click in the chart's area. Among the many
// steps of a column, that is the one of the validation or spike nearest to it.
func (p Plot) Pick(x, y int) int {
	step, column := p.StepAt(x), x-p.Left
	if column < 0 || column >= p.Width || len(p.series) == 0 {
		return step
	}
	series, steps := p.series[0], p.stepsIn(column)
	const border = 1
	away := func(value float64) int { return max(p.scale.row(value)+border-y, y-border-p.scale.row(value)) }
	if check, ok := series.Checks.Latest(steps.Last); ok && steps.Has(check.Step) && away(check.Value) == 0 {
		return check.Step
	}
	if points := series.Curve.Summary(steps); points.Count > 1 && min(away(points.High), away(points.Low)) < away(points.Mean) {
		step, _ = series.Curve.Extreme(steps, away(points.High) <= away(points.Low))
	}
	return step
}
