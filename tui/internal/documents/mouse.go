package documents

import (
	tea "charm.land/bubbletea/v2"

	"reins/tui/internal/widget"
)

// listTop is the line of the list's first row, under the heading and the border.
const listTop = 2

// listed is where the list was last drawn: its width, and the range of its rows.
type listed struct{ width, from, to int }

// mouse chooses a document by a click or the wheel, and scrolls the preview.
func (s *Screen) mouse(msg tea.MouseMsg) {
	inList := msg.Mouse().X < s.listed.width
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		if inList {
			s.choose(s.desk.Chosen + widget.Wheel(msg))
		} else {
			s.preview.Move(widget.Wheel(msg))
		}
	case tea.MouseClickMsg:
		if row := s.listed.from + msg.Y - listTop; inList && s.listed.from <= row && row < s.listed.to {
			s.choose(row)
		}
	}
}
