package widget

import tea "charm.land/bubbletea/v2"

// Wheel is -1 for a turn of the mouse's wheel up, +1 for one down, and 0 for one sideways.
func Wheel(msg tea.MouseWheelMsg) int {
	switch msg.Button {
	case tea.MouseWheelUp:
		return -1
	case tea.MouseWheelDown:
		return 1
	}
	return 0
}
