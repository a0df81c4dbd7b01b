package grid

import (
	"fmt"
	"strings"

	"reins/engine/control"
	"reins/sessions"
	"reins/tui/internal/desk"
	"reins/tui/internal/diff"
	"reins/tui/internal/draw"
	"reins/tui/internal/layout"
	"reins/tui/internal/plain"
)

const (
	// A cell of one line has room for its outcome, and a taller one for some of its text.
	narrowCell, wideCell = 13, 34
	tallestCell          = 8
	// focusHeight holds a usual summary with its changes.
	focusHeight = 9
	// pairWidth is the least at which a summary and the one before stand side by side.
	pairWidth = 130
)

// View draws the grid of one pinned document above the cell in focus.
func (g *Grid) View(a draw.Area) []string {
	p, inside := g.page(), a.Inside()
	pane := draw.Pane{Title: a.Strong.Render("pinned documents")}
	if len(g.pages) > 0 {
		pane.Title = a.Dotted(a.Strong.Render(draw.Cut(plain.Line(p.ID), a.Width/5)), a.Muted.Render(draw.Cut(opening(p.Text), a.Width/2)))
		pane.Note = a.Muted.Render(fmt.Sprintf("pin %d of %d", g.index()+1, len(g.pages)))
	}
	switch {
	case !g.loaded:
		return a.Pane(pane, inside.Message(a.Accent, "reading the pins…")...)
	case g.err != nil && len(p.results) == 0:
		return a.Pane(pane, inside.Message(a.Bad, "✗ The pins could not be read", g.err.Error())...)
	case len(g.pages) == 0:
		return a.Pane(pane, inside.Message(a.Accent, "No document is pinned",
			"The run summarizes a pinned document at every validation, for several requests, so that you can read what training changes.", g.howToPin())...)
	case len(p.results) == 0:
		return a.Pane(pane, inside.Message(a.Accent, "No summaries of this document yet", g.whenFilled())...)
	case g.err != nil:
		pane.Footer = a.Bad.Render("✗ " + plain.Line(g.err.Error()))
	}
	rows := len(p.requests())
	room := max(a.Height-focusHeight, a.Height/2) - 3
	cellHeight := min(room/rows, tallestCell)
	if cellHeight < 3 {
		cellHeight = 1
	}
	top, bottom := a.CutTop(min(rows*cellHeight, max(room, 1)) + 3)
	lines, more := g.table(top.Inside(), p, cellHeight)
	pane.Corner = more
	return append(top.Pane(pane, lines...), g.focusPane(bottom, p)...)
}

func opening(text string) string {
	return plain.Line(strings.ToValidUTF8(text[:min(len(text), 400)], ""))
}

func (g *Grid) howToPin() string {
	if document, ok := g.desk.Document(); ok {
		return fmt.Sprintf("Press a to pin “%s”, or first choose another in Documents.", draw.Cut(plain.Line(document.Label()), 60))
	}
	return "Choose one in Documents, then come back and press a."
}

func (g *Grid) whenFilled() string {
	switch run, _ := g.desk.Run(g.run.Name); {
	case run.Live():
		return "The trainer writes them as it goes, and again at every validation."
	case run.Status.State == sessions.StateFinished:
		return "This run has finished, so it will write none. A fork takes the pins with it."
	}
	return "They will come once the run is resumed."
}

// table also returns a sign of the rows and columns that do not show.
func (g *Grid) table(a draw.Area, p page, cellHeight int) (lines []string, more string) {
	requests := p.requests()
	labels := make([]string, len(requests))
	for i, request := range requests {
		labels[i] = plain.Line(request.Request)
	}
	labelWidth := min(draw.Widest(labels)+2, a.Width/3)
	width, room := narrowCell, a.Width-labelWidth
	if cellHeight > 1 && room >= 3*wideCell {
		width = wideCell
	} else if cellHeight > 1 {
		width = 2 * narrowCell
	}
	row, column := g.focus(p)
	left, right := g.columns.Window(column, len(p.results), max(room/width, 1))
	top, bottom := g.rows.Window(row, len(requests), max((a.Height-1)/cellHeight, 1))
	width = min(room/(right-left), 2*wideCell)

	heading := draw.Fit("", labelWidth)
	for c := left; c < right; c++ {
		style, phase := a.Muted, ""
		if c == column {
			style = a.Strong
		}
		if p.results[c].Phase == sessions.PhaseML {
			phase = " ml"
		}
		heading += draw.Fit("  "+style.Render(fmt.Sprintf("@%d%s", p.results[c].Step, phase)), width)
	}
	lines = []string{heading}
	for r := top; r < bottom; r++ {
		style := a.Muted
		if r == row {
			style = a.Strong
		}
		blocks := [][]string{a.Sized(labelWidth, cellHeight).Fill(style.Render(labels[r]))}
		for c := left; c < right; c++ {
			blocks = append(blocks, p.cellLines(a.Sized(width, cellHeight), r, c, r == row && c == column))
		}
		lines = append(lines, draw.Beside(blocks...)...)
	}
	for i, hidden := range []bool{left > 0, top > 0, bottom < len(requests), right < len(p.results)} {
		if hidden {
			more += []string{"←", "↑", "↓", "→"}[i]
		}
	}
	if more != "" {
		more = a.Accent.Render(more) + a.Muted.Render(" more")
	}
	return lines, more
}

