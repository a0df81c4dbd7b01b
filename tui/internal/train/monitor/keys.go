package monitor

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"reins/sessions"
	"reins/tui/internal/desk"
	"reins/tui/internal/keys"
	"reins/tui/internal/widget"
)

// Keys returns the monitor's keys.
func (m *Monitor) Keys(shown bool) []keys.Table {
	run := m.run
	pause, command := "pause", sessions.CommandPause
	if run.Status.State == sessions.StatePaused {
		pause, command = "continue", sessions.CommandContinue
	}
	upDown := "scroll"
	if m.page == curvesPage {
		upDown = "cost"
	}
	return []keys.Table{{Title: "Train", Active: shown, Bindings: []keys.Binding{
		{Keys: "space", Brief: pause, Help: "Pause, or continue", Off: !run.Status.State.Live(),
			Do: keys.Start(func() tea.Cmd { return m.send(command) })},
		{Keys: "s", Brief: "stop", Help: "Save a checkpoint and stop", Off: !run.Status.State.Live(),
			Do: keys.Start(func() tea.Cmd { return m.send(sessions.CommandStop) })},
		{Keys: "r", Brief: "resume", Help: "Resume from the last checkpoint", Off: !run.Resumable(), Do: keys.Start(m.resume)},
		{Keys: "c", Brief: "compare", Help: "Summarize with this run in Compare", Off: len(run.Checkpoints) == 0,
			Do: keys.Start(func() tea.Cmd { return m.desk.Open(run.Name, desk.Compare) })},
		{Keys: "tab shift+tab", Label: "tab", Brief: ((m.page + 1) % pageCount).String(), Help: "Turn to the curves, the samples or the log",
			Do: keys.Step(m.turn)},
		{Keys: "up down k j", Label: "↑↓", Brief: upDown, Help: "Choose a constraint among many, or scroll the samples or the log",
			Off: m.page == curvesPage && (!m.crowded() || !m.showsCMDP()), Do: keys.Step(m.step)},
		{Keys: "pgup pgdown", Help: "Scroll by a page", Off: m.page == curvesPage,
			Do: keys.Step(func(by int) { m.hold(); m.scroll.Page(by) })},
		{Keys: "n", Brief: "new run", Help: "Set up a new run", Do: keys.Start(func() tea.Cmd { return desk.Send(desk.NewRun{}) })},
		{Keys: "p", Brief: "phase", Help: "Switch between the curves of the two phases", Off: m.page != curvesPage || !m.history.reachedCMDP(),
			Do: keys.Call(func() { m.lookingBack = !m.lookingBack })},
	}}}
}

func (m *Monitor) send(command sessions.Command) tea.Cmd {
	m.pending = command
	return desk.Command(m.run, command)
}

func (m *Monitor) resume() tea.Cmd {
	cmd := m.desk.Launch(m.run.Run)
	m.run.Awaited, m.run.Silent = true, false
	return cmd
}

func (m *Monitor) turn(by int) {
	m.page = page(widget.Cycle(int(m.page)+by, int(pageCount)))
	m.scroll.Reset()
}

func (m *Monitor) step(by int) {
	if m.page == curvesPage {
		m.chosen = widget.Cycle(m.chosen+by, len(m.run.Settings.Constraints))
		return
	}
	m.hold()
	m.scroll.Move(by)
}

// hold fixes the samples as the reader scrolls away from the newest.
func (m *Monitor) hold() {
	if m.scroll.AtTop() {
		m.held = slices.Clone(m.history.samples)
	}
}
