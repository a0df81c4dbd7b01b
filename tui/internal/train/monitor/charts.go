package monitor

import (
	"fmt"
	"slices"

	"reins/sessions"
	"reins/tui/internal/chart"
	"reins/tui/internal/constraints"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
)

// The signs on the rules of marks.
const (
	phaseSign  = 'P'
	resumeSign = 'R'
	editSign   = 'E'
	forkSign   = 'F'
)

// allLambdas stands for the chart that every multiplier shares.
var allLambdas = lambda("")

func (m *Monitor) constraints() []sessions.Constraint { return m.history.settings.Constraints }

func (m *Monitor) constraintIndex(name string) int {
	return slices.IndexFunc(m.constraints(), func(c sessions.Constraint) bool { return c.Name == name })
}

// chartOf sets up a figure's chart, as the reader has moved and set them all.
func (m *Monitor) chartOf(a draw.Area, f figure) chart.Chart {
	c := chart.Chart{Steps: m.window.Steps(), Smoothing: m.smoothing, Log: m.logScales[f], Empty: "nothing yet"}
	style, name := a.Accent, plain.Line(f.Of)
	hue := a.Hue(max(m.constraintIndex(f.Of), 0))
	switch {
	case f == likelihoodLoss:
		c.Title, c.Empty = a.Strong.Render("likelihood loss"), "no likelihood updates"
		if m.coversCMDP {
			c.Steps = m.stepsOfAll((*history).likelihoodSteps)
		}
	case f == policyLoss:
		c.Title = a.Strong.Render("CMDP loss")
	case f == reward:
		c.Title, style = a.Strong.Render("reward"), a.Good
		if a.Width >= 33 {
			c.Title += " " + a.Muted.Render(plain.Line(m.history.settings.Reward.Metric))
		}
	case f == allLambdas:
		c.Title, c.FromZero = a.Strong.Render("λ"), true
	case f.Name == sessions.FigureLambda:
		c.Title, style = hue.Bold(true).Render(name)+a.Muted.Render(" λ"), hue
	default:
		c.Title, style = hue.Bold(true).Render(name)+a.Muted.Render(" cost"), hue
		m.addThresholds(&c, f.Of)
	}

	for i, s := range m.sources() {
		// A cost has gaps at the updates in which its constraint had nothing to judge.
		series := chart.Series{Curve: s.history.curves[f], Checks: s.history.checks[f], Style: style, Gaps: f.Name == sessions.FigureCost}
		if len(m.overlays) > 0 {
			series.Stroke, series.Name, series.Style = chart.Stroke(i), chart.Stroke(i).Line(), runStyle(a.Theme, i)
		}
		c.Series = append(c.Series, series)
	}
	if f == allLambdas {
		c.Series = nil
		for i, constraint := range m.constraints() {
			c.Series = append(c.Series, chart.Series{Name: plain.Line(constraint.Name), Curve: m.history.curves[lambda(constraint.Name)], Style: a.Hue(i)})
		}
	}
	for _, mark := range m.marksIn(c.Steps) {
		c.Marks = append(c.Marks, mark.Mark)
	}
	if m.inspector.Open() {
		c.Cursor = new(m.inspector.Step())
	} else if step, ok := m.window.Cursor(); ok {
		c.Cursor = &step
	}
	return c
}

// addThresholds labels the one in force at the cursor, or else at the end of the view.
func (m *Monitor) addThresholds(c *chart.Chart, constraint string) {
	for _, t := range m.history.thresholds[constraint] {
		c.Thresholds = append(c.Thresholds, t.Point)
	}
	step, pointing := m.window.Cursor()
	if !pointing {
		// An edit made after the last update holds from the next.
		step = c.Steps.Last + 1
	}
	t := m.history.thresholdAt(step, constraint)
	c.ThresholdLabel, c.FromZero = constraints.Number(t.Value), t.Value >= 0 && !m.window.Moved()
	if t.why != "" {
		c.ThresholdLabel += " " + t.why
	}
}

// marks are those of the run that is followed.
func (m *Monitor) marks() []mark {
	var marks []mark
	if cmdp := m.history.cmdpSteps(); !cmdp.Empty() && m.history.curves[likelihoodLoss].Len() > 0 {
		marks = append(marks, mark{chart.Mark{Step: cmdp.First, Sign: phaseSign}, "likelihood ends, CMDP begins"})
	}
	if parent := m.history.first.Parent; parent.Name != "" {
		marks = append(marks, mark{chart.Mark{Step: parent.Step, Sign: forkSign}, fmt.Sprintf("forked from %s", parent.Name)})
	}
	return append(marks, m.history.marks...)
}

// marksIn leaves out a change of phase that is only the edge of the view.
func (m *Monitor) marksIn(steps chart.Range) []mark {
	return slices.DeleteFunc(m.marks(), func(k mark) bool {
		return !steps.Has(k.Step) || k.Sign == phaseSign && (k.Step == steps.First || k.Step == steps.Last)
	})
}
