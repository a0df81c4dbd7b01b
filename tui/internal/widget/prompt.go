package widget

import (
	"reins/tui/internal/draw"
)

// Prompt asks one question in a pane.
type Prompt struct {
	*Field
	Title string
	// Hint says what may be typed. Problem takes its place when an answer is refused.
	Hint, Problem string
}

// Over draws the prompt at the top of an area, and the screen in what is left.
func (p *Prompt) Over(a draw.Area, screen func(draw.Area) []string) []string {
	width := a.Inside().Width
	below := draw.Paragraph(a.Muted, p.Hint, width)
	if p.Problem != "" {
		below = draw.Paragraph(a.Bad, "✗ "+p.Problem, width)
	}
	top, rest := a.CutTop(len(below) + 3)
	pane := draw.Pane{Title: a.Focus.Render(p.Title), Focused: true}
	return append(top.Pane(pane, append([]string{p.View(a.Theme, width)}, below...)...), screen(rest)...)
}
