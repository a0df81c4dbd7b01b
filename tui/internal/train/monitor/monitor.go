// Package monitor follows one run: its curves beside those of others, its constraints, samples and log.
package monitor

import (
	tea "charm.land/bubbletea/v2"

	"reins/sessions"
	"reins/tui/internal/chart"
	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
	"reins/tui/internal/grid"
	"reins/tui/internal/inspect"
	"reins/tui/internal/steer"
	"reins/tui/internal/train/overlay"
	"reins/tui/internal/verdict"
	"reins/tui/internal/widget"
)

type page int

const (
	curvesPage page = iota
	samplesPage
	pinsPage
	logPage
	pageCount
)

var pageNames = [pageCount]string{"curves", "samples", "pins", "log"}

func (p page) String() string { return pageNames[p] }

// Monitor shows the run that it is attached to.
type Monitor struct {
	desk   *desk.Desk
	forker steer.Forker
	// source is the run that is followed. Until there is one, it has no follower.
	*source
	overlaid overlay.Set
	overlays []*source
	verdicts []verdict.Verdict
	lookout  *lookout
	// pending is a command that the trainer has not obeyed yet.
	pending sessions.Command

	page      page
	inspector *inspect.Inspector
	grid      *grid.Grid
	forms     *steer.Forms
	// forking is true once the form for a fork has been opened.
	forking bool
	picker  picker
	sight
	// held are the samples that the reader has scrolled into, which new ones must not push away.
	held   []sessions.Sample
	scroll widget.Scroll

	// frame is the last view while watching, kept until something changes, since a view is asked for after every message.
	frame     []string
	frameArea draw.Area
}

// sight is how the reader has set the charts, and where they were last drawn.
type sight struct {
	window chart.Window
	// lookingBack shows the likelihood phase of a run that is past it, and coversCMDP is the phase of the window.
	lookingBack, coversCMDP bool
	focus                   figure
	// constraint is the last one that had the focus.
	constraint string
	full       bool
	smoothing  int
	logScales  map[figure]bool
	drag       *drag

	tall                   bool
	pageTop                int
	placed                 []placed
	verdictList, chartList widget.List
}

// New returns a monitor that follows nothing yet.
func New(d *desk.Desk, forker steer.Forker) *Monitor {
	m := &Monitor{desk: d, forker: forker}
	m.begin(&source{})
	return m
}

// begin starts afresh on a source. Only the choice of runs to overlay is kept.
func (m *Monitor) begin(s *source) {
	*m = Monitor{
		desk: m.desk, forker: m.forker, overlaid: m.overlaid, source: s, lookout: &lookout{}, sight: sight{logScales: map[figure]bool{}},
		inspector: inspect.New(s.run.Run), grid: grid.New(m.desk, s.run.Run), forms: steer.New(m.desk, m.forker),
	}
}

// Attached reports whether a run is being followed.
func (m *Monitor) Attached() bool { return m.follower != nil }

// Attach follows one of the desk's runs from its beginning.
func (m *Monitor) Attach(name string) tea.Cmd {
	run, ok := m.desk.Run(name)
	if !ok || m.Attached() && m.run.Name == name {
		return nil
	}
	followed, read := m.sourceOf(run)
	overlays, readOverlays := m.overlaysBeside(name)
	if parent := run.Settings.Parent.Name; m.forking && parent == m.run.Name {
		read = tea.Batch(read, desk.Send(overlay.Chosen{Run: parent, On: true}))
	}
	m.begin(followed)
	m.overlays = overlays
	m.cover()
	return tea.Batch(read, readOverlays, m.judge())
}

// Update takes what was read, and reads on if a run has changed.
func (m *Monitor) Update(msg tea.Msg) tea.Cmd {
	m.overlaid.Update(m.desk, msg)
	if !m.Attached() {
		return nil
	}
	switch msg := msg.(type) {
	case desk.Rescanned:
		return m.rescanAll()
	case reading:
		return m.takeReading(msg)
	case overlay.Chosen, overlay.Replaced:
		m.frame = nil
		return m.updateOverlays()
	case searched:
		if msg.by == m.lookout {
			return m.takeAlarms(msg)
		}
	case rested:
		if msg.by.busy = false; msg.by == m.lookout && msg.by.stale {
			return m.searchForAlarms()
		}
	case tea.MouseMsg:
		m.frame = nil
		if mode := m.mode(); mode == watching || mode == browsingPins {
			return m.mouse(msg)
		}
	}
	return tea.Batch(m.inspector.Update(msg), m.grid.Update(msg), m.forms.Update(msg))
}

func (m *Monitor) updateOverlays() (read tea.Cmd) {
	m.overlays, read = m.overlaysBeside(m.run.Name)
	m.cover()
	return read
}

func (m *Monitor) rescanAll() tea.Cmd {
	run, ok := m.desk.Run(m.run.Name)
	if !ok {
		m.begin(&source{})
		return nil
	}
	if m.pending != "" && obeyed(m.pending, run.Status.State) {
		m.pending, m.frame = "", nil
	}
	overlays := len(m.overlays)
	cmds := []tea.Cmd{m.updateOverlays()}
	for _, s := range m.sources() {
		run, _ := m.desk.Run(s.run.Name)
		changed, read := s.rescan(run)
		if cmds = append(cmds, read); changed || len(m.overlays) != overlays {
			m.frame = nil
		}
		if changed && s == m.source && m.page == pinsPage {
			cmds = append(cmds, m.grid.Read())
		}
	}
	return tea.Batch(cmds...)
}

func (m *Monitor) takeReading(r reading) tea.Cmd {
	for _, s := range m.sources() {
		if s != r.source {
			continue
		}
		changed, read := s.take(r)
		if changed {
			// The start of CMDP does not take a reader away from a place in the likelihood curve.
			m.lookingBack = m.lookingBack || !m.coversCMDP && !m.window.Following()
			m.frame = nil
			m.cover()
		}
		if changed && s == m.source {
			read = tea.Batch(read, m.judge())
		}
		return read
	}
	return nil
}

func obeyed(command sessions.Command, state sessions.State) bool {
	paused := state == sessions.StatePaused
	return !state.Live() || command == sessions.CommandPause && paused || command == sessions.CommandContinue && !paused
}
