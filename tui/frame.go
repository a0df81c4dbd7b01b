package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
	"reins/tui/internal/keys"
	"reins/tui/internal/plain"
)

// Below this size no screen can be read, so the workbench asks for more room.
const (
	leastWidth  = 44
	leastHeight = 12
)

const (
	headerHeight = 1
	// leastBodyHeight is what the least window leaves a screen.
	leastBodyHeight = leastHeight - 2
	// namedTabsWidth fits the name of every tab, and the state of a live run.
	namedTabsWidth = 66
	// roomyBarWidth leaves a screen enough of the key bar when every global key is on it.
	roomyBarWidth = 140
)

func tooSmall(a draw.Area) bool { return a.Width < leastWidth || a.Height < leastHeight }

func (w *workbench) View() tea.View {
	view := tea.NewView(strings.Join(w.frame(w.window), "\n"))
	view.AltScreen, view.WindowTitle, view.MouseMode = true, "reins", tea.MouseModeCellMotion
	return view
}

func (w *workbench) frame(a draw.Area) []string {
	if tooSmall(a) {
		return a.Centre(draw.Paragraph(a.Muted, fmt.Sprintf("reins needs %d×%d or more. q quits.", leastWidth, leastHeight), a.Width)...)
	}
	footer := w.footer(a)
	top, rest := a.CutTop(headerHeight)
	body, bottom := rest.CutBottom(len(footer))
	content := w.screen().View
	switch w.overlay {
	case helpOverlay:
		content = w.help
	case commandOverlay:
		content = w.command
	}
	return slices.Concat(top.Fill(w.header(a)), content(body), bottom.Fill(footer...))
}

func (w *workbench) footer(a draw.Area) []string { return append(w.noticeLines(a), w.keyBar(a)) }

func (w *workbench) tabs(a draw.Area) (logo string, tabs []string) {
	if a.Width >= 80 {
		logo = " " + a.Focus.Reverse(true).Render(" reins ") + " "
	}
	for i := range w.screens {
		switch tab := desk.Tab(i); {
		case tab == w.desk.Tab:
			tabs = append(tabs, a.Focus.Render(fmt.Sprintf("[%d %s]", i+1, tab)))
		case a.Width < namedTabsWidth:
			tabs = append(tabs, " "+a.Muted.Render(fmt.Sprint(i+1))+" ")
		default:
			tabs = append(tabs, " "+a.Muted.Render(fmt.Sprint(i+1))+" "+tab.String()+" ")
		}
	}
	return logo, tabs
}

// header has the tabs, and on the right any live run, so that one is never forgotten.
func (w *workbench) header(a draw.Area) string {
	logo, tabs := w.tabs(a)
	left := logo + strings.Join(tabs, "")
	room, device := a.Width-draw.Width(left)-3, a.Muted.Render(plain.Line(w.device))
	candidates := []string{device}
	if live := w.desk.LiveRuns(); len(live) > 0 {
		name, done := plain.Line(live[0].Name), draw.Percent(live[0].Status.Done)
		if len(live) > 1 {
			done += a.Muted.Render(fmt.Sprintf(" +%d", len(live)-1))
		}
		full, sign := name+" "+live[0].Badge(a.Theme)+" "+done, " "+live[0].Sign(a.Theme)
		candidates = []string{a.Dotted(full, device), full, name + sign + " " + done, draw.Cut(name, room-draw.Width(sign)) + sign}
	}
	for _, right := range candidates {
		if draw.Width(right) <= room {
			return draw.Spread(left, right+" ", a.Width)
		}
	}
	return left
}

func (w *workbench) noticeLines(a draw.Area) []string {
	if w.notice.Text == "" {
		return nil
	}
	lines := draw.Paragraph(a.Accent, w.notice.Text, a.Width-2)
	if w.notice.Failed {
		lines = draw.Paragraph(a.Bad, "✗ "+w.notice.Text, a.Width-2)
	}
	return draw.Indent(" ", lines[:min(len(lines), a.Height/4)])
}

// keyBar keeps help and quit in view, and gives the screen's keys the rest.
func (w *workbench) keyBar(a draw.Area) string {
	tables := w.keys()
	last := len(tables) - 1
	right := keys.Bar(a, tables[last])
	room := a.Width - draw.Width(right)
	return draw.Fit(keys.Bar(a.Sized(room, 1), tables[:last]...), room) + right
}
