package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
)

const (
	narrowestColumn = 20
	// twoRowHeight is the least height at which many columns go in two rows.
	twoRowHeight = 32
)

// View draws the summaries above their source.
func (s *Screen) View(a draw.Area) []string {
	switch {
	case s.picker != nil:
		return s.picker.over(a, s.comparison)
	case s.asking != nil:
		return s.asking.Over(a, s.comparison)
	}
	return s.comparison(a)
}

func (s *Screen) comparison(a draw.Area) []string {
	if s.job == nil {
		return a.Message(a.Accent, "No document is chosen", "Press 1 to choose, open or paste one.")
	}
	top, body := a.CutTop(2)
	columns := s.layout(body)
	upper, lower := body.CutTop(s.summariesHeight(body, columns))
	return slices.Concat(top.Fill(s.documentLine(top), s.requestLine(top)), s.summaries(upper, columns), s.sourcePanes(lower))
}

func (s *Screen) documentLine(a draw.Area) string {
	place := fmt.Sprintf("%d/%d ", s.desk.Chosen+1, len(s.desk.Documents))
	return draw.Spread(" "+a.Strong.Render(plain.Line(s.job.document.Label())), a.Muted.Render(place), a.Width)
}

// requestLine names the model, and gives every column's outcome, since not all may be in view.
func (s *Screen) requestLine(a draw.Area) string {
	j := s.job
	model := a.Accent.Render(plain.Line(cmp.Or(j.described.Name, j.model)))
	var forced, cancelled string
	if j.strict {
		forced = a.Warn.Render("lengths forced")
	}
	if j.cancelled {
		cancelled = a.Warn.Render("cancelled")
	}
	var outcomes []string
	for i, c := range j.columns {
		if !c.Request.AsksLength() {
			continue
		}
		label := strconv.Itoa(size(c.Request))
		if i == s.focused() {
			label = a.Hue(i).Bold(true).Underline(true).Render(label)
		}
		outcomes = append(outcomes, label+c.sign(a.Theme))
	}
	right := ""
	if len(outcomes) > 0 {
		unit := "bins "
		if j.requests[0].Words != 0 {
			unit = "words "
		}
		right = a.Muted.Render(unit) + strings.Join(outcomes, " ") + " "
	}
	return draw.Spread(" "+a.Dotted(model, forced, cancelled), right, a.Width)
}

// layout says how many columns are in view, and how many of those in a row.
type layout struct{ shown, perRow int }

func (s *Screen) layout(a draw.Area) layout {
	count := len(s.columns())
	fit := max(a.Width/narrowestColumn, 1)
	switch half := (count + 1) / 2; {
	case s.zoomed || count < 2:
		return layout{1, 1}
	case count > 5 && half <= fit && a.Height >= twoRowHeight && !s.reading:
		return layout{count, half}
	}
	return layout{min(count, fit), min(count, fit)}
}

// summariesHeight gives the columns what a full summary needs, and the source the rest.
// It goes by what was asked for, so that nothing moves while the words come in.
func (s *Screen) summariesHeight(body draw.Area, l layout) int {
	const cellsPerWord, lastBinWords, frame, leastSource = 7, 85, 3, 5
	width := min(max(body.Width/l.perRow-4, 1), draw.ReadingWidth)
	words := lastBinWords
	for _, c := range s.columns() {
		words = max(words, c.Request.Words)
		if c.done {
			words = max(words, c.Words)
		}
	}
	needed := (l.shown + l.perRow - 1) / l.perRow * max(words*cellsPerWord/width+1+frame, 9)
	if s.reading {
		return min(needed, body.Height/3)
	}
	if body.Height < 12 {
		return body.Height
	}
	return min(needed, body.Height-max(leastSource, body.Height/4))
}

func (s *Screen) summaries(a draw.Area, l layout) []string {
	j := s.job
	started := slices.ContainsFunc(j.columns, func(c column) bool { return c.done || c.Summary != "" })
	switch {
	case j.err != nil:
		return a.Message(a.Bad, "✗ No summaries", j.err.Error(), "Press r to try again, or m for another model.")
	case !started && j.cancelled:
		return a.Message(a.Warn, "Cancelled", "Press r to write again.")
	case !started:
		return s.waiting(a)
	case j.uncontrolled:
		left, right := a.CutLeft(a.Width / 2)
		return draw.Beside(s.columnPane(left, 0), noControlPane(right, j.described.Name))
	}
	first, _ := s.shownColumns.Window(s.focused(), len(j.columns), l.shown)
	return a.Grid(l.shown, l.perRow, func(i int, in draw.Area) []string { return s.columnPane(in, first+i) })
}

func (s *Screen) waiting(a draw.Area) []string {
	progress := s.job.progress
	activity := plain.Line(cmp.Or(progress.Activity, "loading "+s.job.model))
	lines := []string{a.Accent.Render(draw.Cut(activity, a.Width-3) + "…")}
	if progress.Bytes && progress.Total > 0 {
		lines = append(lines, "",
			a.Bar(float64(progress.Done)/float64(progress.Total), min(a.Width-4, 40)),
			a.Muted.Render(fmt.Sprintf("%d of %d MB", progress.Done/1e6, progress.Total/1e6)))
	}
	return a.Centre(lines...)
}

func noControlPane(a draw.Area, model string) []string {
	width := min(a.Inside().Width, 72)
	lines := append(draw.Paragraph(a.Muted, model+" was not trained to write to length. To compare bins:", width), "")
	for _, way := range [][2]string{
		{"3", "train a run"},
		{"m", "choose a run you have"},
		{"s", "force lengths by strict decoding"},
	} {
		lines = append(lines, a.Key.Render(way[0])+"  "+way[1])
	}
	return a.Pane(draw.Pane{Title: a.Muted.Render("no length control")}, lines...)
}
