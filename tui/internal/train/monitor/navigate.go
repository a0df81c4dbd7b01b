package monitor

import (
	"math"
	"slices"

	"reins/tui/internal/chart"
	"reins/tui/internal/widget"
)

// smoothings are the numbers of steps that a line can be averaged over.
var smoothings = []int{5, 25, 100, 500, 2500, 10_000, 50_000}

func (m *Monitor) showsCMDP() bool { return m.history.reachedCMDP() && !m.lookingBack }

func (m *Monitor) stepsOfAll(steps func(*history) chart.Range) chart.Range {
	all := chart.NoSteps
	for _, s := range m.sources() {
		all = all.Union(steps(&s.history))
	}
	return all
}

// cover fits the window to the phase that shows. From CMDP it can be widened to the whole run.
func (m *Monitor) cover() {
	if m.coversCMDP != m.showsCMDP() {
		m.coversCMDP = m.showsCMDP()
		m.window.Reset()
	}
	likelihood := m.stepsOfAll((*history).likelihoodSteps)
	if cmdp := m.stepsOfAll((*history).cmdpSteps); m.coversCMDP {
		m.window.Cover(cmdp, cmdp.Union(likelihood))
	} else {
		m.window.Cover(likelihood, likelihood)
	}
}

func (m *Monitor) switchPhase() {
	m.lookingBack = !m.lookingBack
	m.cover()
}

// cursor is where the cursor is, or where it would appear: on the run's last step in view.
func (m *Monitor) cursor() (step int, shown bool) {
	if step, ok := m.window.Cursor(); ok {
		return step, true
	}
	view, own := m.window.Steps(), m.history.likelihoodSteps().Union(m.history.cmdpSteps())
	return max(min(view.Last, own.Last), view.First), false
}

func (m *Monitor) moveCursor(steps int) {
	step, shown := m.cursor()
	if shown {
		step += steps
	}
	m.window.Point(step)
}

// columnSteps is how many steps a column of the focused chart stands for.
func (m *Monitor) columnSteps() int {
	for _, p := range m.placed {
		if p.figure == m.focused() && p.plot.Width > 0 {
			return max(int(math.Round(p.plot.StepsPerColumn())), 1)
		}
	}
	return max(m.window.Steps().Span()/20, 1)
}

// jump goes to the next validation or mark in a direction.
func (m *Monitor) jump(by int) {
	from, shown := m.cursor()
	if !shown {
		from++
		by = -1
	}
	nearest, found := 0, false
	consider := func(step int) {
		if (step-from)*by > 0 && (!found || (step-nearest)*by < 0) {
			nearest, found = step, true
		}
	}
	for i := range m.history.validations {
		consider(m.history.validations[i].Step)
	}
	for _, mark := range m.marks() {
		consider(mark.Step)
	}
	if found {
		m.window.Point(nearest)
	}
}

// seekExtreme goes to the focused chart's greatest value in view, and from there to its least.
func (m *Monitor) seekExtreme() {
	f := m.focused()
	if f == allLambdas {
		f = lambda(m.constraints()[m.chosen()].Name)
	}
	step, ok := m.history.curves[f].Extreme(m.window.Steps(), true)
	if at, shown := m.cursor(); shown && at == step {
		step, ok = m.history.curves[f].Extreme(m.window.Steps(), false)
	}
	if ok {
		m.window.Point(step)
	}
}

func (m *Monitor) zoom(in bool) {
	anchor, factor := m.window.Steps().Last, 2.0
	if step, ok := m.window.Cursor(); ok {
		anchor = step
	} else if !m.window.Following() {
		anchor -= m.window.Steps().Span() / 2
	}
	if in {
		factor = 1 / factor
	}
	m.window.Zoom(factor, anchor)
}

func (m *Monitor) pan(by int) { m.window.Pan(by * max(m.window.Steps().Span()/4, 1)) }

// smoothMore goes through the windows that are short beside the steps in view, and then back to none.
func (m *Monitor) smoothMore() {
	next := slices.Index(smoothings, m.smoothing) + 1
	if m.smoothing = 0; next == 0 || next < len(smoothings) && smoothings[next] <= m.window.Steps().Span()/2 {
		m.smoothing = smoothings[next]
	}
}

func (m *Monitor) moveFocus(by int) {
	order := m.order()
	m.focusOn(order[widget.Cycle(slices.Index(order, m.focused())+by, len(order))])
}

// back undoes full screen, and then the cursor and the zoom.
func (m *Monitor) back() {
	if m.full {
		m.full = false
	} else {
		m.window.Reset()
	}
}
