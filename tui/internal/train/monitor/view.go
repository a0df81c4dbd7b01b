package monitor

import (
	"cmp"
	"slices"
	"sort"

	"reins/sessions"
	"reins/tui/internal/draw"
)

const (
	// sideWidth fits the table of validations. The side column shows from wideWidth up.
	sideWidth = 70
	wideWidth = 160
)

// View draws the run's status above the page that is open, or what has been opened over it.
func (m *Monitor) View(a draw.Area) []string {
	switch m.mode() {
	case picking:
		return m.pickerView(a)
	case steering:
		top, body := a.CutTop(1)
		return append(top.Fill(m.statusLine(top)), m.forms.View(body)...)
	case inspecting, browsingPins:
		return m.board(a)
	}
	if m.frame == nil || a != m.frameArea {
		m.frame, m.frameArea = m.board(a), a
	}
	return m.frame
}

func (m *Monitor) board(a draw.Area) []string {
	m.placed = nil
	if m.history.empty() && m.page == curvesPage {
		top, body := a.CutTop(1)
		return append(top.Fill(m.statusLine(top)), m.beforeFirstUpdate(body)...)
	}
	heading := slices.Concat([]string{m.statusLine(a), m.secondLine(a)}, m.overlayLegend(a), m.problemLines(a), m.alarmLines(a))
	top, body := a.CutTop(len(heading))
	m.pageTop = top.Height
	var lines []string
	switch {
	case m.inspector.Open():
		lines = m.inspectorPage(body)
	case m.page == pinsPage:
		lines = m.grid.View(body)
	case m.page == samplesPage:
		lines = m.samplesPane(body, true)
	case m.page == logPage:
		lines = m.logPane(body)
	case m.full:
		lines = m.oneChart(body, m.focused())
	case m.showsCMDP():
		lines = m.cmdpPage(body)
	default:
		lines = m.likelihoodPage(body)
	}
	return append(top.Fill(heading...), lines...)
}

// secondLine has the pages and the activity, and on the right the legend.
func (m *Monitor) secondLine(a draw.Area) string {
	left := " " + a.Choice(int(m.page), pageNames[:]...)
	if activity := m.activity(); activity != "" {
		left += "  " + a.Accent.Render(activity)
	}
	if m.page != curvesPage || m.inspector.Open() {
		return left
	}
	return draw.Spread(left, m.legend(a.Sized(a.Width-draw.Width(left)-2, 1)), a.Width)
}

// pageAt finds the page whose name is at a column of the second line.
func pageAt(x int) (page, bool) {
	for p := range pageCount {
		if x -= len(p.String()) + 2; x < 1 {
			return p, true
		}
	}
	return 0, false
}

func (m *Monitor) beforeFirstUpdate(a draw.Area) []string {
	if m.run.Live() || !m.caughtUp {
		return a.Message(a.Accent, cmp.Or(m.activity(), "taking the first step…"),
			"The curves begin with the first update. Training goes on if you quit.")
	}
	top, bottom := a.CutBottom(0)
	if m.output != "" {
		top, bottom = a.CutBottom(min(len(draw.Wrap(m.output, a.Inside().Width))+2, a.Height/2))
	}
	var message []string
	switch problem := cmp.Or(m.run.Problem, m.problem); {
	case m.trouble() != "":
		message = top.Message(a.Bad, "✗ No training took place", m.trouble())
	case problem != nil:
		message = top.Message(a.Bad, "✗ The run could not be read", problem.Error())
	case m.run.Resumable():
		message = top.Message(a.Accent, "This run has made no update yet", "Press r to start its trainer.")
	default:
		message = top.Message(a.Accent, "This run ended without an update")
	}
	return append(message, m.outputPane(bottom)...)
}

func (m *Monitor) cmdpPage(a draw.Area) []string {
	if hasSide(a) {
		main, side := a.CutLeft(a.Width - sideWidth)
		verdicts := m.verdictLines(main.Sized(main.Inside().Width, main.Height-chartHeight-2))
		charts, below := main.CutBottom(len(verdicts) + 2)
		pane := below.Pane(draw.Pane{Title: a.Strong.Render("constraints")}, verdicts...)
		return draw.Beside(append(m.cmdpCharts(charts), pane...), m.side(side, m.history.validations))
	}
	verdicts := draw.Indent(" ", m.verdictLines(a.Sized(a.Width-1, max(a.Height-chartHeight, chartsInRow+1))))
	rest, below := a.CutBottom(len(verdicts))
	switch {
	case rest.Height >= 26:
		charts, samples := rest.CutBottom(rest.Height / 4)
		return slices.Concat(m.cmdpCharts(charts), below.Fill(verdicts...), m.samplesPane(samples, false))
	case rest.Height >= 2*chartHeight, m.crowded() && rest.Height >= chartHeight+2:
		charts, sample := rest.CutBottom(2)
		return slices.Concat(m.cmdpCharts(charts), below.Fill(verdicts...), m.latestSample(sample))
	}
	return append(m.cmdpCharts(rest), below.Fill(verdicts...)...)
}

// likelihoodPage gives the one curve of this phase the room of all the others.
func (m *Monitor) likelihoodPage(a draw.Area) []string {
	checks := m.history.validations
	checks = checks[:sort.Search(len(checks), func(i int) bool { return checks[i].Phase != sessions.PhaseML })]
	next := "learning from the references; costs, λ and reward follow in CMDP"
	if m.history.reachedCMDP() {
		next = "is over; press p for the curves of CMDP"
	} else if m.run.LikelihoodOnly() {
		next = "is the only one: this run learns from the references, with no CMDP"
	}
	notes := draw.Indent(" ", []string{draw.Fit(a.Strong.Render("phase 1"), labelWidth) + a.Muted.Render(next), m.keptLine(a, labelWidth)})
	if hasSide(a) {
		main, side := a.CutLeft(a.Width - sideWidth)
		top, below := main.CutBottom(len(notes))
		return draw.Beside(append(m.oneChart(top, likelihoodLoss), below.Fill(notes...)...), m.side(side, checks))
	}
	rest, below := a.CutBottom(len(notes))
	if m.crowded() {
		left, table := rest.CutLeft(rest.Width / 2)
		return append(draw.Beside(m.oneChart(left, likelihoodLoss), m.validationPane(table, checks)), below.Fill(notes...)...)
	}
	top, table := rest.CutBottom(min(m.validationHeight(checks), rest.Height/3))
	return slices.Concat(m.oneChart(top, likelihoodLoss), m.validationPane(table, checks), below.Fill(notes...))
}

func hasSide(a draw.Area) bool { return a.Width >= wideWidth && a.Height >= chartHeight }

func (m *Monitor) side(a draw.Area, checks []sessions.Event) []string {
	top, rest := a.CutTop(min(max(m.validationHeight(checks), 5), a.Height/3))
	return append(m.validationPane(top, checks), m.samplesPane(rest, false)...)
}
