package form

import (
	tea "charm.land/bubbletea/v2"

	"reins/tui/internal/keys"
)

// Keys returns the form's keys. back, unless nil, leaves it for the run behind it.
func (f *Form) Keys(shown bool, back keys.Action) []keys.Table {
	typing := f.focus != nil && f.focus.text != nil
	start := keys.Binding{Keys: "enter", Brief: "start", Help: "Start training", Off: f.creating, Do: keys.Start(f.submit)}
	move := func(key string) tea.Cmd { return f.move(keys.Direction(key)) }
	return []keys.Table{
		{Title: "Train: form", Active: shown && !typing, Bindings: []keys.Binding{
			start,
			{Keys: "up down k j tab shift+tab", Label: "↑↓", Brief: "field", Help: "Choose a field", Do: move},
			{Keys: "left right h l space", Label: "←→", Brief: "change", Help: "Change the field", Off: f.focus == nil,
				Do: func(key string) tea.Cmd { return f.change(keys.Direction(key)) }},
			{Keys: "esc", Brief: "back", Help: "Go back to the open run", Off: back == nil, Do: back},
		}},
		{Title: "Train: text field", Active: shown && typing, Typing: true, Bindings: []keys.Binding{
			start,
			{Keys: "up down shift+tab", Label: "↑↓", Brief: "field", Help: "Choose a field", Do: move},
			{Keys: "tab", Help: "Complete a path, or go to the next field", Do: keys.Start(f.tab)},
			{Keys: "esc", Brief: "leave field", Help: "Leave the field", Do: keys.Start(func() tea.Cmd { f.focus = nil; return f.refresh() })},
		}},
	}
}

func (f *Form) tab() tea.Cmd {
	if (f.focus == f.corpus || f.focus == f.other) && f.focus.edited && f.focus.value() != "" {
		return f.focus.text.CompletePath()
	}
	return f.move(1)
}
