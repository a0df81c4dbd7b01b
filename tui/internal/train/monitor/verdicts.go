package monitor

import (
	"fmt"
	"slices"
	"strconv"

	"reins/sessions"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
)

// recentUpdates is how many updates are averaged before their cost is judged.
const recentUpdates = 10

// verdicts says in words how each constraint stands, and which checkpoint is kept.
func (m *Monitor) verdicts(a draw.Area) []string {
	var lines []string
	for i, constraint := range m.run.Settings.Constraints {
		lines = append(lines, draw.Fit(a.Hue(i).Bold(true).Render(plain.Line(constraint.Name)), 9)+m.verdict(a, constraint))
	}
	return append(lines, m.keptLine(a))
}

func (m *Monitor) keptLine(a draw.Area) string {
	return draw.Fit(a.Strong.Render("kept"), 9) + m.run.KeptReason()
}

// verdict judges by real decoding where there has been any, since samples can
// meet a constraint that decoded summaries still break.
func (m *Monitor) verdict(a draw.Area, constraint sessions.Constraint) string {
	sampled, haveSamples := m.history.recent(cost(constraint.Name), recentUpdates)
	checks := m.checks(0, func(e sessions.Event) (float64, bool) { v, ok := e.Costs[constraint.Name]; return v, ok })
	multiplier, haveMultiplier := m.history.recent(lambda(constraint.Name), 1)

	judged, basis := sampled, "in samples"
	if len(checks) > 0 {
		last := checks[len(checks)-1]
		judged, basis = last.Value, fmt.Sprintf("at step %d", last.Step)
	} else if !haveSamples {
		return a.Muted.Render("not measured yet")
	}

	rule := m.run.Settings.Multipliers
	if rule.Cap > 0 && rule.Rule != "fixed" && multiplier >= rule.Cap*constraint.Unit() && max(judged, sampled) > constraint.Threshold {
		if judged <= constraint.Threshold {
			judged, basis = sampled, "in samples"
		}
		return a.Bad.Render("✗ λ at its cap, constraint still violated") + "  " + against(judged, constraint.Threshold) + " " + a.Muted.Render(basis)
	}
	outcome := a.Good.Render("✓ met")
	if judged > constraint.Threshold {
		outcome = a.Warn.Render("✗ not met")
	}
	parts := []string{draw.Fit(outcome, 11) + against(judged, constraint.Threshold) + " " + a.Muted.Render(basis)}
	if len(checks) > 0 && haveSamples {
		parts = append(parts, a.Muted.Render("samples ")+draw.Figure(sampled))
	}
	if haveMultiplier {
		parts = append(parts, a.Muted.Render("λ ")+draw.Figure(multiplier))
	}
	return a.Dotted(parts...)
}

// against compares a cost with its threshold, in enough digits to show a narrow miss.
func against(cost, threshold float64) string {
	switch {
	case cost <= threshold:
		return fmt.Sprintf("%s ≤ %g", draw.Figure(cost), threshold)
	case draw.Figure(cost) == draw.Figure(threshold):
		return fmt.Sprintf("%.6g > %g", cost, threshold)
	}
	return fmt.Sprintf("%s > %g", draw.Figure(cost), threshold)
}

// validationPane lists the checks of real decoding, newest first.
func (m *Monitor) validationPane(a draw.Area, checks []sessions.Event) []string {
	pane, inside := draw.Pane{Title: a.Dotted(a.Strong.Render("validation"), a.Muted.Render("real decoding"))}, a.Inside()
	if len(checks) == 0 {
		return a.Pane(pane, inside.Centre(draw.Paragraph(a.Muted, "The first check is still to come.", inside.Width)...)...)
	}
	const cell = 9
	heading := draw.Right("step", 6) + draw.Right("reward", cell) + draw.Right("in bin", cell)
	for _, constraint := range m.run.Settings.Constraints {
		heading += draw.Right(draw.Cut(plain.Line(constraint.Name), cell)+"  ", cell+3)
	}
	lines := []string{a.Muted.Render(heading)}
	for _, check := range slices.Backward(checks) {
		reward, met := "–", "–"
		if check.Reward != nil {
			reward = draw.Figure(*check.Reward)
		}
		if check.BinPercent != nil {
			met = fmt.Sprintf("%.1f%%", *check.BinPercent)
		}
		line := draw.Right(strconv.Itoa(check.Step), 6) + draw.Right(reward, cell) + draw.Right(met, cell)
		for _, constraint := range m.run.Settings.Constraints {
			figure := "–  "
			if value, ok := check.Costs[constraint.Name]; ok && value <= constraint.Threshold {
				figure = draw.Figure(value) + a.Good.Render(" ✓")
			} else if ok {
				figure = draw.Figure(value) + a.Warn.Render(" ✗")
			}
			line += draw.Right(figure, cell+3)
		}
		if kept := m.run.Kept(); kept != nil && kept.Step == check.Step {
			line += a.Accent.Render("  kept")
		}
		lines = append(lines, line)
	}
	return a.Pane(pane, lines...)
}
