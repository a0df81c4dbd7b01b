package evaluate

import (
	"fmt"
	"slices"
	"strconv"

	"reins/engine/control"
	"reins/engine/report"
	"reins/tui/internal/draw"
	"reins/tui/internal/layout"
	"reins/tui/internal/plain"
	"reins/tui/internal/widget"
)

func hasControls(r report.Report) bool {
	return r.Length != nil || r.Abstractiveness != nil || len(r.Positions) > 0
}

// controlsPane shows how one system answered each bin, and the names from each position.
func controlsPane(a draw.Area, r report.Report, scroll *widget.Scroll) []string {
	pane, inside := draw.Pane{Title: a.Dotted(a.Strong.Render("controls"), shortened(r.Model.Name, a.Width/2))}, a.Inside()
	if !hasControls(r) {
		return a.Pane(pane, inside.Message(a.Muted, "Nothing to show by bin or by position",
			"This system was asked for no bin of length or abstractiveness. Names are broken down under the requests \"positions\".")...)
	}
	var lines []string
	section := func(heading, about string, table []string) {
		lines = slices.Concat(lines, []string{"", a.Dotted(a.Accent.Bold(true).Render(heading), a.Muted.Render(about))}, table)
	}
	binned := func(name string, summed *report.ControlReport) {
		if summed != nil && len(summed.Bins) > 0 {
			section(name, "asked, down; achieved, across", matrix(inside, summed.Bins))
			section(name, "by the bin asked", binTable(inside, summed.Bins))
		}
	}
	binned(control.Length, r.Length)
	binned(control.Abstractiveness, r.Abstractiveness)
	if len(r.Positions) > 0 {
		section("names", "by where the document has them", positionTable(inside, r.Positions))
	}
	return scroll.Pane(a, pane, lines[min(1, len(lines)):])
}

func binLabel(t *draw.Theme, bin report.BinReport) string {
	return fmt.Sprintf("%2d %s", bin.Bin, t.Muted.Render(plain.Line(bin.Range)))
}

// matrix counts the outputs that reached each bin. Those that met their request are in brackets.
func matrix(a draw.Area, bins []report.BinReport) []string {
	labels, digits := []string{""}, 2
	for _, bin := range bins {
		labels, digits = append(labels, binLabel(a.Theme, bin)), max(digits, len(strconv.Itoa(bin.Outputs)))
	}
	cell := func(text string) string { return draw.Right(text, digits+2) }
	rows := make([]string, len(labels))
	for column := range bins[0].Reached {
		rows[0] += cell(a.Muted.Render(strconv.Itoa(column+1)) + " ")
	}
	for i, bin := range bins {
		for column, count := range bin.Reached {
			switch {
			case column+1 == bin.Bin:
				rows[i+1] += cell(a.Good.Render(fmt.Sprintf("[%d]", count)))
			case count == 0:
				rows[i+1] += cell(a.Faint.Render("·") + " ")
			default:
				rows[i+1] += cell(a.Warn.Render(strconv.Itoa(count)) + " ")
			}
		}
		if bin.Empty > 0 {
			rows[i+1] += a.Bad.Render(fmt.Sprintf(" %d empty", bin.Empty))
		}
	}
	return draw.Beside(a.Sized(draw.Widest(labels)+1, len(labels)).Fill(labels...), rows)
}

// meanColumn is one of the means of a bin or a position.
type meanColumn struct {
	title string
	of    func(report.Means) *float64
	// bar draws the percentage too.
	bar bool
}

var (
	binColumns = []meanColumn{
		{title: "bin %", of: func(m report.Means) *float64 { return m.BinPercent }},
		{title: "R-1", of: func(m report.Means) *float64 { return m.Rouge1 }},
		{title: "BERT", of: func(m report.Means) *float64 { return m.BERTScore }},
		{title: "Mover", of: func(m report.Means) *float64 { return m.MoverScore }},
		{title: "density", of: func(m report.Means) *float64 { return m.Density }},
		{title: "unsupported %", of: func(m report.Means) *float64 { return m.UnsupportedPercent }},
		{title: "words", of: func(m report.Means) *float64 { return m.Words }},
	}
	positionColumns = []meanColumn{
		{title: "appear %", of: func(m report.Means) *float64 { return m.AppearPercent }, bar: true},
		{title: "QA′-F1", of: func(m report.Means) *float64 { return m.QAF1 }, bar: true},
	}
)

func binTable(a draw.Area, bins []report.BinReport) []string {
	rows, means := [][]string{a.Mute("", "n")}, []report.Means{}
	for _, bin := range bins {
		rows, means = append(rows, []string{binLabel(a.Theme, bin), strconv.Itoa(bin.Outputs)}), append(means, bin.Means)
	}
	return meanTable(a, rows, means, binColumns)
}

func positionTable(a draw.Area, positions []report.PositionReport) []string {
	rows, means := [][]string{a.Mute("sentences", "n")}, []report.Means{}
	for _, p := range positions {
		rows, means = append(rows, []string{fmt.Sprintf("%d–%d", p.Position, p.Position+1), strconv.Itoa(p.Outputs)}), append(means, p.Means)
	}
	return meanTable(a, rows, means, positionColumns)
}

// meanTable adds to a heading and its rows each column that any of the means has.
func meanTable(a draw.Area, rows [][]string, means []report.Means, columns []meanColumn) []string {
	for _, column := range columns {
		if !slices.ContainsFunc(means, func(m report.Means) bool { return column.of(m) != nil }) {
			continue
		}
		rows[0] = append(rows[0], a.Muted.Render(column.title))
		for i, m := range means {
			cell := draw.Optional(column.of(m), 1)
			if value := column.of(m); column.bar && value != nil && a.Width >= 60 {
				cell = a.Bar(*value/100, 14) + draw.Right(cell, 6)
			}
			rows[i+1] = append(rows[i+1], cell)
		}
	}
	lines, _ := layout.Table(a.Width, 1, rows...)
	return lines
}
