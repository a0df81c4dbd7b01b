// Package contests is the part of Evaluate that shows what `reins contest` has
// kept: its tables, quality against compliance, and the outputs behind a cell.
package contests

import (
	tea "charm.land/bubbletea/v2"

	"reins/engine/contest"
	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
	"reins/tui/internal/export"
	"reins/tui/internal/keys"
	"reins/tui/internal/widget"
)

type mode int

const (
	listing mode = iota
	reading
	browsing
)

// Screen shows one of the list of contests, a finished one, or the outputs behind one of its cells.
type Screen struct {
	mode   mode
	shelf  shelf
	reader *reader
	behind *behind
}

// New returns the screen.
func New(d *desk.Desk) *Screen {
	return &Screen{shelf: shelf{store: d.Store}, reader: &reader{}, behind: &behind{}}
}

// Enter turns to the list.
func (s *Screen) Enter() tea.Cmd {
	s.mode = listing
	return s.Follow()
}

// Follow reads the list again, if it shows. An open contest stays as it was read, since running it again empties its record.
func (s *Screen) Follow() tea.Cmd {
	if s.mode != listing {
		return nil
	}
	return s.shelf.list()
}

// record is that of the contest which is open, or else chosen.
func (s *Screen) record() contest.Record {
	if s.mode == listing {
		return s.shelf.current().record
	}
	return s.reader.record
}

// Keys returns the keys of each mode, of which none is active unless the screen is shown.
func (s *Screen) Keys(shown bool, leave keys.Action, exporter *export.Prompt) []keys.Table {
	exportKey := exporter.Key("Export the contest's tables and plots", !s.record().Done, func() export.Subject { return export.Contest(s.record()) })
	open := keys.Call(func() { s.mode, s.reader = reading, newReader(s.record()) })
	return []keys.Table{
		s.shelf.keys(shown && s.mode == listing, open, leave, exportKey),
		s.reader.keys(shown && s.mode == reading, keys.Start(s.openCell), keys.Start(s.Enter), exportKey),
		s.behind.keys(shown && s.mode == browsing, keys.Call(func() { s.mode, s.behind = reading, &behind{} })),
	}
}

func (s *Screen) openCell() tea.Cmd {
	s.mode, s.behind = browsing, newBehind(s.shelf.store, s.reader.record, s.reader.focus)
	return s.behind.turn(0)
}

// Update takes what was read from disk, and the mouse's wheel.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case listed:
		s.shelf.take(msg)
	case loaded:
		s.behind.take(msg)
	case tea.MouseWheelMsg:
		[...]func(int){listing: s.shelf.move, reading: s.reader.step, browsing: s.behind.browser.Move}[s.mode](widget.Wheel(msg))
	}
	return nil
}

// View draws the mode that is open.
func (s *Screen) View(a draw.Area) []string {
	switch s.mode {
	case reading:
		return s.reader.view(a)
	case browsing:
		return s.behind.view(a)
	}
	return s.shelf.view(a)
}

// Command goes on with the contest, or prints its tables.
func (s *Screen) Command() []string { return command(s.record()) }

func command(record contest.Record) []string {
	if record.File == "" {
		return nil
	}
	return []string{"reins", "contest", record.File}
}

// Copyable is the chosen output, or the chosen cell in words.
func (s *Screen) Copyable() string {
	switch s.mode {
	case reading:
		return s.reader.sentence()
	case browsing:
		return s.behind.browser.Summary()
	}
	return ""
}
