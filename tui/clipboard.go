package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"reins/metrics"
	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
)

// mostCopied keeps the escape sequence under 100,000 bytes, since terminals drop long ones in silence.
const mostCopied = 74_000

// copyShown sends the command to the clipboard if that shows, and otherwise what the screen offers.
func (w *workbench) copyShown() tea.Cmd {
	if w.overlay == commandOverlay {
		return w.copyScript()
	}
	var text string
	if screen, ok := w.screen().(desk.Copier); ok {
		text = plain.Stripped(screen.Copyable())
	}
	if strings.TrimSpace(text) == "" {
		w.notice = desk.Notice{Text: "There is nothing to copy here now."}
		return nil
	}
	which := ""
	if len(text) > mostCopied {
		which, text = "the first ", strings.ToValidUTF8(text[:mostCopied], "")
	}
	return w.toClipboard(text, which+draw.Count(metrics.WordCount(text), "word"))
}

// toClipboard says "sent", since a terminal does not answer whether it took the text.
func (w *workbench) toClipboard(text, what string) tea.Cmd {
	lead := fmt.Sprintf("Sent %s to the clipboard: ", what)
	w.notice = desk.Notice{Text: lead + draw.Cut(plain.Line(text), w.window.Width-draw.Width(lead)-2)}
	return tea.SetClipboard(text)
}
