package tui

import (
	tea "charm.land/bubbletea/v2"

	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
)

// mouse turns to a tab that is clicked, and passes on what happens within the
// screen, in the screen's own coordinates. A release is passed on wherever it
// happens, so that a drag always ends.
func (w *workbench) mouse(msg tea.MouseMsg) tea.Cmd {
	at := msg.Mouse()
	_, clicked := msg.(tea.MouseClickMsg)
	_, released := msg.(tea.MouseReleaseMsg)
	at.Y -= headerHeight
	switch {
	case tooSmall(w.window):
		return nil
	case at.Y < 0 && clicked && at.Button == tea.MouseLeft:
		return w.clickTab(at.X)
	case !released && (at.Y < 0 || at.Y >= w.window.Height-headerHeight-len(w.footer(w.window))):
		return nil
	}
	switch msg.(type) {
	case tea.MouseClickMsg:
		return w.input(tea.MouseClickMsg(at))
	case tea.MouseReleaseMsg:
		return w.input(tea.MouseReleaseMsg(at))
	case tea.MouseWheelMsg:
		return w.input(tea.MouseWheelMsg(at))
	}
	return w.input(tea.MouseMotionMsg(at))
}

func (w *workbench) clickTab(x int) tea.Cmd {
	logo, tabs := w.tabs(w.window)
	x -= draw.Width(logo)
	for i, tab := range tabs {
		if 0 <= x && x < draw.Width(tab) {
			return w.turnTo(desk.Tab(i))
		}
		x -= draw.Width(tab)
	}
	return nil
}
