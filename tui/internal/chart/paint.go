package chart

import (
	"math"
	"slices"
	"strings"

	"github.com/guptarohit/asciigraph"
)

// line is a series reduced to the plot's columns.
type line struct {
	Series
	columns []Summary
	// smoothed is nil without smoothing.
	smoothed []float64
	ink      ink
}

func (l line) piece(plain rune) rune {
	if l.Dotted {
		return RawMark
	}
	return l.Stroke.piece(plain)
}

// paint goes from the back to the front, so the first series covers the others.
func (c *canvas) paint(chart Chart) {
	bottom := c.scale.rows - 1
	marks := slices.DeleteFunc(slices.Clone(chart.Marks), func(m Mark) bool { return !c.Steps.Has(m.Step) })
	for _, mark := range marks {
		c.rule(c.column(mark.Step), 0, bottom, cell{MarkRule, c.muted})
	}
	c.paintThreshold(chart)

	lines := make([]line, len(chart.Series))
	for i, series := range chart.Series {
		lines[len(lines)-1-i] = c.reduce(series, chart.Smoothing)
	}
	for _, l := range lines {
		c.paintRaw(l)
	}
	pointed := chart.Cursor != nil && c.Steps.Has(*chart.Cursor)
	if pointed {
		c.rule(c.column(*chart.Cursor), 0, bottom, cell{'│', c.ink(c.theme.Strong)})
	}
	for _, l := range lines {
		c.paintSpikes(l)
		value := func(column int) float64 { return l.columns[column].Mean }
		if l.smoothed != nil {
			value = func(column int) float64 { return l.smoothed[column] }
		}
		c.trace(l, value, func(at *cell, piece rune) { *at = cell{l.piece(piece), l.ink} })
	}
	for _, l := range lines {
		c.paintChecks(l, len(lines) == 1)
	}
	flags := c.ink(c.theme.Warn)
	for _, mark := range marks {
		c.flag(mark.Step, cell{mark.Sign, flags})
	}
	if pointed {
		c.flag(*chart.Cursor, cell{CursorMark, c.ink(c.theme.Strong)})
	}
}

// flag puts a sign on the highest cell of a step's rule that no curve has taken.
func (c *canvas) flag(step int, sign cell) {
	for row := range c.scale.rows {
		if at := c.at(c.column(step), row); at.mark == MarkRule || at.mark == '│' && c.inks[at.ink] == c.inks[sign.ink] {
			*at = sign
			return
		}
	}
}

func (c *canvas) paintThreshold(chart Chart) {
	for column := range c.Width {
		if threshold, ok := chart.thresholdAt(c.stepsIn(column).Last); ok {
			if at := c.at(column, c.scale.row(threshold)); at.ink == 0 {
				*at = cell{ThresholdMark, c.muted}
			}
		}
	}
}

func (c *canvas) reduce(series Series, smoothing int) line {
	l := line{Series: series, columns: make([]Summary, c.Width), ink: c.ink(series.Style)}
	if smoothing > 1 {
		l.smoothed = make([]float64, c.Width)
	}
	for column := range l.columns {
		steps := c.stepsIn(column)
		if l.columns[column] = series.Curve.Summary(steps); l.smoothed != nil && l.columns[column].Count > 0 {
			l.smoothed[column] = series.Curve.smoothed(steps, smoothing)
		}
	}
	return l
}

// extremes yields the rows of a column's least and greatest values, where they stand apart from its mean.
func (c *canvas) extremes(l line, yield func(column, row, meanRow int)) {
	for column, points := range l.columns {
		if points.Count < 2 {
			continue
		}
		for _, value := range []float64{points.Low, points.High} {
			// Less than a row from the mean, only rounding would set it apart.
			if math.Abs(c.scale.level(value)-c.scale.level(points.Mean)) >= 1 {
				yield(column, c.scale.row(value), c.scale.row(points.Mean))
			}
		}
	}
}

// paintRaw dots what the line hides: each column's range, and under smoothing the line as it was.
func (c *canvas) paintRaw(l line) {
	dot := func(at *cell, _ rune) {
		if at.ink == 0 {
			*at = cell{RawMark, c.faint}
		}
	}
	c.extremes(l, func(column, row, _ int) { dot(c.at(column, row), 0) })
	if l.smoothed != nil {
		c.trace(l, func(column int) float64 { return l.columns[column].Mean }, dot)
	}
}

// paintSpikes joins a value that is far from the rest of its column to the line.
func (c *canvas) paintSpikes(l line) {
	c.extremes(l, func(column, row, meanRow int) {
		if top, bottom := min(row, meanRow), max(row, meanRow); bottom-top >= c.scale.rows*3/4 {
			c.rule(column, top, bottom, cell{l.Stroke.piece('│'), l.ink})
		}
	})
}

func (c *canvas) paintChecks(l line, alone bool) {
	if l.Checks.Len() == 0 {
		return
	}
	mark := cell{strokes[l.Stroke].check, l.ink}
	if alone {
		mark.ink = c.ink(c.theme.Strong)
	}
	for column := range c.Width {
		if checks := l.Checks.Summary(c.stepsIn(column)); checks.Count > 0 {
			*c.at(column, c.scale.row(checks.Low)), *c.at(column, c.scale.row(checks.High)) = mark, mark
		}
	}
}

// trace goes straight across the columns without a point. A series with gaps
// breaks instead at those that stand for any step.
func (c *canvas) trace(l line, value func(column int) float64, put func(*cell, rune)) {
	var levels []float64
	start, previous := 0, 0.0
	for column, points := range l.columns {
		if points.Count == 0 {
			if l.Gaps && !c.stepsIn(column).Empty() {
				c.shape(start, levels, put)
				levels = levels[:0]
			}
			continue
		}
		level := c.scale.level(value(column))
		if len(levels) == 0 {
			start = column
		}
		for last, next := start+len(levels)-1, start+len(levels); next < column; next++ {
			levels = append(levels, math.Round(previous+(level-previous)*float64(next-last)/float64(column-last)))
		}
		levels, previous = append(levels, math.Round(level)), level
	}
	c.shape(start, levels, put)
}

// shape draws an unbroken line through whole levels, one a column from start.
func (c *canvas) shape(start int, levels []float64, put func(*cell, rune)) {
	if len(levels) == 0 {
		return
	}
	low, high := slices.Min(levels), slices.Max(levels)
	top := c.scale.rows - 1 - int(high)
	if len(levels) == 1 {
		put(c.at(start, top), '•')
		return
	}
	// asciigraph draws the move from one value to the next in each column, so the first is doubled.
	plot := asciigraph.Plot(append([]float64{levels[0]}, levels...), asciigraph.Height(max(int(high-low), 1)))
	for row, text := range strings.Split(plot, "\n") {
		column := start
		for _, piece := range text[strings.IndexAny(text, "┤┼")+len("┤"):] {
			if piece != ' ' {
				put(c.at(column, top+row), piece)
			}
			column++
		}
	}
}
