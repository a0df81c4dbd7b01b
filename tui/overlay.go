package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"reins/tui/internal/keys"
)

// overlay is what lies over the screen and has its keys.
type overlay int

const (
	noOverlay overlay = iota
	helpOverlay
	commandOverlay
)

func (w *workbench) toggle(o overlay) {
	if w.overlay == o {
		o = noOverlay
	}
	w.overlay = o
	w.overlayScroll.Reset()
}

func (w *workbench) overlayKeys() []keys.Binding {
	return []keys.Binding{
		{Keys: "esc", Brief: "close", Help: "Close", Do: keys.Call(func() { w.overlay = noOverlay })},
		{Keys: "up down k j pgup pgdown", Label: "↑↓", Brief: "scroll", Help: "Scroll by lines or pages", Do: func(key string) tea.Cmd {
			if strings.HasPrefix(key, "pg") {
				w.overlayScroll.Page(keys.Direction(key))
			} else {
				w.overlayScroll.Move(keys.Direction(key))
			}
			return nil
		}},
	}
}
