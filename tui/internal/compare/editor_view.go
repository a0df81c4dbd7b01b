package compare

import (
	"fmt"
	"slices"

	"reins/engine/control"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
	"reins/tui/internal/widget"
)

// preview is the source beside a form, with the name in question marked.
type preview struct {
	passage
	names []string
}

// view draws the form, and the source beside it if there is room.
func (e *editor) view(a draw.Area) []string {
	const narrowest, widest, leastSource = 42, 60, 30
	if a.Width < narrowest+leastSource {
		return e.formPane(a)
	}
	left, right := a.CutLeft(min(max(a.Width/3, narrowest), widest))
	return draw.Beside(e.formPane(left), e.sourcePane(right))
}

func (e *editor) formPane(a draw.Area) []string {
	inside := a.Inside()
	pane := draw.Pane{Title: a.Focus.Render(e.title), Focused: true}
	rows := e.settingRows(inside)
	// pointer is the line of the row that has the keys.
	pointer := e.row
	if e.typed != nil {
		if len(rows) > 0 {
			rows = append(rows, "")
		}
		if e.row >= len(e.settings) {
			pointer += len(rows) - len(e.settings)
		}
		rows = append(rows, e.nameRows(inside)...)
	}
	if len(e.offers) > 0 {
		pane.Footer = a.Muted.Render(fmt.Sprintf("%d of %s ticked", len(e.request.Entities), draw.Count(len(e.offers), "name")))
	}
	remarks := e.remarks(inside)
	if len(remarks) > 0 {
		remarks = append([]string{""}, remarks...)
	}
	from, to := e.list.Window(pointer, len(rows), max(inside.Height-len(remarks), inside.Height/2))
	if to < len(rows) {
		pane.Corner = a.Accent.Render("↓") + a.Muted.Render(" more")
	}
	return a.Pane(pane, slices.Concat(rows[from:to], remarks)...)
}

func (e *editor) settingRows(a draw.Area) (rows []string) {
	width := 0
	for _, s := range e.settings {
		width = max(width, draw.Width(s.name))
	}
	for i, s := range e.settings {
		rows = append(rows, a.Pointer(i == e.row, draw.Fit(s.name, width))+"  "+a.Muted.Render("‹")+s.value()+a.Muted.Render("›"))
	}
	return rows
}

func (e *editor) nameRows(a draw.Area) []string {
	const lead = len("> [+] ")
	field := plain.Line(e.typed.Value())
	if e.typing() {
		field = e.typed.View(a.Theme, a.Width-lead)
	} else if field == "" {
		field = a.Muted.Render(e.typed.Placeholder)
	}
	rows := []string{a.Pointer(e.typing(), " + ") + " " + field}
	for i, o := range e.offers {
		box := "[ ] "
		if e.ticked(o.name) {
			box = "[x] "
		}
		row := a.Pointer(i == e.pointed(), box+plain.Line(o.name))
		rows = append(rows, draw.Spread(row, o.place(a.Sized(a.Width-draw.Width(row)-2, 1)), a.Width))
	}
	return rows
}

// place says where the source first has the name. Only a warning may take room from the name itself.
func (o offer) place(a draw.Area) string {
	if len(o.places) == 0 {
		return a.Warn.Render(draw.Fitting(a.Width, "! not in the source", "! absent"))
	}
	first := fmt.Sprintf("word %d", o.places[0][0]+1)
	if len(o.places) > 1 {
		return a.Muted.Render(draw.Fitting(a.Width, fmt.Sprintf("%d× from %s", len(o.places), first), first, ""))
	}
	return a.Muted.Render(draw.Fitting(a.Width, first, ""))
}

// remarks says what is wrong with the form, and how the search for names stands.
func (e *editor) remarks(a draw.Area) (lines []string) {
	if e.problem != "" {
		lines = draw.Paragraph(a.Bad, "✗ "+e.problem, a.Width)
	}
	switch {
	case e.typed == nil:
		return lines
	case e.search == nil:
		return append(lines, draw.Paragraph(a.Muted, "Move down for the document's names.", a.Width)...)
	case control.LowerCased(e.source.text):
		lines = append(lines, warningParagraph(a, lowerCasedWarning)...)
	}
	switch {
	case !e.search.ended:
		return append(lines, progressLines(a, e.search.progress, "finding names")...)
	case e.search.err != nil:
		return slices.Concat(lines, draw.Paragraph(a.Bad, "✗ Could not find the names: "+e.search.err.Error(), a.Width),
			draw.Paragraph(a.Muted, "Type some, or open this again to retry.", a.Width))
	case len(e.search.names) == 0:
		return append(lines, draw.Paragraph(a.Muted, "The tagger found no names.", a.Width)...)
	}
	return lines
}

// sourcePane shows where the name under the pointer stands, or else those ticked.
func (e *editor) sourcePane(a draw.Area) []string {
	names := e.request.Entities
	if e.pointed() >= 0 {
		names = []string{e.offers[e.pointed()].name}
	}
	if e.preview.words == nil || !slices.Equal(names, e.preview.names) {
		e.preview = preview{e.source.withNames(names), names}
	}
	inside := a.Inside()
	lines, firstMarked := e.preview.lines(inside.Sized(min(inside.Width, draw.ReadingWidth), 0), true)
	var scroll widget.Scroll
	scroll.Reveal(firstMarked, inside.Height)
	lines, _ = scroll.Window(inside, lines)
	return a.Pane(draw.Pane{Title: e.source.title(a)}, lines...)
}
