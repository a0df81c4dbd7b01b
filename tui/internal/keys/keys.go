// Package keys declares each key once. Dispatch, the key bar, the help screen
// and the manual's key table all read the same tables.
package keys

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"reins/tui/internal/draw"
)

// Binding is one action and the keys that call it.
type Binding struct {
	// Keys are Bubble Tea's key names, separated by spaces.
	Keys string
	// Label is how the keys are shown, where that differs from Keys.
	Label string
	// Brief is the word on the key bar. Without one, only the help shows the key.
	Brief string
	Help  string
	// Off is true while the action makes no sense.
	Off bool
	Do  Action
}

// Action is told which of a binding's keys was pressed.
type Action func(key string) tea.Cmd

// Call makes an action of a change that starts no work.
func Call(change func()) Action {
	return func(string) tea.Cmd { change(); return nil }
}

// Start makes an action of a function that starts work.
func Start(work func() tea.Cmd) Action {
	return func(string) tea.Cmd { return work() }
}

// Step makes one action for a pair of directions: -1 for the keys that go back, else +1.
func Step(move func(by int)) Action {
	return func(key string) tea.Cmd { move(Direction(key)); return nil }
}

// Direction is -1 for the keys that go up, left or back, and +1 for the others.
func Direction(key string) int {
	switch key {
	case "up", "k", "left", "h", "pgup", "home", "shift+tab", "[", "p":
		return -1
	}
	return 1
}

// Shown is how the binding's keys are written for the reader.
func (b Binding) Shown() string {
	if b.Label != "" {
		return b.Label
	}
	return b.Keys
}

// Table holds the keys of one mode of a screen.
type Table struct {
	Title string
	// Active is true while the screen is in this mode.
	Active bool
	// Typing is true when keys that are not bound here go into a field.
	Typing   bool
	Bindings []Binding
}

// Enabled lists the bindings that work now.
func Enabled(tables ...Table) []Binding {
	var enabled []Binding
	for _, table := range tables {
		for _, binding := range table.Bindings {
			if table.Active && !binding.Off {
				enabled = append(enabled, binding)
			}
		}
	}
	return enabled
}

// Typing reports whether a field has the keyboard.
func Typing(tables ...Table) bool {
	return slices.ContainsFunc(tables, func(t Table) bool { return t.Active && t.Typing })
}

// Dispatch calls the action bound to a key, and reports whether there was one.
func Dispatch(key string, tables ...Table) (tea.Cmd, bool) {
	for _, binding := range Enabled(tables...) {
		if slices.Contains(strings.Fields(binding.Keys), key) {
			return binding.Do(key), true
		}
	}
	return nil, false
}

// Bar lists as many of the enabled keys as fit the area's width, in their order.
func Bar(a draw.Area, tables ...Table) string {
	bar := ""
	for _, binding := range Enabled(tables...) {
		if binding.Brief == "" {
			continue
		}
		entry := " " + a.Key.Render(binding.Shown()) + " " + a.Muted.Render(binding.Brief) + " "
		if draw.Width(bar+entry) > a.Width {
			break
		}
		bar += entry
	}
	return bar
}
