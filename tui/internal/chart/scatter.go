package chart

import (
	"math"
	"slices"

	"charm.land/lipgloss/v2"

	"reins/tui/internal/draw"
)

// The marks of a scatter plot that its legend has to explain.
const (
	SharedMark   = "◉"
	IntervalMark = "┊"
)

// Dot is a named point of a scatter plot. Its name must be safe to show.
type Dot struct {
	Name, Mark string
	X, Y       float64
	// Low and High bound the interval of Y.
	Low, High float64
	Style     lipgloss.Style
	// Focused highlights its name, and draws that interval.
	Focused bool
}

// Scatter plots one measure against another. Where dots share a place, the first gives its style.
type Scatter struct {
	Title, Note, Legend string
	// XLabel is written in the bottom border.
	XLabel string
	Dots   []Dot
	// Empty says why there are no dots.
	Empty string
}

// Draw fills the area with the plot. Dots whose names find no room are lettered, and named in place of the legend.
func (s Scatter) Draw(a draw.Area) []string {
	inside := a.Inside()
	pane := draw.Pane{Title: s.Title, Note: s.Note}
	dots := slices.DeleteFunc(slices.Clone(s.Dots), func(d Dot) bool { return !finite(d.X) || !finite(d.Y) })
	if len(dots) == 0 {
		return a.Pane(pane, inside.Centre(draw.Paragraph(a.Muted, s.Empty, inside.Width)...)...)
	}
	down, across, longest := newScale(false, inside.Height-axisHeight), newScale(false, 0), 0
	for _, dot := range dots {
		// Every interval counts, so that the axis stays still as the focus moves.
		for _, y := range []float64{dot.Y, dot.Low, dot.High} {
			down.include(y)
		}
		across.include(dot.X)
		longest = max(longest, draw.Width(dot.Name))
	}
	if down.rows < 2 || inside.Width < roomyWidth {
		return a.Pane(pane, a.Muted.Render("too small to draw"))
	}
	down.open()
	labels := down.roundLabels()
	labelWidth := max(draw.Widest(labels), usualLabelWidth)
	width := inside.Width - labelWidth - 1
	// Good systems crowd at the right edge, where a margin gives their names a second side.
	across.rows = width - min(longest+2, width/4) - 1
	values := across.round(max(across.rows/10, 1))
	column := func(x float64) int { return 1 + int(math.Round(across.level(x))) }

	board := newBoard(a.Theme, width, down.rows)
	key := board.plot(dots, func(d Dot) spot { return spot{column(d.X), down.row(d.Y)} })
	for _, dot := range dots {
		if dot.Focused && finite(dot.Low) && finite(dot.High) {
			for row := down.row(dot.High); row <= down.row(dot.Low); row++ {
				board.fillIn(spot{column(dot.X), row}, dot.Style.Render(IntervalMark))
			}
		}
	}

	lines := make([]string, len(labels))
	for row, label := range labels {
		lines[row] = a.Muted.Render(draw.Right(label, labelWidth)) + a.Faint.Render(axisPiece(label)) + board.line(row)
	}
	var ticks []tick
	for _, value := range values {
		ticks = append(ticks, tick{column(value), roundLabel(value)})
	}
	if pane.Footer, pane.Corner = s.Legend, s.XLabel; len(key) > 0 {
		pane.Footer = a.Dotted(key...)
	}
	const ornaments = 8
	pane.Footer = draw.Cut(pane.Footer, a.Width-draw.Width(pane.Corner)-ornaments)
	return a.Pane(pane, append(lines, axis(a.Theme, labelWidth, width, ticks)...)...)
}
