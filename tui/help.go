package tui

import (
	"reins/tui/internal/draw"
	"reins/tui/internal/keys"
	"reins/tui/internal/layout"
)

// helpBesideWidth has room for the keys that work everywhere beside the screen's own.
const helpBesideWidth = 160

func (w *workbench) helpKeys() keys.Table {
	return keys.Table{Title: "Help", Active: true, Bindings: w.overlayKeys()}
}

// help lists the keys of the screen behind it, and those that work everywhere.
func (w *workbench) help(a draw.Area) []string {
	inside := a.Inside()
	var lines []string
	if a.Width >= helpBesideWidth {
		left, right := inside.CutLeft(inside.Width * 3 / 5)
		own, global := helpLines(left, w.screen().Keys()...), helpLines(right, w.globalKeys(false))
		height := max(len(own), len(global))
		lines = draw.Beside(left.Sized(left.Width, height).Fill(own...), right.Sized(right.Width, height).Fill(global...))
	} else {
		lines = helpLines(inside, append(w.screen().Keys(), w.globalKeys(false))...)
	}
	pane := draw.Pane{Title: a.Focus.Render("Keys"), Focused: true}
	return w.overlayScroll.Pane(a, pane, lines)
}

// helpLines lists the active tables, dimming the keys that have nothing to act on.
func helpLines(a draw.Area, tables ...keys.Table) (lines []string) {
	const keyWidth, gap = 12, 2
	for _, table := range tables {
		if !table.Active {
			continue
		}
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, a.Strong.Render(table.Title))
		for _, binding := range table.Bindings {
			key, width := a.Key.Render(binding.Shown()), a.Width-keyWidth-gap
			text := draw.Wrap(binding.Help, width)
			if binding.Off {
				key, text = a.Muted.Render(binding.Shown()), draw.Paragraph(a.Muted, binding.Help+" (not now)", width)
			}
			if draw.Width(key) > keyWidth {
				lines, key = append(lines, key), ""
			}
			lines = append(lines, layout.Labelled(draw.Right(key, keyWidth), keyWidth+gap, text)...)
		}
	}
	return lines
}
