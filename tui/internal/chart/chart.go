// Package chart draws curves against training steps. asciigraph shapes each
// line; scaling and reduction are done here, so that any series can be drawn
// and no spike is averaged away.
package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"charm.land/lipgloss/v2"

	"reins/tui/internal/draw"
)

// The marks that a legend has to explain.
const (
	CheckMark     = "●"
	ExtremeMark   = "·"
	ThresholdMark = "┄"
	ResumeMark    = "┊"
)

// From roomyWidth up, labels take at least usualLabelWidth, so that the axes of stacked charts line up.
const (
	roomyWidth      = 32
	usualLabelWidth = 5
)

// Point is a value at a training step.
type Point struct {
	Step  int
	Value float64
}

// Series is one line, in order of step.
type Series struct {
	// Name is written at the end of the line where several share a chart.
	Name   string
	Points []Point
	Style  lipgloss.Style
	// Gaps breaks the line at steps that have no point, instead of going straight across them.
	Gaps bool
}

// Chart is everything in one pane.
type Chart struct {
	Title  string
	Series []Series
	// Checks are validation results, drawn as marks over the lines.
	Checks    []Point
	Threshold *float64
	// ThresholdLabel is written in the bottom border. It defaults to the threshold's value.
	ThresholdLabel string
	Resumes        []int
	// From and To widen the range of steps, so that neighbouring charts line up.
	// They are ignored while To is 0.
	From, To int
	// FromZero keeps 0 on the axis.
	FromZero bool
	// Empty says why there is nothing to draw yet.
	Empty string
}

// Draw fills the area with the chart. Where several points fall in one column
// the line goes through their mean, and their least and greatest are marked.
func (c Chart) Draw(a draw.Area) []string {
	pane := draw.Pane{Title: c.Title, Note: c.latest()}
	inside := a.Inside()
	bounds, dropped := c.measure()
	if bounds.empty() {
		why := c.Empty
		if dropped > 0 {
			why = "no value is finite"
		}
		return a.Pane(pane, inside.Centre(draw.Paragraph(a.Muted, why, inside.Width)...)...)
	}

	labels := bounds.labels(inside.Height)
	labelWidth := draw.Widest(labels)
	if inside.Width >= roomyWidth {
		labelWidth = max(labelWidth, usualLabelWidth)
	}
	plot := inside.Sized(inside.Width-labelWidth-1-c.nameWidth(inside), inside.Height)
	if plot.Width < 2 || plot.Height < 2 {
		return a.Pane(pane, a.Muted.Render("too small to draw"))
	}
	canvas := newCanvas(plot, bounds)
	canvas.paint(c)

	names := c.names(canvas)
	lines := make([]string, plot.Height)
	for row := range lines {
		axis := "│"
		if labels[row] != "" {
			axis = "┤"
		}
		lines[row] = a.Muted.Render(draw.Right(labels[row], labelWidth)) + a.Faint.Render(axis) + canvas.line(row) + names[row]
	}
	steps := fmt.Sprintf("%d–%d", bounds.first, bounds.last)
	if inside.Width >= roomyWidth {
		steps = "steps " + steps
	}
	pane.Corner = a.Muted.Render(steps)
	if dropped > 0 {
		pane.Footer = a.Warn.Render(fmt.Sprintf("%d not finite", dropped))
	} else if c.Threshold != nil {
		pane.Footer = a.Muted.Render(ThresholdMark + " " + cmp.Or(c.ThresholdLabel, fmt.Sprint(*c.Threshold)))
	}
	return a.Pane(pane, lines...)
}

// latest is the last value of a chart with one line.
func (c Chart) latest() string {
	if len(c.Series) != 1 || len(c.Series[0].Points) == 0 {
		return ""
	}
	series := c.Series[0]
	return series.Style.Render(draw.Figure(series.Points[len(series.Points)-1].Value))
}

// measure finds the bounds of the finite values, and counts the others.
func (c Chart) measure() (b bounds, dropped int) {
	b = bounds{first: math.MaxInt, last: math.MinInt, low: math.Inf(1), high: math.Inf(-1)}
	for _, series := range append(slices.Clone(c.Series), Series{Points: c.Checks}) {
		for _, point := range series.Points {
			if finite(point.Value) {
				b.first, b.last = min(b.first, point.Step), max(b.last, point.Step)
				b.include(point.Value)
			} else {
				dropped++
			}
		}
	}
	if b.empty() {
		return b, dropped
	}
	if c.To > 0 {
		b.first, b.last = min(b.first, c.From), max(b.last, c.To)
	}
	if c.Threshold != nil && finite(*c.Threshold) {
		b.include(*c.Threshold)
	}
	if c.FromZero {
		b.include(0)
	}
	b.open()
	return b, dropped
}

// nameWidth is the room kept right of the plot for the names of its lines.
func (c Chart) nameWidth(inside draw.Area) int {
	if len(c.Series) < 2 {
		return 0
	}
	width := 0
	for _, series := range c.Series {
		width = max(width, draw.Width(series.Name))
	}
	return min(width+1, inside.Width*2/5)
}

// names puts each line's name on the free row nearest to where it ends, so
// that lines can be told apart without colour.
func (c Chart) names(canvas *canvas) []string {
	names := make([]string, canvas.Height)
	if len(c.Series) < 2 {
		return names
	}
	ending := slices.DeleteFunc(slices.Clone(c.Series), func(s Series) bool {
		return len(s.Points) == 0 || !finite(s.last())
	})
	slices.SortStableFunc(ending, func(a, b Series) int { return cmp.Compare(b.last(), a.last()) })
	row := -1
	for i, series := range ending {
		row = max(row+1, min(canvas.row(series.last()), len(names)-len(ending)+i))
		if row < len(names) {
			names[row] = " " + series.Style.Render(series.Name)
		}
	}
	return names
}

func (s Series) last() float64 { return s.Points[len(s.Points)-1].Value }

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
