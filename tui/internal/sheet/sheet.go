// Package sheet is what the forms share: rows of fields above a start button,
// their keys, and a remark on the row in focus.
package sheet

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"reins/tui/internal/keys"
	"reins/tui/internal/widget"
)

// Sheet moves among a form's fields and edits them.
type Sheet struct {
	// Fields returns the rows that show now.
	Fields func() []*Field
	// Changed is called after the focus has moved or an option has changed.
	Changed func() tea.Cmd
	// Button names the action of enter.
	Button string

	// Focus is nil on the button, where the number keys and q still work.
	Focus *Field
	// Problem shows until a field is changed.
	Problem string
	list    widget.List
}

// Refuse goes to a field and says what is wrong with it.
func (s *Sheet) Refuse(field *Field, problem string) { s.Focus, s.Problem = field, problem }

// Edit gives a key or a paste to the focused field, and reports whether its text changed.
func (s *Sheet) Edit(msg tea.Msg) bool {
	if !s.typing() || !s.Focus.Text.Edit(msg) {
		return false
	}
	s.Focus.Edited, s.Problem = true, ""
	return true
}

func (s *Sheet) typing() bool { return s.Focus != nil && s.Focus.Text != nil }

// Keys returns the sheet's keys on a screen. start and back are nil while they make no sense.
func (s *Sheet) Keys(screen string, shown bool, start, back keys.Action, backHelp string) []keys.Table {
	enter := keys.Binding{Keys: "enter", Brief: "start", Help: s.Button, Off: start == nil, Do: start}
	move := func(key string) tea.Cmd { return s.move(keys.Direction(key)) }
	return []keys.Table{
		{Title: screen + ": form", Active: shown && !s.typing(), Bindings: []keys.Binding{
			enter,
			{Keys: "up down k j tab shift+tab", Label: "↑↓", Brief: "field", Help: "Choose a field", Do: move},
			{Keys: "left right h l", Label: "←→", Brief: "option", Help: "Choose an option", Off: s.Focus == nil,
				Do: func(key string) tea.Cmd { return s.change(keys.Direction(key)) }},
			{Keys: "space", Brief: "tick", Help: "Tick the option, or untick it", Off: s.Focus == nil || s.Focus.Ticked == nil, Do: keys.Start(s.tick)},
			{Keys: "esc", Brief: "back", Help: backHelp, Off: back == nil, Do: back},
		}},
		{Title: screen + ": text field", Active: shown && s.typing(), Typing: true, Bindings: []keys.Binding{
			enter,
			{Keys: "up down shift+tab", Label: "↑↓", Brief: "field", Help: "Choose a field", Do: move},
			{Keys: "tab", Help: "Complete a path, or go to the next field", Do: keys.Start(s.tab)},
			{Keys: "esc", Brief: "leave field", Help: "Leave the field", Do: keys.Start(func() tea.Cmd { s.Focus = nil; return s.Changed() })},
		}},
	}
}

// move steps the focus through the fields and the button, in a ring.
func (s *Sheet) move(by int) tea.Cmd {
	ring := append(s.Fields(), nil)
	s.Focus = ring[widget.Cycle(slices.Index(ring, s.Focus)+by, len(ring))]
	return s.Changed()
}

func (s *Sheet) change(by int) tea.Cmd {
	s.Focus.Chosen = widget.Cycle(s.Focus.Chosen+by, len(s.Focus.Options))
	s.Focus.Edited, s.Problem = true, ""
	return s.Changed()
}

func (s *Sheet) tick() tea.Cmd {
	s.Focus.Ticked[s.Focus.Chosen] = !s.Focus.Ticked[s.Focus.Chosen]
	return s.change(0)
}

func (s *Sheet) tab() tea.Cmd {
	if s.Focus.IsPath && s.Focus.Edited && s.Focus.Value() != "" {
		return s.Focus.Text.CompletePath()
	}
	return s.move(1)
}
