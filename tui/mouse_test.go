package tui

import (
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"reins/tui/internal/desk"
)

// mouseTrap is a screen that keeps what the mouse sends it.
type mouseTrap struct {
	desk.Screen
	got []tea.Msg
}

func (m *mouseTrap) Update(msg tea.Msg) tea.Cmd {
	m.got = append(m.got, msg)
	return nil
}

func TestTheMouseReachesTheScreenInItsOwnCoordinates(t *testing.T) {
	scenario(t, func(d *driver) {
		d.open(80, 24)
		trap := &mouseTrap{Screen: d.screen()}
		d.screens[desk.Documents] = trap
		for _, msg := range []tea.Msg{tea.MouseClickMsg{X: 3, Y: 1}, tea.MouseMotionMsg{X: 4, Y: 22}, tea.MouseWheelMsg{Y: 23}, tea.MouseReleaseMsg{Y: 23}} {
			d.deliver(msg)
		}
		if want := []tea.Msg{tea.MouseClickMsg{X: 3}, tea.MouseMotionMsg{X: 4, Y: 21}, tea.MouseReleaseMsg{Y: 22}}; !slices.Equal(trap.got, want) {
			d.Fatalf("got %#v", trap.got)
		}
	})
}

func TestClicksChooseADocumentAndATab(t *testing.T) {
	scenario(t, func(d *driver) {
		d.open(80, 24)
		d.send(tea.MouseClickMsg{X: 5, Y: 5, Button: tea.MouseLeft})
		d.sees("▸ Town clock")
		d.send(tea.MouseWheelMsg{X: 5, Y: 9, Button: tea.MouseWheelUp})
		d.sees("▸ Rooftop bees")
		d.send(tea.MouseClickMsg{X: strings.Index(d.text(), "Runs"), Button: tea.MouseLeft})
		d.sees("[4 Runs]")
	})
}
