package tui

import (
	"reins/tui/internal/draw"
	"reins/tui/internal/keys"
)

func (w *workbench) helpKeys() keys.Table {
	return keys.Table{Title: "Help", Active: true, Bindings: []keys.Binding{
		{Keys: "esc", Brief: "close", Help: "Close the help", Do: keys.Call(func() { w.helping = false })},
		{Keys: "up down k j", Label: "↑↓", Brief: "scroll", Help: "Scroll", Do: keys.Step(w.helpScroll.Move)},
	}}
}

// help lists the keys of the screen behind it, dimming those with nothing to act on.
func (w *workbench) help(a draw.Area) []string {
	var lines []string
	for _, table := range append(w.screen().Keys(), w.globalKeys(false)) {
		if !table.Active {
			continue
		}
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, a.Strong.Render(table.Title))
		for _, binding := range table.Bindings {
			key, text := a.Key.Render(binding.Shown()), binding.Help
			if binding.Off {
				key, text = a.Muted.Render(binding.Shown()), a.Muted.Render(text+" (not now)")
			}
			lines = append(lines, draw.Right(key, 12)+"  "+text)
		}
	}
	pane := draw.Pane{Title: a.Focus.Render("Keys"), Focused: true}
	lines, pane.Corner = w.helpScroll.Window(a.Inside(), lines)
	return a.Pane(pane, lines...)
}
