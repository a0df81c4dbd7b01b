package monitor

import (
	"slices"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"reins/tui/internal/constraints"
	"reins/tui/internal/draw"
	"reins/tui/internal/layout"
	"reins/tui/internal/plain"
	"reins/tui/internal/verdict"
)

// labelWidth is the least room for the label of a line under the charts.
const labelWidth = 9

func (m *Monitor) judge() tea.Cmd {
	m.verdicts = m.record().Verdicts()
	return m.searchForAlarms()
}

// record is empty until the end has been read, since verdicts are about the present.
func (m *Monitor) record() verdict.Record {
	record := verdict.Record{Settings: m.history.settings}
	if m.caughtUp {
		record.Updates, record.Validations = m.history.recent, m.history.validations
	}
	return record
}

// verdictLines say in words how each constraint stands, in as many lines as the
// area has, and which checkpoint is kept.
func (m *Monitor) verdictLines(a draw.Area) []string {
	width := m.labelWidth(a)
	from, to := m.verdictList.Window(m.chosen(), len(m.verdicts), max(a.Height-1, 1))
	var lines []string
	for i := from; i < to; i++ {
		v := m.verdicts[i]
		label := a.Hue(i).Bold(true).Render(plain.Line(v.Constraint))
		if m.crowded() {
			label = a.Pointer(i == m.chosen(), "") + label
		}
		sign, style := stateSign(a.Theme, v.State)
		parts := []string{style.Render(sign + " " + plain.Line(v.Words))}
		for _, detail := range v.Details {
			parts = append(parts, a.Muted.Render(plain.Line(detail)))
		}
		if all := m.history.thresholds[v.Constraint]; len(all) > 1 {
			// It comes after the costs, and before λ, which has a chart.
			parts = slices.Insert(parts, min(len(parts), 3), a.Muted.Render(all[len(all)-1].why+" from "+constraints.Number(all[len(all)-2].Value)))
		}
		lines = append(lines, draw.Fit(label, width-1)+" "+layout.Flow(a.Sized(a.Width-width, 1), parts...)[0])
	}
	return append(lines, m.keptLine(a, width))
}

func stateSign(t *draw.Theme, state verdict.State) (string, lipgloss.Style) {
	switch state {
	case verdict.Unmeasured:
		return "–", t.Muted
	case verdict.Met:
		return "✓", t.Good
	case verdict.Improving:
		return "↘", t.Accent
	case verdict.Capped, verdict.Worsening:
		return "✗", t.Bad
	}
	return "✗", t.Warn
}

func (m *Monitor) labelWidth(a draw.Area) int {
	width := labelWidth
	for _, constraint := range m.constraints() {
		needed := draw.Width(plain.Line(constraint.Name)) + 1
		if m.crowded() {
			needed += 2
		}
		width = max(width, min(needed, a.Width/3))
	}
	return width
}

func (m *Monitor) keptLine(a draw.Area, width int) string {
	return draw.Fit(a.Strong.Render("kept"), width) + m.run.KeptReason()
}
