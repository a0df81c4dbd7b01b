// Package panetest drives a part of a screen in tests, as its host would.
package panetest

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"reins/tui/internal/draw"
	"reins/tui/internal/keys"
)

// Hostile is text that would clear the screen, or bend a border.
const Hostile = "\x1b[2J北京👍🏽"

// Part is what a screen hosts.
type Part interface {
	Keys() keys.Table
	Update(tea.Msg) tea.Cmd
	View(draw.Area) []string
}

// Driver runs a part's commands at once, and keeps their messages.
type Driver struct {
	*testing.T
	Part     Part
	Messages []tea.Msg
}

// Must ends the test at an error.
func (d *Driver) Must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

// Run runs a command, and all that follow from it.
func (d *Driver) Run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, cmd := range msg {
			d.Run(cmd)
		}
	default:
		d.Messages = append(d.Messages, msg)
		d.Run(d.Part.Update(msg))
	}
}

// Press presses keys, whose names are separated by spaces. Each must do something.
func (d *Driver) Press(names string) {
	d.Helper()
	for name := range strings.FieldsSeq(names) {
		cmd, bound := keys.Dispatch(name, d.Part.Keys())
		if !bound {
			d.Fatalf("%s does nothing in\n%s", name, d.Text(80, 20))
		}
		d.Run(cmd)
	}
}

// Type types into the field in focus.
func (d *Driver) Type(text string) {
	d.Helper()
	for _, r := range text {
		if _, bound := keys.Dispatch(string(r), d.Part.Keys()); bound || !d.Part.Keys().Typing {
			d.Fatalf("%q cannot be typed", r)
		}
		d.Run(d.Part.Update(tea.KeyPressMsg{Code: r, Text: string(r)}))
	}
}

func (d *Driver) view(width, height int) []string {
	return d.Part.View(draw.Area{Width: width, Height: height, Theme: draw.NewTheme(true)})
}

// Text is the part as a reader without colour sees it.
func (d *Driver) Text(width, height int) string {
	return ansi.Strip(strings.Join(d.view(width, height), "\n"))
}

// Sees checks that phrases show in order, however they wrap, in what an 80 × 24 terminal leaves for a part.
func (d *Driver) Sees(phrases ...string) {
	d.Helper()
	frame := d.Text(80, 20)
	rest := strings.Join(strings.Fields(strings.ReplaceAll(frame, "│", " ")), " ")
	for _, phrase := range phrases {
		var found bool
		if _, rest, found = strings.Cut(rest, phrase); !found {
			d.Fatalf("no %q in its place in\n%s", phrase, frame)
		}
	}
}

// Fits checks that the part fills areas of many sizes exactly, and lets nothing Hostile through.
func (d *Driver) Fits() {
	d.Helper()
	for _, width := range []int{200, 140, 80, 41, 14, 7, 6, 1, 0} {
		for _, height := range []int{46, 20, 9, 4, 2, 1, 0} {
			lines := d.view(width, height)
			if len(lines) != height {
				d.Fatalf("%d lines at %d × %d", len(lines), width, height)
			}
			for _, line := range lines {
				if draw.Width(line) != width || strings.Contains(line, "\x1b[2J") || strings.Contains(line, "\n") {
					d.Fatalf("at %d × %d: %q", width, height, line)
				}
			}
		}
	}
}
