package monitor

import (
	"math"

	tea "charm.land/bubbletea/v2"

	"reins/tui/internal/chart"
	"reins/tui/internal/widget"
)

// wheelZoom is the factor of one notch, which is gentler than a key since wheels send many.
const wheelZoom = 1.4

// drag is a button held down on a chart.
type drag struct {
	x    int
	plot chart.Plot
	// before is the window without the click's cursor, since a drag only pans.
	before chart.Window
}

func (m *Monitor) mouse(msg tea.MouseMsg) tea.Cmd {
	at := msg.Mouse()
	y := at.Y - m.pageTop
	target, onChart := m.chartAt(at.X, y)
	switch msg := msg.(type) {
	case tea.MouseReleaseMsg:
		m.drag = nil
	case tea.MouseMotionMsg:
		if m.drag != nil && (at.X != m.drag.x || m.window.Steps() != m.drag.before.Steps()) {
			m.window = m.drag.before
			m.cover()
			m.window.Pan(int(math.Round(float64(m.drag.x-at.X) * m.drag.plot.StepsPerColumn())))
		}
	case tea.MouseWheelMsg:
		switch by := widget.Wheel(msg); {
		case m.page != curvesPage:
			m.scrollBy(by)
		case !onChart:
		case by != 0:
			m.window.Zoom(math.Pow(wheelZoom, float64(by)), target.plot.StepAt(at.X-target.x))
		case msg.Button == tea.MouseWheelLeft:
			m.window.Pan(-m.columnSteps())
		default:
			m.window.Pan(m.columnSteps())
		}
	case tea.MouseClickMsg:
		if msg.Button == tea.MouseLeft && onChart {
			m.click(target, at.X, y)
		} else if page, ok := pageAt(at.X); ok && msg.Button == tea.MouseLeft && at.Y == 1 {
			return m.turnTo(page)
		}
	}
	return nil
}

func (m *Monitor) chartAt(x, y int) (placed, bool) {
	for _, p := range m.placed {
		if p.x <= x && x < p.x+p.width && p.y <= y && y < p.y+p.height {
			return p, true
		}
	}
	return placed{}, false
}

// click on a chart's title gives it the whole page or takes that back, and anywhere else sets the cursor.
func (m *Monitor) click(target placed, x, y int) {
	if target.figure == likelihoodLoss && m.showsCMDP() {
		m.switchPhase()
	} else if target.figure != likelihoodLoss {
		m.focusOn(target.figure)
	}
	if y == target.y {
		m.full = !m.full
	} else if target.plot.Width > 0 {
		m.drag = &drag{x, target.plot, m.window}
		m.window.Point(target.plot.Pick(x-target.x, y-target.y))
	}
}
