package monitor

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"reins/sessions"
	"reins/tui/internal/draw"
	"reins/tui/internal/keys"
)

// mode says what has the keyboard.
type mode int

const (
	watching mode = iota
	picking
	steering
	inspecting
	browsingPins
)

func (m *Monitor) mode() mode {
	switch {
	case m.forms.Open():
		return steering
	case m.inspector.Open():
		return inspecting
	case m.picker.open:
		return picking
	case m.page == pinsPage:
		return browsingPins
	}
	return watching
}

// Command does what the open form would, or else prints the figures behind the curves.
func (m *Monitor) Command() []string {
	switch m.mode() {
	case steering:
		return m.forms.Command()
	case browsingPins:
		return []string{"reins", "runs", "grid", m.run.Name}
	}
	return []string{"reins", "runs", "events", m.run.Name}
}

// Copyable is the summary in focus, or else the latest sample.
func (m *Monitor) Copyable() string {
	switch mode := m.mode(); {
	case mode == inspecting:
		return m.inspector.Copyable()
	case mode == browsingPins:
		return m.grid.Copyable()
	case mode == watching && m.page != logPage && len(m.history.samples) > 0:
		return m.history.samples[len(m.history.samples)-1].Summary
	}
	return ""
}

func (m *Monitor) steerable() bool {
	return m.Attached() && m.run.Status.State != sessions.StateFinished
}

func (m *Monitor) banKey() keys.Binding {
	return keys.Binding{Keys: "b", Brief: "ban", Help: "Ban a phrase, such as the one that an alarm names", Off: !m.steerable(),
		Do: keys.Start(func() tea.Cmd { return m.forms.Ban(m.run, m.suspect()) })}
}

// fork offers the checkpoint nearest to the cursor.
func (m *Monitor) fork() tea.Cmd {
	step, pointing := m.window.Cursor()
	if m.forking = true; !pointing {
		step = 0
	}
	return m.forms.Fork(m.run, step)
}

func (m *Monitor) inspect() tea.Cmd {
	step, _ := m.cursor()
	return m.inspector.Show(step)
}

// inspectorKeys take the cursor along to the step that the reader goes to.
func (m *Monitor) inspectorKeys() keys.Table {
	table := m.inspector.Keys()
	for i, binding := range table.Bindings {
		table.Bindings[i].Do = func(key string) tea.Cmd {
			before := m.inspector.Step()
			cmd := binding.Do(key)
			if step := m.inspector.Step(); step != before {
				m.window.Point(step)
			}
			return cmd
		}
	}
	table.Bindings = append(table.Bindings, m.banKey())
	return table
}

func (m *Monitor) gridKeys() keys.Table {
	table := m.grid.Keys()
	table.Bindings = slices.Concat([]keys.Binding{m.turnKey()}, table.Bindings, []keys.Binding{
		{Keys: "esc", Help: "Go back to the curves", Do: keys.Start(func() tea.Cmd { return m.turnTo(curvesPage) })},
	})
	return table
}

// inspectorPage keeps the focused chart above the samples, where there is room.
func (m *Monitor) inspectorPage(a draw.Area) []string {
	const roomyHeight = 34
	if a.Height < roomyHeight {
		return m.inspector.View(a)
	}
	top, rest := a.CutTop(a.Height / 4)
	return append(m.oneChart(top, m.focused()), m.inspector.View(rest)...)
}
