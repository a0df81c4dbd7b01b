package monitor

import (
	"fmt"
	"slices"

	"reins/tui/internal/chart"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
)

var markNames = map[rune]string{phaseSign: "phase", resumeSign: "resume", editSign: "edit", forkSign: "fork"}

// legend says where the reader is and what the marks mean, as far as the width allows, the most needed first.
func (m *Monitor) legend(a draw.Area) string {
	var entries []string
	add := func(mark, meaning string) { entries = append(entries, mark+" "+a.Muted.Render(meaning)) }
	step, pointing := m.window.Cursor()
	if pointing {
		entries = append(entries, a.Strong.Render(fmt.Sprintf("%c step %d", chart.CursorMark, step)))
	}
	if m.smoothing > 0 {
		add("─", fmt.Sprintf("mean of %d", m.smoothing))
		add(string(chart.RawMark), "raw")
	}
	for _, mark := range m.marks() {
		if pointing && mark.Step == step {
			entries = append(entries, a.Warn.Render(string(mark.Sign))+" "+draw.Cut(plain.Line(mark.text), a.Width-draw.Width(entries[0])-5))
		}
	}
	if !m.window.Following() && m.run.Live() {
		add(a.Warn.Render("held:"), "end follows again")
	}
	var signs []rune
	for _, mark := range m.marksIn(m.window.Steps()) {
		if !slices.Contains(signs, mark.Sign) {
			signs = append(signs, mark.Sign)
			add(a.Warn.Render(string(mark.Sign)), markNames[mark.Sign])
		}
	}
	switch {
	case m.smoothing > 0, len(m.overlays) > 0:
	case m.showsCMDP():
		add("─", "samples")
	default:
		add(a.Accent.Render("─"), "training")
	}
	add(a.Strong.Render(chart.Stroke(0).Check()), "validation")
	if m.showsCMDP() {
		add(string(chart.ThresholdMark), "threshold")
	}
	if m.smoothing == 0 {
		add(string(chart.RawMark), "range within a column")
	}

	legend := ""
	for _, entry := range entries {
		if draw.Width(legend+entry)+1 > a.Width {
			break
		}
		legend += entry + "  "
	}
	return legend[:max(len(legend)-1, 0)]
}