func (p page) cellLines(a draw.Area, row, column int, focused bool) []string {
	output, ok := p.cell(row, column)
	if !ok {
		return a.Fill(a.Pointer(focused, "–"))
	}
	outcome := a.Bad.Render("✗ ")
	if output.Met {
		outcome = a.Good.Render("✓ ")
	}
	words := draw.Count(output.Words, "word")
	if a.Width < 2*narrowCell-6 {
		words = fmt.Sprintf("%dw", output.Words)
	}
	style := a.Muted
	if focused {
		words, style = a.Focus.Render(words), a.Strong.Bold(false)
	}
	if before, ok := p.cell(row, column-1); ok && before.Summary == output.Summary {
		words += a.Muted.Render(" =")
	}
	lines := []string{a.Pointer(focused, "") + outcome + words}
	if a.Height == 1 {
		return a.Fill(lines[0] + textIfRoom(a, output, draw.Width(lines[0])))
	}
	// A tall cell leaves its last line blank, to set it apart from the next.
	text, room := draw.Wrap(output.Summary, a.Width-5), max(a.Height-2, 2)
	if len(text) > room {
		text = append(text[:room-1], text[room-1]+"…")
	}
	for _, line := range text {
		lines = append(lines, "  "+style.Render(line))
	}
	return a.Fill(lines...)
}

func textIfRoom(a draw.Area, output sessions.PinOutput, used int) string {
	if a.Width < wideCell {
		return ""
	}
	return "  " + a.Muted.Render(draw.Cut(plain.Line(output.Summary), a.Width-used-3))
}

func (g *Grid) focusPane(a draw.Area, p page) []string {
	row, column := g.focus(p)
	output, _ := p.cell(row, column)
	before, compared := p.cell(row, column-1)
	if !compared {
		before = output
	}
	changes := diff.Words(before.Summary, output.Summary)
	pane := draw.Pane{Title: a.Strong.Render(fmt.Sprintf("step %d", p.results[column].Step))}
	switch {
	case !compared:
		pane.Note = a.Muted.Render("the first")
	case changes.Same():
		pane.Note = a.Muted.Render(fmt.Sprintf("the same as at step %d", p.results[column-1].Step))
	default:
		pane.Note = a.Muted.Render(fmt.Sprintf("since step %d: ", p.results[column-1].Step)) +
			a.Bad.Render(fmt.Sprintf("[-%d-]", changes.Removed)) + " " + a.Good.Render(fmt.Sprintf("{+%d+}", changes.Added))
	}
	if !compared || a.Width < pairWidth {
		return g.summaryPane(a, pane, output, changes.Merged, true)
	}
	left, right := a.CutLeft(a.Width / 2)
	earlier := draw.Pane{Title: a.Muted.Render(fmt.Sprintf("step %d", p.results[column-1].Step))}
	return draw.Beside(g.summaryPane(left, earlier, before, changes.Before, false), g.summaryPane(right, pane, output, changes.After, true))
}

func (g *Grid) summaryPane(a draw.Area, pane draw.Pane, output sessions.PinOutput, words []draw.Word, scrolls bool) []string {
	inside := a.Inside()
	outcomes := desk.Outcomes(a.Theme, control.Output{
		Request: control.Request{Length: output.AskedBin, Entities: output.AskedEntities, Abstractiveness: output.AskedAbstractiveness},
		Words:   output.Words, Miss: output.Miss, Missing: output.Missing, Abstractiveness: output.Abstractiveness,
	}, g.run.Settings.Length.Edges)
	if output.Capped {
		outcomes = append(outcomes, a.Bad.Render("cut off by the length cap"))
	}
	text, _ := a.WrapMarked(words, min(inside.Width, draw.ReadingWidth))
	if len(words) == 0 {
		text = []string{a.Bad.Render("(empty)")}
	}
	lines := append(layout.Flow(inside, outcomes...), text...)
	if scrolls {
		lines, pane.Corner = g.scroll.Window(inside, lines)
	}
	return a.Pane(pane, lines...)
}
