package contests

import (
	"fmt"
	"slices"

	"reins/engine/report"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
	"reins/tui/internal/widget"
)

// grid draws one part of a table, and scrolls both ways to keep the focus in view.
type grid struct{ rows widget.List }

// height is what the pane needs for every row.
func (g *grid) height(a draw.Area, f focus) int {
	const border = 2
	s := f.arrange(a.Inside())
	return len(s.names) + len(s.footnotes) + border
}

func (g *grid) view(a draw.Area, f focus) []string {
	inside := a.Inside()
	s := f.arrange(inside)
	first, end := s.inView(f.measure, inside.Width)
	lines := draw.Beside(append([][]string{s.names}, s.measures[first:end]...)...)

	count := len(lines) - s.headingHeight
	height := max(inside.Height-s.headingHeight-len(s.footnotes), 1)
	from, to := g.rows.Window(min(f.system, count-1), count, height)
	pane := draw.Pane{
		Title:  f.partsLine(a),
		Footer: a.Muted.Render(fmt.Sprintf("* p < %g against %s", report.Significance, draw.Cut(plain.Line(f.table.Baseline), a.Width/4))),
	}
	var more string
	for i, hidden := range []bool{first > 0, from > 0, to < count, end < len(s.measures)} {
		if hidden {
			more += string([]rune("←↑↓→")[i])
		}
	}
	if more != "" {
		pane.Corner = a.Accent.Render(more) + a.Muted.Render(" more")
	}
	return a.Pane(pane, slices.Concat(lines[:s.headingHeight], lines[s.headingHeight+from:s.headingHeight+to], s.footnotes)...)
}

// partsLine names the part in focus among the others, or alone if they do not fit.
func (f focus) partsLine(a draw.Area) string {
	if f.asked() == "" {
		return a.Strong.Render("means")
	}
	var options []string
	for i, part := range f.table.Parts {
		if i == f.part || part.Value == 0 {
			options = append(options, plain.Line(part.Label))
		} else {
			options = append(options, fmt.Sprint(part.Value))
		}
	}
	const ornaments = 12
	return a.Strong.Render("asked ") + draw.Fitting(a.Width-ornaments, a.Choice(f.part, options...), a.Choice(0, f.asked()))
}
