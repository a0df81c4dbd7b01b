package contests

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"reins/engine/contest"
	"reins/engine/report"
	"reins/sessions"
	"reins/tui/internal/draw"
	"reins/tui/internal/keys"
	"reins/tui/internal/outputs"
	"reins/tui/internal/plain"
	"reins/tui/internal/widget"
)

// behind shows the outputs behind a cell, one seed's at a time.
type behind struct {
	store  sessions.Store
	record contest.Record
	focus
	// sources are the cell's, and seed indexes them.
	sources []contest.Source
	seed    int

	read    bool
	browser outputs.Browser
	err     error
}

type loaded struct {
	by      *behind
	seed    int
	browser outputs.Browser
	err     error
}

func newBehind(store sessions.Store, record contest.Record, f focus) *behind {
	cell, _ := f.cell()
	return &behind{store: store, record: record, focus: f, sources: cell.Sources}
}

// turn reads another seed's outputs, with the baseline's to set beside them.
func (b *behind) turn(by int) tea.Cmd {
	b.seed, b.read, b.browser = widget.Cycle(b.seed+by, len(b.sources)), false, outputs.Browser{}
	store, f, seed := b.store, b.focus, b.seed
	return func() tea.Msg {
		cell, _ := f.cell()
		own, err := outputsOf(store, cell, cell.Sources[seed], f.row().System)
		if err != nil {
			return loaded{by: b, seed: seed, err: err}
		}
		systems := []report.Report{own}
		if base, has := f.baseline(); has {
			sameSeed := slices.IndexFunc(base.Sources, func(s contest.Source) bool { return seedName(s) == seedName(cell.Sources[seed]) })
			// The cell's own outputs are worth showing without these.
			if theirs, err := outputsOf(store, base, base.Sources[max(sameSeed, 0)], f.table.Baseline+", the baseline"); err == nil {
				systems = append(systems, theirs)
			}
		}
		return loaded{by: b, seed: seed, browser: outputs.New(systems, 0, cell.Measure)}
	}
}

// outputsOf reads an evaluation under another name, with only the outputs that count in a cell.
func outputsOf(store sessions.Store, cell contest.Cell, source contest.Source, name string) (report.Report, error) {
	r, err := report.Load(store, source.Evaluation)
	var counted []report.ScoredOutput
	for _, output := range r.OutputsBehind(cell.Figure) {
		if output.Measure(cell.Measure) != nil {
			counted = append(counted, *output)
		}
	}
	r.Model.Name, r.Outputs = name, counted
	return r, err
}

func seedName(source contest.Source) string {
	if source.Seed == nil {
		return ""
	}
	return fmt.Sprintf("seed %d", *source.Seed)
}

func (b *behind) take(msg loaded) {
	if msg.by == b && msg.seed == b.seed {
		b.read, b.browser, b.err = true, msg.browser, msg.err
	}
}

func (b *behind) keys(shown bool, back keys.Action) keys.Table {
	none := !b.read || b.err != nil
	return keys.Table{Title: "Contest: outputs", Active: shown, Bindings: []keys.Binding{
		{Keys: "up down k j", Label: "↑↓", Brief: "output", Help: "Choose an output", Off: none, Do: keys.Step(b.browser.Move)},
		{Keys: "left right h l", Label: "←→", Brief: "seed", Help: "Show another seed's outputs", Off: len(b.sources) < 2,
			Do: func(key string) tea.Cmd { return b.turn(keys.Direction(key)) }},
		{Keys: "s", Brief: "sort", Help: "Put the worst by another measure first", Off: none, Do: keys.Call(b.browser.Resort)},
		{Keys: "esc", Brief: "back", Help: "Go back to the cell", Do: back},
		{Keys: "pgup pgdown", Help: "Scroll the chosen output's text", Off: none, Do: keys.Step(b.browser.Page)},
		{Keys: "home end", Help: "Go to the worst or the best output", Off: none, Do: keys.Step(b.browser.Jump)},
	}}
}

func (b *behind) view(a draw.Area) []string {
	top, body := a.CutTop(1)
	var lines []string
	switch {
	case !b.read:
		lines = body.Message(a.Accent, "Reading its outputs…")
	case b.err != nil:
		lines = body.Message(a.Bad, "✗ The outputs behind this cell could not be read", b.err.Error(), toGoOn(b.record, "evaluates what is missing"))
	default:
		lines = b.browser.View(body, draw.Cut(plain.Line(b.row().Label()), a.Width/3))
	}
	return append(top.Fill(b.heading(a)), lines...)
}

// heading has the cell, and on the right each seed's share of it.
func (b *behind) heading(a draw.Area) string {
	cell, _ := b.cell()
	measure := b.column()
	left := " " + a.Dotted(a.Strong.Render(plain.Line(b.row().System)), b.asked(), plain.Line(measure.Label)+" "+draw.Fixed(cell.Mean, measure.Decimals))
	if len(b.sources) == 1 {
		return draw.Spread(left, a.Muted.Render(plain.Line(b.row().Decoding))+" ", a.Width)
	}
	var seeds []string
	for _, source := range b.sources {
		seeds = append(seeds, seedName(source)+": "+draw.Fixed(source.Mean, measure.Decimals))
	}
	alone := a.Choice(0, seeds[b.seed]) + a.Muted.Render(fmt.Sprintf(" %d/%d", b.seed+1, len(seeds)))
	return draw.Spread(left, draw.Fitting(a.Width-draw.Width(left)-3, a.Choice(b.seed, seeds...), alone)+" ", a.Width)
}
