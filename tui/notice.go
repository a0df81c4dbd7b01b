package tui

import (
	"strings"

	"reins/tui/internal/desk"
)

const pressToWatch = " Press 3 to watch."

// notify adds to a greeting that still shows, since an alarm can come before it has been read.
func (w *workbench) notify(notice desk.Notice) {
	if w.greeting != "" && w.notice.Text == w.greeting {
		notice.Text = w.greeting + " " + strings.TrimSuffix(notice.Text, pressToWatch)
	}
	w.notice = notice
}
