package monitor

import (
	"fmt"
	"slices"
	"strconv"

	"reins/sessions"
	"reins/tui/internal/draw"
	"reins/tui/internal/layout"
	"reins/tui/internal/plain"
)

// validationPane lists the checks of real decoding, newest first: a row each,
// or with many constraints a column each.
func (m *Monitor) validationPane(a draw.Area, checks []sessions.Event) []string {
	pane, inside := draw.Pane{Title: a.Dotted(a.Strong.Render("validation"), a.Muted.Render("real decoding"))}, a.Inside()
	if len(checks) == 0 {
		return a.Pane(pane, inside.Centre(draw.Paragraph(a.Muted, "The first check is still to come.", inside.Width)...)...)
	}
	// The blanks at the end of a cell stand where a cost has its sign.
	pad := ""
	if m.crowded() {
		pad = "  "
	}
	heading := []string{"step", "reward", "met"}
	for _, constraint := range m.constraints() {
		heading = append(heading, plain.Line(constraint.Name)+"  ")
	}
	for i, label := range heading {
		heading[i] = a.Muted.Render(label)
	}
	rows := [][]string{heading}
	// Only those are laid out that could show, as rows or as columns.
	const leastCell = 6
	for _, check := range slices.Backward(checks[max(len(checks)-max(inside.Height, inside.Width/leastCell), 0):]) {
		rows = append(rows, m.validationCells(a.Theme, check, pad))
	}
	if m.crowded() {
		lines, _ := layout.Table(inside.Width, 1, transposed(rows)...)
		return a.Pane(pane, lines...)
	}
	lines, _ := layout.Table(inside.Width, 0, rows...)
	return a.Pane(pane, lines...)
}

func (m *Monitor) validationCells(t *draw.Theme, check sessions.Event, pad string) []string {
	step, reward, met := strconv.Itoa(check.Step), "–", "–"
	if kept := m.run.Kept(); kept != nil && kept.Step == check.Step {
		step = t.Accent.Render("kept ") + step
	}
	if check.Reward != nil {
		reward = draw.Figure(*check.Reward)
	}
	if check.BinPercent != nil {
		met = fmt.Sprintf("%.1f%%", *check.BinPercent)
	}
	cells := []string{step + pad, reward + pad, met + pad}
	for _, constraint := range m.constraints() {
		switch value, measured := check.Costs[constraint.Name]; {
		case !measured:
			cells = append(cells, "–  ")
		case value <= m.history.thresholdAt(check.Step, constraint.Name).Value:
			cells = append(cells, draw.Figure(value)+t.Good.Render(" ✓"))
		default:
			cells = append(cells, draw.Figure(value)+t.Warn.Render(" ✗"))
		}
	}
	return cells
}

// validationHeight is the height at which the pane shows all that it can.
func (m *Monitor) validationHeight(checks []sessions.Event) int {
	if m.crowded() {
		return len(m.constraints()) + 5
	}
	return max(len(checks), 1) + 3
}

func transposed(rows [][]string) [][]string {
	columns := make([][]string, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			columns[i] = append(columns[i], cell)
		}
	}
	return columns
}
