package outputs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/engine/report"
	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
	"reins/tui/internal/layout"
	"reins/tui/internal/plain"
)

// besideWidth fits two panes of a terminal's usual width.
const besideWidth = 160

// View draws the list under a title, which must be safe to show, and the chosen output.
func (b *Browser) View(a draw.Area, title string) []string {
	if len(b.sorted) == 0 {
		return a.Message(a.Muted, "This system has no outputs")
	}
	if a.Width >= besideWidth {
		left, right := a.CutLeft(a.Width / 2)
		return draw.Beside(b.list(left, title), b.detail(right))
	}
	top, bottom := a.CutTop(min(len(b.sorted)+2, max(a.Height*2/5, 3)))
	return append(b.list(top, title), b.detail(bottom)...)
}

func (b *Browser) list(a draw.Area, title string) []string {
	inside := a.Inside()
	from, to := b.rows.Window(b.chosen, len(b.sorted), inside.Height)
	var lines []string
	for i, output := range b.sorted[from:to] {
		verdict := a.Good.Render("✓")
		if !output.Met {
			verdict = a.Bad.Render("✗")
		} else if output.Request.Equal(control.Request{}) {
			verdict = " "
		}
		score := ""
		if b.By() != met {
			score = draw.Right(draw.Optional(output.Measure(b.By()), decimals(b.By())), 5) + " "
		}
		id := draw.Fit(plain.Line(output.ID), inside.Width/7)
		request := draw.Fit(plain.Line(output.Request.String()), inside.Width/4)
		lines = append(lines, a.Pointer(from+i == b.chosen, score+id)+" "+verdict+" "+request+"  "+a.Muted.Render(plain.Line(output.Summary)))
	}
	return a.Pane(draw.Pane{
		Title:  a.Dotted(a.Strong.Render(title), describeOrder(b.By())),
		Corner: a.Muted.Render(fmt.Sprintf("%d/%d", b.chosen+1, len(b.sorted))),
	}, lines...)
}

func label(measure string) string {
	figure, _ := report.MeasureNamed(measure)
	return plain.Line(figure.Measure)
}

// decimals is one fewer than a mean has.
func decimals(measure string) int {
	figure, _ := report.MeasureNamed(measure)
	return max(figure.Decimals-1, 0)
}

func describeOrder(measure string) string {
	switch measure {
	case met:
		return "worst first by request met"
	case "words", "density":
		return "lowest first by " + label(measure)
	}
	return "worst first by " + label(measure)
}

// detail has the chosen output, the references, and what each other system wrote.
func (b *Browser) detail(a draw.Area) []string {
	output := b.sorted[b.chosen]
	inside := a.Sized(min(a.Inside().Width, draw.ReadingWidth), 0)
	lines := scoredSummary(inside, b.systems[b.system], output)
	if output.Draft != "" {
		lines = slices.Concat(lines, []string{"", a.Accent.Render("draft")}, draw.Wrap(output.Draft, inside.Width))
	}
	for _, reference := range output.References {
		lines = slices.Concat(lines, []string{"", a.Accent.Render("reference")}, draw.Wrap(reference, inside.Width))
	}
	for i, other := range b.systems {
		if theirs := counterpart(other, output); i != b.system && theirs != nil {
			lines = slices.Concat(lines, []string{"", a.Accent.Render(plain.Line(other.Model.Name))}, scoredSummary(inside, other, theirs))
		}
	}
	pane := draw.Pane{Title: a.Strong.Render(plain.Line(output.ID))}
	if output.Position > 0 {
		pane.Note = a.Muted.Render(fmt.Sprintf("names from sentences %d–%d", output.Position, output.Position+1))
	}
	if len(lines) > a.Inside().Height {
		pane.Footer = a.Muted.Render("pgup pgdown")
	}
	return b.scroll.Pane(a, pane, lines)
}

// scoredSummary gives asked against achieved, the summary, and its scores.
func scoredSummary(a draw.Area, r report.Report, output *report.ScoredOutput) []string {
	bins := output.Bins
	if len(bins) == 0 {
		bins = r.Model.Bins
	}
	outcomes := desk.Outcomes(a.Theme, output.Output, bins)
	if len(output.Request.Entities) == 0 && len(output.Names) > 0 {
		outcomes = append(outcomes, a.Muted.Render("measured on "+plain.Line(strings.Join(output.Names, "; "))))
	}
	if len(output.Unsupported) > 0 {
		outcomes = append(outcomes, a.Warn.Render("! not in the source: "+plain.Line(strings.Join(output.Unsupported, "; "))))
	}
	if output.Capped {
		outcomes = append(outcomes, a.Warn.Render("! cut off"))
	}

	var figures []string
	for _, score := range scores {
		if value := output.Measure(score); value != nil {
			figures = append(figures, a.Muted.Render(label(score)+" ")+draw.Fixed(*value, 1))
		}
	}
	figures = append(figures, a.Muted.Render("density ")+draw.Fixed(output.Density, 1))
	for _, name := range slices.Sorted(maps.Keys(output.Costs)) {
		if cost := output.Costs[name]; cost > 0 {
			figures = append(figures, a.Muted.Render(plain.Line(name)+" cost ")+draw.Figure(cost))
		}
	}

	summary := draw.Wrap(output.Summary, a.Width)
	if output.Words == 0 {
		summary = []string{a.Muted.Render("(empty)")}
	}
	lines := layout.Flow(a, outcomes...)
	for _, warning := range output.Warnings {
		lines = append(lines, draw.Paragraph(a.Warn, "! "+warning, a.Width)...)
	}
	return slices.Concat(lines, summary, layout.Flow(a, figures...))
}
