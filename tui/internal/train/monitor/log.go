package monitor

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"reins/sessions"
	"reins/tui/internal/draw"
	"reins/tui/internal/layout"
)

// tailBytes is how much of the trainer's output is read.
const tailBytes = 8 << 10

// readTail returns the last whole lines of a file, or nothing if it cannot be read.
func readTail(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return ""
	}
	start := max(info.Size()-tailBytes, 0)
	tail := make([]byte, info.Size()-start)
	read, _ := file.ReadAt(tail, start)
	text := string(tail[:read])
	if _, whole, found := strings.Cut(text, "\n"); start > 0 && found {
		text = whole
	}
	return strings.TrimSpace(text)
}

// logPane shows the run's notes, newest first, and then the end of the trainer's own output.
func (m *Monitor) logPane(a draw.Area) []string {
	inside := a.Inside()
	var lines []string
	if m.run.Status.Error != "" {
		lines = append(draw.Paragraph(a.Bad, "✗ "+m.run.Status.Error, inside.Width), "")
	}
	for _, alarm := range m.lookout.alarms {
		lines = append(lines, layout.Labelled(a.Bad.Render("alarm"), 12, draw.Wrap(alarm.Words, inside.Width-12))...)
	}
	for _, event := range slices.Backward(m.history.remarks) {
		text := event.Message
		if text == "" && event.Kind == sessions.KindResume {
			text = "resumed from this checkpoint"
		}
		if text == "" {
			continue
		}
		label := a.Accent.Render(fmt.Sprintf("step %d", event.Step))
		for _, line := range draw.Wrap(text, inside.Width-12) {
			lines, label = append(lines, draw.Fit(label, 12)+line), ""
		}
	}
	if m.output != "" {
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = slices.Concat(lines, draw.Paragraph(a.Strong, "The end of "+m.run.LogPath(), inside.Width), draw.Paragraph(a.Muted, m.output, inside.Width))
	}
	pane := draw.Pane{Title: a.Strong.Render("log")}
	if len(lines) == 0 {
		return a.Pane(pane, inside.Message(a.Muted, "Nothing is logged yet")...)
	}
	return m.scroll.Pane(a, pane, lines)
}

// outputPane shows the last lines of the trainer's output.
func (m *Monitor) outputPane(a draw.Area) []string {
	lines := draw.Wrap(m.output, a.Inside().Width)
	return a.Pane(draw.Pane{Title: a.Muted.Render("the trainer's output")}, lines[max(len(lines)-a.Inside().Height, 0):]...)
}
