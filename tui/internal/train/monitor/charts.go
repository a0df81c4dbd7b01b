package monitor

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"reins/sessions"
	"reins/tui/internal/chart"
	"reins/tui/internal/constraints"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
)

const (
	chartsInRow = 3
	// chartHeight is the least at which a chart is worth drawing.
	chartHeight = 7
	// threeRowHeight is the least height at which each λ has its own chart, under its cost.
	threeRowHeight = 27
)

// cmdpCharts draws each cost, then the multipliers, the reward and the loss.
func (m *Monitor) cmdpCharts(a draw.Area) []string {
	var costs, lambdas []chart.Chart
	allLambdas := m.cmdpChart(a.Strong.Render("λ"))
	allLambdas.FromZero = true
	for i, constraint := range m.run.Settings.Constraints {
		name, hue := plain.Line(constraint.Name), a.Hue(i)
		title := hue.Bold(true).Render(name)
		costs = append(costs, m.costChart(title+a.Muted.Render(" cost"), constraint, hue))
		series := chart.Series{Name: name, Points: m.history.curves[lambda(constraint.Name)], Style: hue}
		lambdas, allLambdas.Series = append(lambdas, m.cmdpChart(title+a.Muted.Render(" λ"), series)), append(allLambdas.Series, series)
	}

	rewards := m.cmdpChart(a.Strong.Render("reward")+" "+a.Muted.Render(plain.Line(m.run.Settings.Reward.Metric)),
		chart.Series{Points: m.history.curves[reward], Style: a.Good})
	if a.Width < 100 {
		rewards.Title = a.Strong.Render("reward")
	}
	rewards.Checks = m.checks(rewards.From, func(e sessions.Event) (float64, bool) { return optional(e.Reward) })
	loss := m.cmdpChart(a.Strong.Render("CMDP loss"), chart.Series{Points: m.history.curves[policyLoss], Style: a.Accent})

	rows := [][]chart.Chart{costs, {allLambdas, rewards, loss}}
	switch {
	case len(costs) == 0:
		rows = [][]chart.Chart{{rewards, loss}}
	case m.crowded() && a.Height < 2*chartHeight:
		rows = [][]chart.Chart{{costs[m.chosen], lambdas[m.chosen], rewards}}
	case m.crowded():
		rows = slices.Collect(slices.Chunk(costs, chartsInRow))
		from, to := m.chartList.Window(m.chosen/chartsInRow, len(rows), a.Height/chartHeight-1)
		rows = append(rows[from:to], []chart.Chart{lambdas[m.chosen], rewards, loss})
	case a.Height >= threeRowHeight:
		rows = [][]chart.Chart{costs, lambdas, {rewards, loss, m.likelihoodChart(a.Theme)}}
	}
	return a.Grid(len(rows), 1, func(row int, in draw.Area) []string {
		return in.Grid(len(rows[row]), len(rows[row]), func(i int, in draw.Area) []string { return rows[row][i].Draw(in) })
	})
}

// costChart has gaps at the updates in which the constraint had nothing to judge.
func (m *Monitor) costChart(title string, constraint sessions.Constraint, hue lipgloss.Style) chart.Chart {
	c := m.cmdpChart(title, chart.Series{Points: m.history.curves[cost(constraint.Name)], Style: hue, Gaps: true})
	threshold := m.history.threshold(constraint)
	c.Threshold, c.ThresholdLabel, c.FromZero = &threshold, constraints.Number(threshold), threshold >= 0
	if threshold != constraint.Threshold {
		c.ThresholdLabel += " eased"
	}
	c.Checks = m.costChecks(c.From, constraint)
	return c
}

// cmdpChart spans the CMDP phase from the step before its first update, whose
// validation is what the phase set out to improve on.
func (m *Monitor) cmdpChart(title string, series ...chart.Series) chart.Chart {
	c := chart.Chart{Title: title, Series: series, Resumes: m.history.resumes(), Empty: "nothing yet"}
	if points := m.history.curves[reward]; len(points) > 0 {
		c.From, c.To = points[0].Step-1, points[len(points)-1].Step
	}
	return c
}

func (m *Monitor) likelihoodChart(t *draw.Theme) chart.Chart {
	return chart.Chart{
		Title:   t.Strong.Render("likelihood loss"),
		Series:  []chart.Series{{Points: m.history.curves[likelihoodLoss], Style: t.Accent}},
		Checks:  m.checks(0, func(e sessions.Event) (float64, bool) { return e.Loss, e.Phase == sessions.PhaseML && e.Loss != 0 }),
		Resumes: m.history.resumes(),
		Empty:   "no likelihood updates",
	}
}

// checks picks one figure from each validation, from a step onwards.
func (m *Monitor) checks(from int, figure func(sessions.Event) (float64, bool)) []chart.Point {
	var points []chart.Point
	for _, event := range m.history.validations() {
		if value, ok := figure(event); ok && event.Step >= from {
			points = append(points, chart.Point{Step: event.Step, Value: value})
		}
	}
	return points
}

func (m *Monitor) costChecks(from int, constraint sessions.Constraint) []chart.Point {
	return m.checks(from, func(e sessions.Event) (float64, bool) { v, ok := e.Costs[constraint.Name]; return v, ok })
}

func optional(value *float64) (float64, bool) {
	if value == nil {
		return 0, false
	}
	return *value, true
}

func (m *Monitor) legend(a draw.Area, cmdp bool) string {
	entry := func(mark, meaning string) string { return mark + " " + a.Muted.Render(meaning) + "  " }
	legend := entry(a.Accent.Render("─"), "training")
	if cmdp {
		legend = entry("─", "samples")
	}
	legend += entry(a.Strong.Render(chart.CheckMark), "validation")
	if cmdp {
		legend += entry(chart.ThresholdMark, "threshold")
	}
	if len(m.history.resumes()) > 0 {
		legend += entry(chart.ResumeMark, "resume")
	}
	if a.Width >= 110 {
		legend += entry(chart.ExtremeMark, "range within a column")
	}
	return strings.TrimSuffix(legend, " ")
}
