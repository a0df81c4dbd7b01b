package contests

import (
	"cmp"
	"slices"

	"charm.land/lipgloss/v2"

	"reins/engine/contest"
	"reins/tui/internal/chart"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
)

const chosenMark, baselineMark, otherMark, remarkMark = "◆", "○", "●", "†"

// remarksWidth is the least in which a plot spells out the remarks.
const remarksWidth = 96

// look is how a system is drawn, alike in every plot.
type look struct {
	row        contest.Row
	name, mark string
	style      lipgloss.Style
}

// looks has the system in focus first, so that it covers the others.
func (f focus) looks(a draw.Area) (looks []look) {
	for i, row := range f.rows() {
		l := look{row, draw.Cut(plain.Line(row.System), max(a.Width*2/5, 8)), otherMark, a.Hue(i)}
		if row.System == f.table.Baseline {
			l.mark = baselineMark
		}
		if i == f.system {
			l.mark, l.style = chosenMark, a.Focus
			looks = slices.Insert(looks, 0, l)
		} else {
			looks = append(looks, l)
		}
	}
	return looks
}

// tradeOff plots each system's quality against its compliance, in the part in focus.
func (f focus) tradeOff(a draw.Area) chart.Scatter {
	quality, compliance := f.plotted()
	if quality.Name == "" || compliance.Name == "" {
		return chart.Scatter{Title: a.Strong.Render("trade-off"), Empty: "This table needs a measure of quality and one of compliance to plot them."}
	}
	plot := chart.Scatter{
		Title:  a.Dotted(a.Strong.Render(plain.Line(quality.Label))+" against "+a.Strong.Render(plain.Line(compliance.Label)), f.asked()),
		XLabel: plain.Line(compliance.Label) + " →",
		Empty:  "No system has both measures here.",
	}
	legend := a.Mute(chosenMark+" chosen", chart.IntervalMark+" 95% interval", baselineMark+" baseline", chart.SharedMark+" several")
	var unplotted int
	var remarked string
	for i, l := range f.looks(a) {
		x, hasX := l.row.Cell(compliance.Name)
		y, hasY := l.row.Cell(quality.Name)
		if !hasX || !hasY {
			unplotted++
			continue
		}
		// What was forced must not pass for a model's compliance.
		if l.row.Aids != "" && a.Width >= remarksWidth {
			l.name = draw.Cut(plain.Line(l.row.Label()), a.Width*2/5)
		} else if l.row.Aids != "" {
			l.name, remarked = l.name+remarkMark, a.Muted.Render(remarkMark+" remark")
		}
		plot.Dots = append(plot.Dots, chart.Dot{Name: l.name, Mark: l.mark, X: x.Mean, Y: y.Mean, Low: y.Low, High: y.High, Style: l.style, Focused: i == 0})
	}
	if plot.Legend = a.Dotted(append(legend, remarked)...); unplotted > 0 {
		plot.Note = a.Warn.Render(draw.Count(unplotted, "system") + " not measured")
	}
	return plot
}

// curves plots compliance and quality by part. Where only one fits, it is the column in focus.
func (f focus) curves(a draw.Area) []string {
	quality, compliance := f.plotted()
	measures := slices.DeleteFunc([]contest.Measure{compliance, quality}, func(m contest.Measure) bool { return m.Name == "" })
	perRow := 1
	switch {
	case a.Width >= 2*plotWidth:
		perRow = len(measures)
	case a.Height < 2*max(plotHeight, len(f.rows())+4):
		measures = []contest.Measure{f.column()}
	}
	return a.Grid(len(measures), perRow, func(i int, in draw.Area) []string {
		lines, _ := f.curve(in, measures[i]).Draw(in)
		return lines
	})
}

func (f focus) curve(a draw.Area, measure contest.Measure) chart.Chart {
	plot := chart.Chart{Title: a.Strong.Render(plain.Line(measure.Label)), XLabel: plain.Line(f.table.Axis) + " →", Empty: "No system has this measure."}
	parts := slices.DeleteFunc(slices.Clone(f.table.Parts), func(p contest.Part) bool { return p.Value == 0 })
	slices.SortFunc(parts, func(x, y contest.Part) int { return cmp.Compare(x.Value, y.Value) })
	for _, part := range parts {
		plot.Ticks = append(plot.Ticks, part.Value)
	}
	if value := f.table.Parts[f.part].Value; value != 0 {
		plot.Cursor, plot.Title = &value, a.Dotted(plot.Title, f.asked())
	} else if len(parts) > 0 {
		plot.Title = a.Dotted(plot.Title, a.Muted.Render("figures for "+plain.Line(parts[len(parts)-1].Label)))
	}
	for i, l := range f.looks(a) {
		series := chart.Series{Name: l.name, Curve: &chart.Curve{}, Style: l.style, Dotted: i > 0}
		for _, part := range parts {
			for _, row := range f.table.RowsOf(part) {
				if cell, has := row.Cell(measure.Name); has && row.System == l.row.System {
					series.Curve.Add(part.Value, cell.Mean)
				}
			}
		}
		if i == 0 {
			series.Checks = series.Curve
		}
		plot.Series = append(plot.Series, series)
	}
	return plot
}
