package inspect

import (
	"fmt"
	"slices"

	"reins/engine/control"
	"reins/sessions"
	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
	"reins/tui/internal/layout"
	"reins/tui/internal/plain"
)

const (
	// wideWidth is the least at which the list stands beside the focused sample.
	wideWidth = 140
	// detailHeight holds a usual summary and its advantage.
	detailHeight = 15
	// cardHeight is a sample's room in a tall list: its figures, and the start of its text.
	cardHeight = 4
)

// View draws the step's samples, and the focused one in full.
func (in *Inspector) View(a draw.Area) []string {
	samples := in.shown()
	switch {
	case in.loaded && in.err != nil && len(samples) == 0:
		return in.notice(a, a.Inside().Message(a.Bad, "✗ The samples could not be read", in.err.Error()))
	case !in.loaded:
		return in.notice(a, a.Inside().Message(a.Accent, "reading the samples…"))
	case len(samples) == 0:
		return in.notice(a, a.Inside().Message(a.Accent, fmt.Sprintf("Step %d has no samples stored", in.at), in.whyNone(), in.whereSome()))
	case a.Width >= wideWidth:
		left, right := a.CutLeft(a.Width * 9 / 20)
		return draw.Beside(in.listPane(left, samples, true), in.detailPane(right, samples[in.chosen]))
	}
	top, bottom := a.CutTop(min(max(a.Height-detailHeight, 3), len(samples)+2))
	return append(in.listPane(top, samples, false), in.detailPane(bottom, samples[in.chosen])...)
}

func (in *Inspector) notice(a draw.Area, lines []string) []string {
	return a.Pane(draw.Pane{Title: a.Strong.Render(fmt.Sprintf("step %d", in.step))}, lines...)
}

func (in *Inspector) listPane(a draw.Area, samples []sessions.Sample, cards bool) []string {
	kind, other := "training", "validation"
	if in.validation {
		kind, other = other, kind
	}
	pane := draw.Pane{
		Title:  a.Dotted(a.Strong.Render(fmt.Sprintf("step %d", in.at)), draw.Count(len(samples), kind+" sample"), a.Muted.Render("worst first")),
		Footer: a.Muted.Render(ranking(samples[0])),
		Corner: a.Muted.Render(fmt.Sprintf("%d of %d", in.chosen+1, len(samples))),
	}
	if in.err != nil {
		pane.Footer = a.Bad.Render("✗ " + plain.Line(in.err.Error()))
	}
	if in.hasBoth() {
		pane.Note = a.Key.Render("v") + a.Muted.Render(" "+other)
	}
	inside, height := a.Inside(), 1
	if cards = cards && inside.Height >= 3*cardHeight; cards {
		height = cardHeight
	}
	var lines []string
	from, to := in.list.Window(in.chosen, len(samples), inside.Height/height)
	for i := from; i < to; i++ {
		sample := samples[i]
		figure := signed(sample.Penalised())
		row := a.Pointer(i == in.chosen, draw.Right(figure, 6)) + "  "
		if !cards {
			lines = append(lines, row+a.Dotted(slices.Concat(in.outcomes(a.Theme, sample), in.costs(a.Theme, sample), []string{a.Muted.Render(plain.Line(sample.Summary))})...))
			continue
		}
		text, _ := a.WrapMarked(markedWords(sample, in.names(sample)), inside.Width-12)
		if len(text) > 2 {
			text = []string{text[0], text[1] + " …"}
		}
		heading := row + a.Dotted(slices.Concat(in.outcomes(a.Theme, sample), in.costs(a.Theme, sample))...)
		lines = append(lines, inside.Sized(inside.Width, cardHeight).Fill(append([]string{heading}, draw.Indent("          ", text)...)...)...)
	}
	return a.Pane(pane, lines...)
}

// ranking names the figure in the list's first column.
func ranking(sample sessions.Sample) string {
	switch {
	case len(sample.Lambdas) > 0:
		return "by reward − Σ λ × cost"
	case sample.Validation:
		return "misses first, then by reward"
	}
	return "by reward"
}

