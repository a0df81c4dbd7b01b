// Package monitor follows one run: its curves, constraints, samples and log.
package monitor

import (
	tea "charm.land/bubbletea/v2"

	"reins/sessions"
	"reins/tui/internal/desk"
	"reins/tui/internal/widget"
)

type page int

const (
	curvesPage page = iota
	samplesPage
	logPage
	pageCount
)

func (p page) String() string { return [...]string{"curves", "samples", "log"}[p] }

// Monitor reads a run's record whenever the desk sees the run change.
type Monitor struct {
	desk *desk.Desk
	run  desk.Run

	follower *sessions.Follower
	// reading is true while the follower is in use, and stale if the run changed meanwhile.
	reading, stale bool
	caughtUp       bool
	history        history
	output         string
	problem        error

	// pending is a command that the trainer has not obeyed yet.
	pending sessions.Command

	page page
	// lookingBack shows the likelihood phase of a run that is past it.
	lookingBack bool
	// chosen is the constraint whose curves show when there are too many for all to.
	chosen                 int
	verdictList, chartList widget.List
	// held are the samples that the reader has scrolled into, which new ones must not push away.
	held   []sessions.Sample
	scroll widget.Scroll
}

type reading struct {
	follower *sessions.Follower
	batch    sessions.Batch
	output   string
	err      error
}

// New returns a monitor that follows nothing yet.
func New(d *desk.Desk) *Monitor { return &Monitor{desk: d} }

// Attached reports whether a run is being followed.
func (m *Monitor) Attached() bool { return m.follower != nil }

// crowded reports whether there are more constraints than a row has charts.
func (m *Monitor) crowded() bool {
	return m.Attached() && len(m.run.Settings.Constraints) > chartsInRow
}

// Attach follows one of the desk's runs from its beginning.
func (m *Monitor) Attach(name string) tea.Cmd {
	run, ok := m.desk.Run(name)
	if !ok || m.Attached() && m.run.Name == name {
		return nil
	}
	*m = Monitor{desk: m.desk, run: run, follower: run.Follow(), history: newHistory()}
	return m.read()
}

// Update takes what was read, and reads on if the run has changed.
func (m *Monitor) Update(msg tea.Msg) tea.Cmd {
	if !m.Attached() {
		return nil
	}
	switch msg := msg.(type) {
	case desk.Rescanned:
		run, ok := m.desk.Run(m.run.Name)
		if !ok {
			*m = Monitor{desk: m.desk}
			return nil
		}
		if obeyed(m.pending, run.Status.State) {
			m.pending = ""
		}
		changed := run.Live() || m.run.Live() || run.Status != m.run.Status
		if m.run = run; changed {
			return m.read()
		}
	case reading:
		if msg.follower != m.follower {
			return nil
		}
		m.history.add(msg.batch)
		m.reading, m.output = false, msg.output
		if msg.err != nil {
			m.problem = msg.err
		}
		m.caughtUp = m.caughtUp || !msg.batch.More
		if msg.batch.More || m.stale {
			return m.read()
		}
	}
	return nil
}

func obeyed(command sessions.Command, state sessions.State) bool {
	paused := state == sessions.StatePaused
	return !state.Live() || command == sessions.CommandPause && paused || command == sessions.CommandContinue && !paused
}

func (m *Monitor) read() tea.Cmd {
	if m.stale = m.reading; m.reading {
		return nil
	}
	m.reading = true
	follower, logPath := m.follower, m.run.LogPath()
	return func() tea.Msg {
		batch, err := follower.Next()
		return reading{follower, batch, readTail(logPath), err}
	}
}
