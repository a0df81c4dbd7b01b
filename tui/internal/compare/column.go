package compare

import (
	"fmt"

	"reins/engine/control"
	"reins/metrics"
	"reins/tui/internal/draw"
	"reins/tui/internal/widget"
)

// column is one summary with its scores.
type column struct {
	draft
	rouge1, density float64
	fragments       []metrics.Fragment
	scroll          widget.Scroll
}

func (c *column) update(d draft, from source) {
	if d.done == c.done && d.Summary == c.Summary && d.Request.Equal(c.Request) {
		return
	}
	c.draft = d
	if !d.done {
		return
	}
	tokens := metrics.Tokens(d.Summary, from.tokenized)
	c.fragments = metrics.Fragments(from.tokens, tokens)
	c.density = metrics.Density(c.fragments, len(tokens))
	if len(from.references) > 0 {
		c.rouge1 = 100 * metrics.Rouge(d.Summary, from.references, metrics.RougeOptions{}).Rouge1.F1
	}
}

// columnPane draws column i, with what was achieved directly under what was asked.
func (s *Screen) columnPane(a draw.Area, i int) []string {
	j, c := s.job, &s.job.columns[i]
	_, text := a.Inside().CutTop(1)
	visible, more := c.scroll.Window(text, c.text(text, j.running()))
	return a.Pane(draw.Pane{
		Title:   asked(a, i, c.Request, j.described.Bins),
		Footer:  c.scores(a, j),
		Corner:  more,
		Focused: i == s.focused() && !s.reading && len(j.columns) > 1,
	}, append([]string{c.achieved(a, j)}, visible...)...)
}

func (c *column) text(a draw.Area, running bool) []string {
	width := min(a.Width, draw.ReadingWidth)
	switch {
	case !c.done && c.Summary == "":
		return nil
	case c.done && c.Words == 0:
		return draw.Paragraph(a.Muted, "(nothing)", width)
	case c.done || !running:
		return draw.Wrap(c.Summary, width)
	}
	return draw.Wrap(c.Summary+"▌", width)
}

func asked(a draw.Area, i int, request control.Request, bins control.Bins) string {
	name := a.Hue(i).Bold(true)
	if !request.AsksLength() {
		return name.Render("plain summary")
	}
	return name.Render(request.String()) + " " + a.Muted.Render(bins.Window(request).String())
}

func (c *column) achieved(a draw.Area, j *job) string {
	words := draw.Count(c.Words, "word")
	switch {
	case !c.done && j.running() && c.Summary == "":
		return a.Muted.Render("waiting…")
	case !c.done && j.running():
		return a.Muted.Render(fmt.Sprintf("writing… %d", metrics.WordCount(c.Summary)))
	case !c.done:
		return a.Warn.Render("unfinished")
	case !c.Request.AsksLength():
		return a.Muted.Render(words)
	case c.Met && j.strict:
		return a.Warn.Render(fmt.Sprintf("✓ forced to %d", c.Words))
	case c.Met:
		return a.Good.Render("✓ " + words)
	}
	return a.Bad.Render(fmt.Sprintf("✗ %s, %+d", words, c.Miss))
}

func (c *column) scores(a draw.Area, j *job) string {
	if !c.done {
		return ""
	}
	var rouge, density, capped string
	if len(j.source.references) > 0 {
		rouge = a.Muted.Render("R-1 ") + fmt.Sprintf("%.1f", c.rouge1)
	}
	if a.Width >= 38 {
		density = a.Muted.Render("density ") + fmt.Sprintf("%.1f", c.density)
	}
	if c.Capped {
		capped = a.Warn.Render("cut off")
	}
	return a.Dotted(capped, rouge, density)
}

// sign is the column's outcome in one character.
func (c *column) sign(t *draw.Theme) string {
	switch {
	case !c.done:
		return t.Muted.Render("…")
	case c.Met:
		return t.Good.Render("✓")
	}
	return t.Bad.Render("✗")
}
