package contests

import (
	"fmt"
	"slices"

	"reins/engine/contest"
	"reins/engine/export"
	"reins/tui/internal/draw"
	"reins/tui/internal/keys"
	"reins/tui/internal/layout"
	"reins/tui/internal/plain"
	"reins/tui/internal/widget"
)

const (
	tablePage    = "table"
	tradeOffPage = "trade-off"
	curvesPage   = "curves"
	notesPage    = "notes"
)

// A plot stands beside or under something else only where it gets this much room.
const plotWidth, plotHeight = 76, 11

// reader shows one table of a finished contest, a page at a time.
type reader struct {
	record  contest.Record
	results export.Results
	// shown indexes the record's tables.
	shown int
	focus

	page   string
	grid   grid
	scroll widget.Scroll
}

func newReader(record contest.Record) *reader {
	return &reader{record: record, results: export.Contest(record), focus: newFocus(record.Tables[0]), page: tablePage}
}

func (r *reader) pages() []string {
	if len(r.table.Parts) > 1 {
		return []string{tablePage, tradeOffPage, curvesPage, notesPage}
	}
	return []string{tablePage, tradeOffPage, notesPage}
}

func (r *reader) pageAfter(by int) string {
	pages := r.pages()
	return pages[widget.Cycle(slices.Index(pages, r.page)+by, len(pages))]
}

func (r *reader) keys(shown bool, open, back keys.Action, export keys.Binding) keys.Table {
	onNotes, hasCell, upDown := r.page == notesPage, false, "system"
	if shown {
		_, hasCell = r.cell()
	}
	if onNotes {
		upDown = "scroll"
	}
	return keys.Table{Title: "Contest", Active: shown, Bindings: []keys.Binding{
		{Keys: "enter", Brief: "outputs", Help: "Open the outputs behind the cell", Off: onNotes || !hasCell, Do: open},
		{Keys: "tab shift+tab", Label: "tab", Brief: r.pageAfter(1), Help: "Turn to the table, the trade-off, the curves or the notes",
			Do: keys.Step(func(by int) { r.page = r.pageAfter(by) })},
		{Keys: "t", Brief: "tables", Help: "Go to the contest's next table", Off: len(r.record.Tables) < 2, Do: keys.Call(r.nextTable)},
		{Keys: "[ ]", Brief: "asked", Help: "Go to the previous or next bin, position or budget", Off: onNotes || len(r.table.Parts) < 2, Do: keys.Step(r.shiftPart)},
		{Keys: "esc", Brief: "list", Help: "Go back to the contests", Do: back},
		{Keys: "up down k j", Label: "↑↓", Brief: upDown, Help: "Choose a system, or scroll the notes", Do: keys.Step(r.step)},
		{Keys: "left right h l", Label: "←→", Brief: "measure", Help: "Choose a measure, which the plots follow", Off: onNotes, Do: keys.Step(r.shiftMeasure)},
		export,
		{Keys: "pgup pgdown", Help: "Scroll the notes by a page", Off: !onNotes, Do: keys.Step(r.scroll.Page)},
	}}
}

func (r *reader) step(by int) {
	if r.page == notesPage {
		r.scroll.Move(by)
	} else {
		r.system = widget.Clamp(r.system+by, len(r.rows()))
	}
}

func (r *reader) shiftMeasure(by int) { r.measure = widget.Clamp(r.measure+by, len(r.table.Measures)) }

func (r *reader) shiftPart(by int) { r.part = widget.Cycle(r.part+by, len(r.table.Parts)) }

// nextTable stays on the system and the page, where the next has them.
func (r *reader) nextTable() {
	system := r.row().System
	r.shown = (r.shown + 1) % len(r.record.Tables)
	r.focus = newFocus(r.record.Tables[r.shown])
	if r.chooseSystem(system); !slices.Contains(r.pages(), r.page) {
		r.page = tablePage
	}
	r.scroll.Reset()
}

func (r *reader) view(a draw.Area) []string {
	top, body := a.CutTop(2)
	heading := top.Fill(r.heading(a), r.pagesLine(a))
	if r.page == notesPage {
		return append(heading, r.scroll.Pane(body, draw.Pane{Title: a.Strong.Render("notes")}, r.notes(body.Inside()))...)
	}
	body, bottom := body.CutBottom(captionHeight(a))
	var lines []string
	switch r.page {
	case tradeOffPage:
		lines = r.tradeOff(body).Draw(body)
	case curvesPage:
		lines = r.curves(body)
	default:
		lines = r.tableView(body)
	}
	return slices.Concat(heading, lines, r.caption(bottom))
}

// tableView has the plots under the table, if there is room.
func (r *reader) tableView(a draw.Area) []string {
	top, rest := a.CutTop(r.grid.height(a, r.focus))
	switch {
	case rest.Height < plotHeight:
		return r.grid.view(a, r.focus)
	case a.Width < 2*plotWidth:
		return append(r.grid.view(top, r.focus), r.tradeOff(rest).Draw(rest)...)
	}
	left, right := rest.CutLeft(a.Width / 2)
	var beside []string
	if len(r.table.Parts) > 1 {
		beside = r.curves(right)
	} else {
		left, right = rest.CutLeft(a.Width - plotWidth)
		pane, lines := draw.Pane{Title: a.Strong.Render("notes")}, r.notes(right.Inside())
		if len(lines) > right.Inside().Height {
			pane.Corner = a.Muted.Render("the rest is on their page")
		}
		beside = right.Pane(pane, lines...)
	}
	return append(r.grid.view(top, r.focus), draw.Beside(r.tradeOff(left).Draw(left), beside)...)
}

func (r *reader) heading(a draw.Area) string {
	t := r.table
	return " " + a.Dotted(a.Strong.Render(plain.Line(r.record.Name)), plain.Line(t.Title),
		a.Muted.Render(draw.Count(t.Documents, "document")), a.Muted.Render(plain.Line(t.Corpus+" "+t.Split)))
}

// pagesLine has the pages and the warnings, and on the right the contest's tables.
func (r *reader) pagesLine(a draw.Area) string {
	left := " " + a.Choice(slices.Index(r.pages(), r.page), r.pages()...)
	if count := len(r.record.Warnings); count > 0 {
		left += " " + a.Warn.Render("! "+draw.Count(count, "warning"))
	}
	if len(r.record.Tables) == 1 {
		return left
	}
	var names []string
	for _, table := range r.record.Tables {
		names = append(names, plain.Line(table.Name))
	}
	counted := a.Muted.Render(fmt.Sprintf("table %d of %d", r.shown+1, len(names)))
	return draw.Spread(left, draw.Fitting(a.Width-draw.Width(left)-3, a.Choice(r.shown, names...), counted)+" ", a.Width)
}

// captionHeight depends on the width alone, so that nothing moves with the focus.
func captionHeight(a draw.Area) int {
	if a.Width >= 2*plotWidth {
		return 1
	}
	return 2
}

// caption spells out the cell in focus.
func (f focus) caption(a draw.Area) []string {
	parts := append([]string{a.Focus.Render(plain.Line(f.row().System)), a.Warn.Render(plain.Line(f.row().Aids))}, f.facts(a.Theme)...)
	return a.Fill(draw.Indent(" ", layout.Flow(a.Sized(a.Width-2, 0), parts...))...)
}
