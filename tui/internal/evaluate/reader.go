package evaluate

import (
	"slices"

	"reins/engine/report"
	"reins/tui/internal/draw"
	"reins/tui/internal/keys"
	"reins/tui/internal/outputs"
	"reins/tui/internal/plain"
	"reins/tui/internal/widget"
)

type page int

const (
	figuresPage page = iota
	controlsPage
	outputsPage
	notesPage
	pageCount
)

var pageNames = [pageCount]string{"figures", "controls", "outputs", "notes"}

// wideWidth fits two panes of a terminal's usual width.
const wideWidth = 160

// reader shows one report, a page at a time.
type reader struct {
	// systems are the report and then its rivals', and system is the one in view.
	systems []report.Report
	system  int
	figures []report.Figure
	// asked is the evaluation that gives this report.
	asked report.Evaluation

	page page
	// detailed adds every figure of each bin.
	detailed bool
	scroll   widget.Scroll
	outputs  outputs.Browser
}

func newReader(r report.Report, asked report.Evaluation) *reader {
	systems := r.Systems()
	return &reader{asked: asked, systems: systems, figures: report.Figures(systems...), outputs: outputs.New(systems, 0, "")}
}

func (r *reader) keys(shown bool, back, setUp keys.Action, export keys.Binding, elsewhere []keys.Binding) keys.Table {
	browsing, upDown, move, page := r.page == outputsPage, "scroll", r.scroll.Move, r.scroll.Page
	if browsing {
		upDown, move, page = "output", r.outputs.Move, r.outputs.Page
	}
	return keys.Table{Title: "Evaluate: report", Active: shown, Bindings: append([]keys.Binding{
		{Keys: "tab shift+tab", Label: "tab", Brief: pageNames[(r.page+1)%pageCount],
			Help: "Turn to the figures, the controls, the outputs or the notes", Do: keys.Step(r.turn)},
		{Keys: "up down k j", Label: "↑↓", Brief: upDown, Help: "Scroll, or choose an output", Do: keys.Step(move)},
		{Keys: "left right h l", Label: "←→", Brief: "system", Help: "Bring another of the systems into view",
			Off: len(r.systems) < 2 || r.page == notesPage || r.page == figuresPage && len(r.systems) == 2, Do: keys.Step(r.shift)},
		{Keys: "a", Brief: "all", Help: "Show or hide every figure of each bin",
			Off: r.page != figuresPage || !slices.ContainsFunc(r.figures, isDetail), Do: keys.Call(func() { r.detailed = !r.detailed })},
		{Keys: "s", Brief: "sort", Help: "Put the worst by another measure first", Off: !browsing, Do: keys.Call(r.outputs.Resort)},
		{Keys: "esc", Brief: "list", Help: "Go back to the kept evaluations", Do: back},
		{Keys: "n", Brief: "new", Help: "Set up a new evaluation", Do: setUp},
		export,
		{Keys: "pgup pgdown", Help: "Scroll by a page; among the outputs, the chosen one's text", Do: keys.Step(page)},
		{Keys: "home end", Help: "Go to the worst or the best output", Off: !browsing, Do: keys.Step(r.outputs.Jump)},
	}, elsewhere...)}
}

func isDetail(f report.Figure) bool { return f.Detail }

func (r *reader) turn(by int) {
	r.page = page(widget.Cycle(int(r.page)+by, int(pageCount)))
	r.scroll.Reset()
}

// shift changes the system in view. The figures always show the first, so there it goes among the rivals.
func (r *reader) shift(by int) {
	if r.page == figuresPage {
		r.system = 1 + widget.Cycle(max(r.system-1, 0)+by, len(r.systems)-1)
	} else {
		r.system = widget.Cycle(r.system+by, len(r.systems))
	}
	r.outputs = outputs.New(r.systems, r.system, r.outputs.By())
}

func (r *reader) view(a draw.Area) []string {
	top, body := a.CutTop(2)
	var lines []string
	switch r.page {
	case figuresPage:
		lines = r.figuresView(body)
	case controlsPage:
		lines = r.controlsView(body)
	case outputsPage:
		lines = r.outputs.View(body, shortened(r.systems[r.system].Model.Name, min(a.Width, wideWidth/2)/3))
	default:
		lines = r.scroll.Pane(body, draw.Pane{Title: a.Strong.Render("notes")}, notes(body.Inside(), r.systems))
	}
	return append(top.Fill(r.heading(a), r.pagesLine(a)), lines...)
}

func (r *reader) heading(a draw.Area) string {
	first := r.systems[0]
	requests := plain.Line(first.Requests) + " requests"
	if first.Requests == report.None {
		requests = "no requests"
	} else if budget := setting(first.Signatures.Length, "bytes"); budget != "" {
		requests = "at most " + plain.Line(budget) + " bytes"
	}
	return " " + a.Dotted(
		a.Strong.Render(shortened(first.Model.Name, a.Width/4)), shortened(first.Corpus, a.Width/5)+" "+plain.Line(first.Split),
		draw.Count(first.Documents, "document"), a.Muted.Render(requests))
}

// pagesLine has the pages, and on the right the warnings and how the outputs were decoded.
func (r *reader) pagesLine(a draw.Area) string {
	left := " " + a.Choice(int(r.page), pageNames[:]...)
	if count := len(report.ListWarnings(r.systems...)); count > 0 {
		left += " " + a.Warn.Render("! "+draw.Count(count, "warning"))
	}
	decoding := report.DescribeDecoding(r.systems[0]) + " "
	return draw.Spread(left, a.Muted.Render(draw.Cut(decoding, a.Width-draw.Width(left)-2)), a.Width)
}

// controlsView shows the system in view, and those after it if there is room.
func (r *reader) controlsView(a draw.Area) []string {
	count := min(max(a.Width/(wideWidth/2), 1), len(r.systems))
	return a.Grid(count, count, func(i int, in draw.Area) []string {
		system, scroll := r.systems[(r.system+i)%len(r.systems)], &r.scroll
		if i > 0 {
			scroll = new(r.scroll) // it follows the first pane, and must not shorten its reach
		}
		return controlsPane(in, system, scroll)
	})
}
