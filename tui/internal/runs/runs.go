// Package runs is the screen that lists every run, to open, compare, evaluate or remove.
package runs

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"reins/tui/internal/desk"
	"reins/tui/internal/keys"
	"reins/tui/internal/widget"
)

// Screen is the list of runs above the details of the chosen one.
type Screen struct {
	desk *desk.Desk
	// name keeps the choice on one run while others come and go; row stands in when it has gone.
	name string
	row  int
	// doomed is the run whose removal waits for a yes.
	doomed string
	list   widget.List
}

// New returns the screen.
func New(d *desk.Desk) *Screen { return &Screen{desk: d} }

// Update moves the choice to the run last opened, and fixes it on a run once the list is in view.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case desk.Opened:
		s.name = msg.Run
	case desk.Shown:
		s.doomed = ""
	}
	if s.desk.Tab == desk.Runs && len(s.desk.Runs) > 0 {
		s.move(0)
	}
	return nil
}

func (s *Screen) chosenRow() int {
	if i := slices.IndexFunc(s.desk.Runs, func(r desk.Run) bool { return r.Name == s.name }); i >= 0 {
		return i
	}
	return widget.Clamp(s.row, len(s.desk.Runs))
}

func (s *Screen) move(rows int) {
	s.row = widget.Clamp(s.chosenRow()+rows, len(s.desk.Runs))
	s.name = s.desk.Runs[s.row].Name
}

// Keys returns the keys of the list and of the question before a removal.
func (s *Screen) Keys() []keys.Table {
	var run desk.Run
	none := len(s.desk.Runs) == 0
	if !none {
		run = s.desk.Runs[s.chosenRow()]
	}
	open := func(tab desk.Tab) keys.Action {
		return keys.Start(func() tea.Cmd { return s.desk.Open(run.Name, tab) })
	}
	return []keys.Table{
		{Title: "Runs", Active: s.doomed == "", Bindings: []keys.Binding{
			{Keys: "enter", Brief: "open", Help: "Open the run in Train, attaching if it is live", Off: none || run.Err != nil, Do: open(desk.Train)},
			{Keys: "c", Brief: "compare", Help: "Summarize with the run in Compare", Off: len(run.Checkpoints) == 0, Do: open(desk.Compare)},
			{Keys: "e", Brief: "evaluate", Help: "Set up an evaluation of the run", Off: len(run.Checkpoints) == 0 || run.Err != nil, Do: open(desk.Evaluate)},
			{Keys: "n", Brief: "new run", Help: "Set up a new run",
				Do: keys.Start(func() tea.Cmd { return tea.Batch(desk.Send(desk.NewRun{}), s.desk.Show(desk.Train)) })},
			{Keys: "d", Brief: "remove", Help: "Remove the run, after asking", Off: none, Do: keys.Start(func() tea.Cmd { return s.ask(run) })},
			{Keys: "up down k j", Label: "↑↓", Brief: "choose", Help: "Choose a run", Off: none, Do: keys.Step(s.move)},
			{Keys: "pgup pgdown", Help: "Move a page through the list", Off: none, Do: keys.Step(func(by int) { s.move(by * s.list.Page()) })},
		}},
		{Title: "Runs: remove", Active: s.doomed != "", Bindings: []keys.Binding{
			{Keys: "y", Brief: "remove", Help: "Remove the run and its checkpoints", Do: keys.Start(s.remove)},
			{Keys: "n esc", Brief: "keep", Help: "Keep it", Do: keys.Call(func() { s.doomed = "" })},
		}},
	}
}

func (s *Screen) ask(run desk.Run) tea.Cmd {
	if run.Live() {
		return desk.Send(desk.Notice{Text: run.Name + " has a trainer: open it and stop it first.", Failed: true})
	}
	s.doomed = run.Name
	return nil
}

func (s *Screen) remove() tea.Cmd {
	name := s.doomed
	s.doomed = ""
	return s.desk.Remove(name)
}
