package evaluate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"reins/engine/report"
	"reins/tui/internal/draw"
	"reins/tui/internal/layout"
	"reins/tui/internal/plain"
	"reins/tui/internal/widget"
)

// figuresView has the figures under a heading that stays, and beside them, if there is room, the controls.
func (r *reader) figuresView(a draw.Area) []string {
	first, beside := r.systems[0], a.Sized(0, a.Height)
	if a.Width >= wideWidth && hasControls(first) {
		a, beside = a.CutLeft(a.Width - wideWidth/2)
	}
	figures := r.figures
	if !r.detailed {
		figures = slices.DeleteFunc(slices.Clone(figures), isDetail)
	}
	turn := max(r.system-1, 0)
	table := figureTable(a.Inside(), figures, first, slices.Concat(first.Against[turn:], first.Against[:turn]))

	pane := draw.Pane{Title: a.Strong.Render("figures")}
	if len(first.Against) > 0 {
		pane.Footer = a.Dotted(a.Mute(draw.Count(len(first.Against), "rival"), fmt.Sprintf("* p < %g", report.Significance))...)
	}
	_, below := a.Inside().CutTop(1)
	var rows []string
	rows, pane.Corner = r.scroll.Window(below, table[1:])
	return draw.Beside(a.Pane(pane, slices.Concat(table[:1], rows)...), controlsPane(beside, first, &widget.Scroll{}))
}

// figureTable has a heading, and a row for each figure. When the width is short it gives
// up the rivals' intervals, the later rivals, the ends of long labels, and last the first interval.
func figureTable(a draw.Area, figures []report.Figure, first report.Report, rivals []report.Report) []string {
	wide, narrow, nearest := a.Width*2/5, a.Width*3/10, rivals[:min(len(rivals), 1)]
	plans := []columns{{wide, rivals, true, true}}
	for count := len(rivals); count >= len(nearest); count-- {
		plans = append(plans, columns{wide, rivals[:count], true, false})
	}
	var lines []string
	for _, plan := range append(plans, columns{narrow, nearest, true, false}, columns{narrow, nearest, false, false}) {
		rows := plan.rows(a, figures, first)
		var shown int
		if lines, shown = layout.Table(a.Width, 1, rows...); shown == len(rows[0]) {
			break
		}
	}
	return lines
}

// columns is what a table of figures has beside the first system's means.
type columns struct {
	labelWidth               int
	rivals                   []report.Report
	interval, rivalIntervals bool
}

func (c columns) rows(a draw.Area, figures []report.Figure, first report.Report) [][]string {
	cells := func(r report.Report, withInterval bool, figure *report.Figure) []string {
		mean, interval := a.Strong.Render(shortened(r.Model.Name, max(a.Width/8, 9))), "95% interval"
		if figure != nil {
			mean, interval = "–", ""
			if estimate, has := r.Intervals[figure.Name]; has {
				mean = draw.Fixed(estimate.Mean, figure.Decimals)
				interval = draw.Fixed(estimate.Low, figure.Decimals) + " to " + draw.Fixed(estimate.High, figure.Decimals)
			}
		}
		if withInterval {
			return []string{mean, a.Muted.Render(interval)}
		}
		return []string{mean}
	}
	row := func(label string, figure *report.Figure) []string {
		row := append([]string{draw.Cut(label, c.labelWidth)}, cells(first, c.interval, figure)...)
		for _, rival := range c.rivals {
			chance := a.Muted.Render("p  ")
			if figure != nil {
				chance = pValue(a.Theme, rival, figure.Name)
			}
			row = append(append(row, cells(rival, c.rivalIntervals, figure)...), chance)
		}
		return row
	}

	rows := [][]string{row("", nil)}
	// control is the part above its bins, such as "length", which they need not repeat.
	var control string
	for i, figure := range figures {
		opens := i == 0 || figures[i-1].Part != figure.Part
		alone := opens && (i == len(figures)-1 || figures[i+1].Part != figure.Part)
		label := "  " + plain.Line(figure.Measure)
		switch bin, isBin := strings.CutPrefix(figure.Part, control+" "); {
		case figure.Part == "":
			label = plain.Line(figure.Measure)
		case alone && isBin:
			label = "  bin " + plain.Line(bin)
		case alone:
			label, control = a.Accent.Render(plain.Line(figure.Label())), figure.Part
		case opens:
			rows = append(rows, []string{a.Accent.Render(draw.Cut(plain.Line(figure.Part), c.labelWidth))})
		}
		rows = append(rows, row(label, &figure))
	}
	return rows
}

func pValue(t *draw.Theme, rival report.Report, figure string) string {
	chance, tested := rival.PValues[figure]
	switch {
	case !tested:
		return ""
	case chance < 0.001:
		return t.Strong.Render("<0.001 *")
	case chance < report.Significance:
		return t.Strong.Render(draw.Fixed(chance, 3) + " *")
	}
	return t.Muted.Render(draw.Fixed(chance, 3)) + "  "
}

// shortened is the last part of a name or a path, in at most a width. It keeps
// any @STEP, by which one run's checkpoints differ.
func shortened(name string, width int) string {
	name = plain.Line(filepath.Base(name))
	step := name[len(runOf(name)):]
	return draw.Cut(draw.Cut(runOf(name), max(width-draw.Width(step), 2))+step, width)
}
