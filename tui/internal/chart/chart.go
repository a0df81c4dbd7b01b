// Package chart draws curves against training steps. asciigraph shapes each
// line; scaling and reduction are done here, so that any series can be drawn,
// no spike is averaged away, and a long one takes no longer than a short one.
package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"reins/tui/internal/draw"
)

// The marks that a legend has to explain.
const (
	RawMark       = '·'
	ThresholdMark = '┄'
	MarkRule      = '┊'
	CursorMark    = '▼'
)

// From roomyWidth up, labels take at least usualLabelWidth, so that the axes of stacked charts line up.
const (
	roomyWidth      = 32
	usualLabelWidth = 5
)

// Series is one line.
type Series struct {
	// Name is written beside the line's value where several share a chart.
	Name  string
	Curve *Curve
	// Checks are validation results, drawn as marks over the lines.
	Checks *Curve
	Style  lipgloss.Style
	Stroke Stroke
	// Gaps breaks the line at steps that have no point, instead of going straight across them.
	Gaps bool
	// Dotted draws the line in dots, for one of too many to give each a stroke.
	Dotted bool
}

// Mark is something that happened at a step, drawn as a rule with a sign on it.
type Mark struct {
	Step int
	Sign rune
}

// Chart is everything in one pane.
type Chart struct {
	Title  string
	Series []Series
	// Thresholds are in order, and each holds from its step until the next.
	Thresholds []Point
	// ThresholdLabel is written in the bottom border.
	ThresholdLabel string
	Marks          []Mark
	// Steps are those to show. If it is zero, the chart shows all that it has.
	Steps Range
	// Ticks, if any, are the steps to number on an axis, which XLabel then names. They need not be steps of training.
	Ticks  []int
	XLabel string
	// Cursor is the step whose values are written in place of the latest.
	Cursor *int
	// Smoothing is the number of steps over which the lines are averaged.
	Smoothing int
	Log       bool
	// FromZero keeps 0 on a linear axis.
	FromZero bool
	Focused  bool
	// Empty says why there is nothing to draw yet.
	Empty string
}

// Draw fills the area with the chart. Where several points fall in one column
// the line goes through their mean, and their least and greatest are marked.
func (c Chart) Draw(a draw.Area) ([]string, Plot) {
	inside := a.Inside()
	pane := draw.Pane{Title: c.Title, Focused: c.Focused}
	all, dropped := c.extent()
	if c.Steps == (Range{}) || c.Steps.Empty() {
		c.Steps = all
	}
	if len(c.Ticks) > 0 {
		inside, _ = inside.CutBottom(axisHeight)
	}
	scale := c.measure(inside.Height)
	if scale.empty() {
		why := c.Empty
		switch {
		case scale.floor:
			why = "nothing above 0 for the log scale"
		case !all.Empty():
			why = "nothing at these steps"
		case dropped > 0:
			why = "no value is finite"
		}
		return a.Pane(pane, inside.Centre(draw.Paragraph(a.Muted, why, inside.Width)...)...), Plot{}
	}
	scale.open()

	labels := scale.labels()
	labelWidth := draw.Widest(labels)
	if inside.Width >= roomyWidth {
		labelWidth = max(labelWidth, usualLabelWidth)
	}
	gutter := c.gutterWidth(inside)
	const borderAndAxis = 3
	plot := Plot{Left: labelWidth + borderAndAxis, Width: inside.Width - labelWidth - 1 - gutter, Steps: c.Steps, scale: scale, series: c.Series}
	if plot.Width < 2 || inside.Height < 2 {
		return a.Pane(pane, a.Muted.Render("too small to draw")), Plot{}
	}
	canvas := newCanvas(a.Theme, plot)
	canvas.paint(c)

	lines := c.gutter(&scale, gutter)
	for row, label := range labels {
		var line strings.Builder
		canvas.write(&line, draw.Right(label, labelWidth), canvas.muted)
		canvas.write(&line, axisPiece(label), canvas.faint)
		canvas.writeRow(&line, row)
		lines[row] = line.String() + lines[row]
	}
	if len(c.Ticks) > 0 {
		lines = append(lines, axis(a.Theme, labelWidth, plot.Width, plot.ticks(c.Ticks))...)
	}
	return a.Pane(c.border(a, dropped), lines...), plot
}

// extent spans the finite values, and counts the others.
func (c Chart) extent() (steps Range, dropped int) {
	steps = NoSteps
	for _, series := range c.Series {
		for _, curve := range []*Curve{series.Curve, series.Checks} {
			if curve != nil {
				steps, dropped = steps.Union(curve.Steps()), dropped+len(curve.dropped)
			}
		}
	}
	return steps, dropped
}

// measure fits the scale to what is in view.
func (c Chart) measure(rows int) scale {
	s := newScale(c.Log, rows)
	for _, series := range c.Series {
		points := series.Curve.Summary(c.Steps)
		s.includeAll(points)
		s.includeAll(series.Checks.Summary(c.Steps))
		if c.Smoothing > 1 && points.Count > 0 {
			// The first means reach back to values that are out of view.
			s.includeAll(series.Curve.Summary(Range{c.Steps.First - c.Smoothing + 1, c.Steps.First}))
		}
	}
	if s.empty() {
		return s
	}
	for i, threshold := range c.Thresholds {
		if threshold.Step <= c.Steps.Last && (i+1 == len(c.Thresholds) || c.Thresholds[i+1].Step > c.Steps.First) {
			s.include(threshold.Value)
		}
	}
	if c.FromZero && !c.Log {
		s.include(0)
	}
	return s
}

func (c Chart) thresholdAt(step int) (float64, bool) {
	for _, threshold := range slices.Backward(c.Thresholds) {
		if threshold.Step <= step {
			return threshold.Value, finite(threshold.Value)
		}
	}
	return 0, false
}

// border keeps the value and the word log in view, at the cost of the title and the steps.
func (c Chart) border(a draw.Area, dropped int) draw.Pane {
	const ornaments = 6
	pane, room := draw.Pane{Focused: c.Focused}, a.Width-ornaments
	titleRoom := room
	if c.Focused {
		titleRoom -= 2
	}
	if len(c.Series) == 1 {
		pane.Note = c.note(a.Theme, titleRoom-min(draw.Width(c.Title), room/2))
	}
	pane.Title = draw.Cut(c.Title, titleRoom-draw.Width(pane.Note))

	var footer []string
	if c.Log {
		footer = append(footer, a.Accent.Render("log"))
	}
	if dropped > 0 {
		footer = append(footer, a.Warn.Render(fmt.Sprintf("%d not finite", dropped)))
	} else if c.ThresholdLabel != "" {
		footer = append(footer, a.Muted.Render(string(ThresholdMark)+" "+c.ThresholdLabel))
	}
	pane.Footer = strings.Join(footer, " ")
	steps := fmt.Sprintf("%d–%d", c.Steps.First, c.Steps.Last)
	if a.Inside().Width >= roomyWidth {
		steps = draw.Fitting(room-draw.Width(pane.Footer), "steps "+steps, steps)
	}
	pane.Corner = cmp.Or(c.XLabel, a.Muted.Render(steps))
	return pane
}
