package chart

import (
	"cmp"
	"slices"

	"reins/tui/internal/draw"
)

const (
	// valueWidth fits most figures.
	valueWidth = 6
	// noValue stands for a step at which a series has no point.
	noValue = "–"
)

// reading returns a series' point at the cursor, or without one its last in view.
// If the cursor's step has none, the point is the one before, and exact is false.
func (c Chart) reading(series Series) (point Point, exact bool) {
	if c.Cursor == nil {
		point, ok := series.Curve.Latest(c.Steps.Last)
		return point, ok && c.Steps.Has(point.Step)
	}
	point, ok := series.Curve.Latest(*c.Cursor)
	return point, ok && point.Step == *c.Cursor
}

// note is the value of a chart with one line, then as far as they fit its
// validation at the cursor and its smoothed value.
func (c Chart) note(t *draw.Theme, width int) string {
	series := c.Series[0]
	var parts []string
	point, exact := c.reading(series)
	if exact {
		parts = append(parts, series.Style.Render(draw.Figure(point.Value)))
	}
	if c.Cursor != nil {
		if check, ok := series.Checks.At(*c.Cursor); ok {
			parts = append(parts, t.Strong.Render(series.Stroke.Check()+draw.Figure(check)))
		} else if !exact {
			return t.Muted.Render(noValue)
		}
	}
	if exact && c.Smoothing > 1 {
		parts = append(parts, t.Muted.Render("mean "+draw.Figure(series.Curve.smoothed(Range{point.Step, point.Step}, c.Smoothing))))
	}
	note := ""
	for _, part := range parts {
		if note == "" {
			note = part
		} else if draw.Width(note+part) < width {
			note += " " + part
		}
	}
	return note
}

// gutterWidth is the room kept right of the plot for the names and values of
// several lines. The cursor does not change it, or a click would shift the plot.
func (c Chart) gutterWidth(inside draw.Area) int {
	if len(c.Series) < 2 {
		return 0
	}
	width := 0
	for _, series := range c.Series {
		width = max(width, draw.Width(series.Name))
	}
	return min(width+2+valueWidth, inside.Width*2/5+1)
}

// gutter puts each line's name and value on the free row nearest to that value,
// so that lines can be told apart without colour.
func (c Chart) gutter(scale *scale, width int) []string {
	rows := make([]string, scale.rows)
	if width == 0 {
		return rows
	}
	type entry struct {
		row  int
		text string
	}
	var entries []entry
	longest := 0
	for _, series := range c.Series {
		longest = max(longest, draw.Width(series.Name))
	}
	for _, series := range c.Series[:min(len(c.Series), len(rows))] {
		point, exact := c.reading(series)
		text, value := series.Name, noValue
		if exact {
			value = draw.Figure(point.Value)
		}
		if c.Cursor != nil || longest+1+valueWidth <= width {
			name := []rune(series.Name)
			text = string(name[:min(len(name), max(width-2-draw.Width(value), 1))]) + " " + value
		}
		entries = append(entries, entry{scale.row(point.Value), " " + series.Style.Render(text)})
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.row, b.row) })
	row := -1
	for i, entry := range entries {
		row = max(row+1, min(entry.row, len(rows)-len(entries)+i))
		rows[row] = entry.text
	}
	return rows
}
