package monitor

import (
	"fmt"

	"reins/sessions"
	"reins/tui/internal/constraints"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
)

const (
	// recentUpdates is how many updates are averaged before their cost is judged.
	recentUpdates = 10
	// labelWidth is the least room for the label of a line under the charts.
	labelWidth = 9
)

// verdicts says in words how each constraint stands, in as many lines as the
// area has, and which checkpoint is kept.
func (m *Monitor) verdicts(a draw.Area) []string {
	all, width := m.run.Settings.Constraints, m.labelWidth(a)
	list := func(brief bool) (lines []string) {
		for i, constraint := range all {
			label := a.Hue(i).Bold(true).Render(plain.Line(constraint.Name))
			if m.crowded() {
				label = a.Pointer(i == m.chosen, "") + label
			}
			lines = append(lines, draw.Fit(label, width-1)+" "+m.verdict(a, constraint, brief))
		}
		return lines
	}
	lines := list(false)
	if draw.Widest(lines) > a.Width {
		lines = list(true)
	}
	from, to := m.verdictList.Window(m.chosen, len(lines), max(a.Height-1, 1))
	return append(lines[from:to], m.keptLine(a, width))
}

func (m *Monitor) labelWidth(a draw.Area) int {
	width := labelWidth
	for _, constraint := range m.run.Settings.Constraints {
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

// verdict judges by real decoding where there has been any, since samples can
// meet a constraint that decoded summaries still break. A brief one does not
// name the latest validation, or the threshold that was eased.
func (m *Monitor) verdict(a draw.Area, constraint sessions.Constraint, brief bool) string {
	sampled, haveSamples := m.history.recent(cost(constraint.Name), recentUpdates)
	multiplier, haveMultiplier := m.history.recent(lambda(constraint.Name), 1)
	checks, threshold := m.costChecks(0, constraint), m.history.threshold(constraint)

	const inSamples = " in samples"
	judged, basis := sampled, inSamples
	if len(checks) > 0 {
		last, validations := checks[len(checks)-1], m.history.validations()
		judged, basis = last.Value, fmt.Sprintf(" at step %d", last.Step)
		if brief && last.Step == validations[len(validations)-1].Step {
			basis = ""
		}
	} else if !haveSamples {
		return a.Muted.Render("not measured yet")
	}

	rule := m.run.Settings.Multipliers
	capped := rule.Cap > 0 && rule.Rule != "fixed" && multiplier >= rule.Cap*constraint.Unit()
	if capped && judged <= threshold && haveSamples && sampled > threshold {
		judged, basis = sampled, inSamples
	}
	comparison := against(judged, threshold) + a.Muted.Render(basis)
	if capped && judged > threshold {
		return a.Bad.Render("✗ λ at its cap, constraint still violated") + "  " + comparison
	}
	outcome := a.Good.Render("✓ met")
	if judged > threshold {
		outcome = a.Warn.Render("✗ not met")
	}
	parts := []string{draw.Fit(outcome, 11) + comparison}
	if len(checks) > 0 && haveSamples {
		parts = append(parts, a.Muted.Render("samples ")+draw.Figure(sampled))
	}
	if haveMultiplier {
		parts = append(parts, a.Muted.Render("λ ")+draw.Figure(multiplier))
	}
	if !brief && threshold != constraint.Threshold {
		parts = append(parts, a.Muted.Render("eased from "+constraints.Number(constraint.Threshold)))
	}
	return a.Dotted(parts...)
}

// against compares a cost with its threshold, in enough digits to show a narrow miss.
func against(cost, threshold float64) string {
	switch {
	case cost <= threshold:
		return draw.Figure(cost) + " ≤ " + constraints.Number(threshold)
	case draw.Figure(cost) == draw.Figure(threshold):
		return fmt.Sprintf("%.6g > %.6g", cost, threshold)
	}
	return draw.Figure(cost) + " > " + constraints.Number(threshold)
}
