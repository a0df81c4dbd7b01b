package compare

import (
	"fmt"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/metrics"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
	"reins/tui/internal/widget"
)

// column is one summary with its scores.
type column struct {
	draft
	// summary and source carry this column's marks. Only names are marked until it is done.
	summary, source passage
	rouge1          float64
	unsupported     int
	scroll          widget.Scroll
}

func (c *column) update(d draft, from source) {
	if c.source.words == nil {
		c.source = from.withNames(d.Request.Entities)
	}
	if c.done {
		return
	}
	c.draft = d
	if !d.done {
		return
	}
	c.summary = newPassage(d.Summary).withNames(d.Request.Entities)
	markCopying(c.summary, c.source, from)
	c.unsupported = markUnsupported(c.summary, from)
	if len(from.references) > 0 {
		c.rouge1 = 100 * metrics.Rouge(d.Summary, from.references, metrics.RougeOptions{}).Rouge1.F1
	}
}

// columnPane draws column i, with what was achieved directly under what was
// asked, and the summary from line level on.
func (s *Screen) columnPane(a draw.Area, i, level int) []string {
	j, c := s.job, &s.job.columns[i]
	inside := a.Inside()
	verdicts := inside.Sized(inside.Width, level).Fill(c.verdicts(inside, j)...)
	pinned := level
	if level > max(inside.Height/2, 1) {
		pinned = 0
	}
	_, rest := inside.CutTop(pinned)
	visible, more := c.scroll.Window(rest, slices.Concat(verdicts[pinned:], c.text(rest, j.running())))
	return a.Pane(draw.Pane{
		Title:   asked(a, c.Request, j.described.Bins),
		Footer:  c.scores(a, j),
		Corner:  more,
		Focused: i == s.focused() && !s.reading && len(j.columns) > 1,
	}, slices.Concat(verdicts[:pinned], visible)...)
}

func (c *column) text(a draw.Area, running bool) []string {
	width := min(a.Width, draw.ReadingWidth)
	switch {
	case !c.done && c.Summary == "":
		return nil
	case c.done && c.Words == 0:
		return draw.Paragraph(a.Muted, "(nothing)", width)
	case c.done:
		lines, _ := c.summary.lines(a.Sized(width, 0), false)
		return lines
	case !running:
		return draw.Wrap(c.Summary, width)
	}
	return draw.Wrap(c.Summary+"▌", width)
}

// label is a request, safe to show, in full or with its longest word cut short.
func label(request control.Request, short bool) string {
	if asksNothing(request) {
		return "plain summary"
	}
	text := request.String()
	if short && request.Asks(control.Abstractiveness) {
		text = strings.Replace(text, control.Abstractiveness, "abstr.", 1)
	}
	return plain.Line(text)
}

// asked is a column's title. A request of one part has room for the range that meets it.
func asked(a draw.Area, request control.Request, bins control.Bins) string {
	const borderAndPointer = 6
	full, short := a.Strong.Render(label(request, false)), a.Strong.Render(label(request, true))
	window := ""
	switch {
	case asksOnly(request, control.Length):
		window = " " + a.Muted.Render(bins.Window(request).String())
	case asksOnly(request, control.Abstractiveness):
		window = " " + a.Muted.Render(control.DensityRange(request.Abstractiveness))
	}
	wordings := []string{full + window, short + window, short}
	// The verdicts list the names too, so those give way first.
	if rest := withPart(request, control.Entity, control.Request{}); !asksNothing(rest) {
		wordings = append(wordings, a.Strong.Render(label(rest, true)))
	}
	return draw.Fitting(a.Width-borderAndPointer, wordings...)
}

func asksOnly(request control.Request, name string) bool {
	return request.Asks(name) && asksNothing(withPart(request, name, control.Request{}))
}

// scores gives what the verdicts do not, as far as there is room.
func (c *column) scores(a draw.Area, j *job) string {
	if !c.done {
		return ""
	}
	var parts []string
	if c.Capped {
		parts = append(parts, a.Warn.Render("cut off"))
	}
	if c.unsupported > 0 {
		parts = append(parts, a.Bad.Render(fmt.Sprint(c.unsupported, dagger)))
	}
	if len(j.source.references) > 0 {
		parts = append(parts, a.Muted.Render("R-1 ")+fmt.Sprintf("%.1f", c.rouge1))
	}
	if !c.Request.AsksLength() && !asksNothing(c.Request) {
		parts = append(parts, a.Muted.Render(draw.Count(c.Words, "word")))
	}
	if !c.Request.Asks(control.Abstractiveness) {
		parts = append(parts, a.Muted.Render("density ")+density(c.Density))
	}
	// The rest of the border is for the sign that there is more to read.
	room := a.Width - 7
	if a.Inside().Width >= 24 {
		room -= len(" more")
	}
	for len(parts) > 1 && draw.Width(a.Dotted(parts...)) > room {
		parts = parts[:len(parts)-1]
	}
	return a.Dotted(parts...)
}

// density has two decimals where they can decide the bin.
func density(value float64) string {
	if value < 10 {
		return fmt.Sprintf("%.2f", value)
	}
	return fmt.Sprintf("%.1f", value)
}