func (in *Inspector) detailPane(a draw.Area, sample sessions.Sample) []string {
	inside, names := a.Inside(), in.names(sample)
	text, _ := a.WrapMarked(markedWords(sample, names), min(inside.Width, draw.ReadingWidth))
	if sample.Summary == "" {
		text = []string{a.Bad.Render("(empty)")}
	}
	sections := [][]string{layout.Flow(inside, in.outcomes(a.Theme, sample)...), text}
	if found := faults(a.Theme, sample, names); len(found) > 0 {
		sections = append(sections, layout.Flow(inside, found...))
	}
	sections = append(sections, in.breakdown(inside, sample))

	lines := slices.Concat(sections...)
	if spare := inside.Height - len(lines); spare > 0 {
		// Blank lines go between the last sections first.
		for i := max(len(sections)-spare, 1); i < len(sections); i++ {
			sections[i] = append([]string{""}, sections[i]...)
		}
		lines = slices.Concat(sections...)
	}
	pane := draw.Pane{Title: a.Muted.Render("document ") + plain.Line(sample.DocumentID)}
	return in.scroll.Pane(a, pane, lines)
}

// breakdown charts advantage = reward − Σ λ × cost − baseline, as far as the sample records it.
func (in *Inspector) breakdown(a draw.Area, sample sessions.Sample) []string {
	terms := []term{{label: "reward", value: sample.Reward, style: a.Good}}
	total := term{label: "advantage", working: "sum", value: sample.Advantage, style: a.Strong}
	if sample.Validation || len(sample.Lambdas) == 0 && len(sample.Costs) > 0 {
		note := "This sample was stored without its λ, baseline or blamed words."
		if terms = append(terms, term{label: total.label, value: total.value, style: total.style}); sample.Validation {
			terms, note = terms[:1], "A validation output is not trained on, so it has no advantage."
		}
		lines := bars(a, terms)
		if costs := in.costs(a.Theme, sample); len(costs) > 0 {
			lines = append(lines, layout.Flow(a, append([]string{a.Muted.Render("costs")}, costs...)...)...)
		}
		return append(lines, draw.Paragraph(a.Muted, note, a.Width)...)
	}
	charges := sample.Terms()
	for i, name := range in.names(sample) {
		at := slices.IndexFunc(charges, func(t sessions.Term) bool { return t.Name == name })
		if at < 0 {
			continue
		}
		charge := charges[at]
		working := fmt.Sprintf("λ %s × %s", draw.Figure(charge.Lambda), draw.Figure(charge.Cost))
		if charge.Moot {
			working += ", moot"
		}
		terms = append(terms, term{plain.Line(name), working, -charge.Lambda * charge.Cost, a.Hue(i)})
	}
	return bars(a, append(terms, term{"baseline", in.baseline(), -sample.Baseline, a.Muted}, total))
}

func (in *Inspector) baseline() string {
	switch kind := in.settings.CMDP.Baseline; {
	case kind == "group":
		return "the other samples"
	case kind == "greedy" && in.settings.Multipliers.Rule != "fixed":
		return "greedy's reward"
	}
	return "greedy, with costs"
}

// names lists the run's constraints, and then any others that judged a sample.
func (in *Inspector) names(sample sessions.Sample) []string {
	var names []string
	for _, constraint := range in.settings.Constraints {
		names = append(names, constraint.Name)
	}
	for _, charge := range sample.Terms() {
		if !slices.Contains(names, charge.Name) {
			names = append(names, charge.Name)
		}
	}
	return names
}

// costs lists those that are not 0.
func (in *Inspector) costs(t *draw.Theme, sample sessions.Sample) []string {
	var parts []string
	for i, name := range in.names(sample) {
		if cost := sample.Costs[name]; cost != 0 {
			parts = append(parts, t.Hue(i).Render(plain.Line(name)+" "+draw.Figure(cost)))
		}
	}
	return parts
}

func (in *Inspector) outcomes(t *draw.Theme, sample sessions.Sample) []string {
	return Outcomes(t, sample, in.settings)
}

// Outcomes sets each part of a sample's request beside what was achieved.
func Outcomes(t *draw.Theme, sample sessions.Sample, settings sessions.Settings) []string {
	bins := control.Bins(settings.Length.Edges)
	output := control.Output{
		Request: control.Request{
			Length: sample.AskedBin, Words: sample.AskedWords, Bytes: sample.AskedBytes,
			Entities: sample.AskedEntities, Abstractiveness: sample.AskedAbstractiveness,
		},
		Words: sample.Words, Missing: sample.Missing, Abstractiveness: sample.Abstractiveness,
		Overrun: sample.AskedBytes > 0 && sample.Words > 0 && !sample.Met,
	}
	if bins.Check(output.Request) == nil {
		output.Miss = bins.WindowOf(output.Request, desk.Rewrites(settings)).Miss(sample.Words)
	}
	return desk.Outcomes(t, output, bins)
}
