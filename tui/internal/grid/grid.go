// Package grid shows the summaries of a run's pinned documents, a row for each
// request and a column for each checkpoint, and how each differs from the one before.
//
// A host makes one with [New], and calls Read when it turns to the grid and
// whenever the run changes while it shows. Update needs every message. Keys is
// always active, and leaves tab and esc to the host. Copyable is the summary in focus.
package grid

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"reins/sessions"
	"reins/tui/internal/desk"
	"reins/tui/internal/keys"
	"reins/tui/internal/widget"
)

// Grid follows the pins of one run.
type Grid struct {
	desk *desk.Desk
	run  *sessions.Run

	pages  []page
	loaded bool
	err    error
	// reading is true while the pins are being read, and stale if they may have changed meanwhile.
	reading, stale bool

	// id is the pin that shows, or the first if there is none such.
	id  string
	row int
	// step is that of the column in focus if held, which otherwise follows the latest.
	step          int
	held          bool
	rows, columns widget.List
	scroll        widget.Scroll
}

// page is one pin and its results, in order of step.
type page struct {
	sessions.Pin
	results []sessions.PinResult
}

type (
	read struct {
		by    *Grid
		pages []page
		err   error
	}
	amended struct {
		by     *Grid
		notice desk.Notice
	}
)

// New returns a grid that has read nothing yet.
func New(d *desk.Desk, run *sessions.Run) *Grid { return &Grid{desk: d, run: run} }

// Read reads the pins and their results again.
func (g *Grid) Read() tea.Cmd {
	if g.stale = g.reading; g.reading {
		return nil
	}
	g.reading = true
	run := g.run
	return func() tea.Msg {
		pins, pinsErr := run.Pins()
		results, err := run.PinResults()
		pages := make([]page, len(pins))
		for i, pin := range pins {
			digest := pin.Digest()
			pages[i] = page{pin, slices.DeleteFunc(slices.Clone(results), func(r sessions.PinResult) bool { return r.Digest != digest || len(r.Outputs) == 0 })}
		}
		return read{g, pages, cmp.Or(pinsErr, err)}
	}
}

// Update takes what the grid has read or changed.
func (g *Grid) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case read:
		if msg.by != g {
			return nil
		}
		g.pages, g.err, g.loaded, g.reading = msg.pages, msg.err, true, false
		if g.stale {
			return g.Read()
		}
	case amended:
		if msg.by == g {
			return tea.Batch(g.Read(), desk.Send(msg.notice))
		}
	}
	return nil
}

// Copyable returns the summary in focus, or "".
func (g *Grid) Copyable() string {
	p := g.page()
	output, _ := p.cell(g.focus(p))
	return output.Summary
}

// Keys returns the grid's keys.
func (g *Grid) Keys() keys.Table {
	p := g.page()
	_, chosen := g.desk.Document()
	return keys.Table{Title: "Train: pinned documents", Active: true, Bindings: []keys.Binding{
		{Keys: "up down k j", Label: "↑↓", Brief: "request", Help: "Choose a request", Off: len(p.results) == 0,
			Do: keys.Step(func(by int) { g.move(by, 0) })},
		{Keys: "left right h l", Label: "←→", Brief: "step", Help: "Choose a checkpoint", Off: len(p.results) == 0,
			Do: keys.Step(func(by int) { g.move(0, by) })},
		{Keys: "[ ]", Brief: "document", Help: "Show the previous or next pinned document", Off: len(g.pages) < 2, Do: keys.Step(g.turn)},
		{Keys: "a", Brief: "pin", Help: "Pin the document chosen in Documents", Off: !chosen, Do: keys.Start(g.pin)},
		{Keys: "x", Brief: "unpin", Help: "Unpin this document", Off: len(g.pages) == 0, Do: keys.Start(g.unpin)},
		{Keys: "pgup pgdown", Help: "Scroll a long summary", Off: len(p.results) == 0, Do: keys.Step(g.scroll.Page)},
	}}
}

func (g *Grid) index() int {
	return max(slices.IndexFunc(g.pages, func(p page) bool { return p.ID == g.id }), 0)
}

func (g *Grid) page() page {
	if len(g.pages) == 0 {
		return page{}
	}
	return g.pages[g.index()]
}

// requests are those of the latest result.
func (p page) requests() []sessions.PinOutput {
	if len(p.results) == 0 {
		return nil
	}
	return p.results[len(p.results)-1].Outputs
}

func (p page) cell(row, column int) (output sessions.PinOutput, ok bool) {
	if column < 0 || column >= len(p.results) || row >= len(p.results[column].Outputs) {
		return output, false
	}
	return p.results[column].Outputs[row], true
}

func (g *Grid) focus(p page) (row, column int) {
	column = slices.IndexFunc(p.results, func(r sessions.PinResult) bool { return r.Step >= g.step })
	if !g.held || column < 0 {
		column = len(p.results) - 1
	}
	return widget.Clamp(g.row, len(p.requests())), column
}

func (g *Grid) move(rows, columns int) {
	p := g.page()
	row, column := g.focus(p)
	g.row, column = widget.Clamp(row+rows, len(p.requests())), widget.Clamp(column+columns, len(p.results))
	g.step, g.held = p.results[column].Step, column < len(p.results)-1
	g.scroll.Reset()
}

func (g *Grid) turn(by int) {
	g.id = g.pages[widget.Cycle(g.index()+by, len(g.pages))].ID
	g.scroll.Reset()
}

func (g *Grid) pin() tea.Cmd {
	document, _ := g.desk.Document()
	run := g.run
	g.id = document.ID
	return g.amend("Pinned "+document.ID+".", func() error { return run.Pin(sessions.Pin{ID: document.ID, Text: document.Text}) })
}

func (g *Grid) unpin() tea.Cmd {
	run, id := g.run, g.page().ID
	return g.amend("Unpinned "+id+". Its summaries come back if it is pinned again.", func() error { return run.Unpin(id) })
}

func (g *Grid) amend(success string, change func() error) tea.Cmd {
	return func() tea.Msg {
		if err := change(); err != nil {
			return amended{g, desk.Failure(err)}
		}
		return amended{g, desk.Notice{Text: success}}
	}
}
