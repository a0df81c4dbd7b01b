package form

import (
	"fmt"
	"slices"
	"strings"

	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
)

const (
	labelWidth = 19
	formWidth  = 84
	// guideWidth is the least room in which the guide stands beside the form.
	guideWidth = 44
)

// View draws the fields, and beside them, if there is room, what a run does.
func (f *Form) View(a draw.Area) []string {
	if a.Width < formWidth+guideWidth {
		return f.pane(a)
	}
	left, right := a.CutLeft(formWidth)
	return draw.Beside(f.pane(left), f.guide(right))
}

func (f *Form) pane(a draw.Area) []string {
	inside := a.Inside()
	fields := f.fields()
	spacing := 1
	if inside.Height >= 2*len(fields)+10 {
		spacing = 2
	}
	var rows []string
	chosen := 0
	for _, field := range append(fields, nil) {
		if spacing == 2 || field == nil || field == f.name && inside.Height > len(fields)+6 {
			rows = append(rows, "")
		}
		if field == f.focus {
			chosen = len(rows)
		}
		rows = append(rows, f.row(inside, field))
	}
	remark := append([]string{""}, draw.Indent("  ", f.remark(inside.Sized(inside.Width-4, 0)))...)
	from, to := f.list.Window(chosen, len(rows), max(inside.Height-len(remark), inside.Height/2))
	return a.Pane(draw.Pane{Title: a.Strong.Render("New run")}, slices.Concat(rows[from:to], remark)...)
}

// row draws a field, or for nil the start button.
func (f *Form) row(a draw.Area, field *field) string {
	focused := field == f.focus
	switch {
	case field == nil && focused:
		return a.Focus.Render("▸ ") + a.Focus.Reverse(true).Render(" Start training ")
	case field == nil:
		return "  [Start training]"
	}
	label := "  " + a.Muted.Render(field.label)
	if focused {
		label = a.Pointer(true, field.label)
	}
	label = draw.Fit(label, labelWidth)
	switch {
	case field.text != nil && focused:
		return label + " " + field.text.View(a.Theme, a.Width-labelWidth-1)
	case field.text != nil && field.value() == "":
		return label + " " + field.text.Placeholder
	case field.text != nil:
		return label + " " + plain.Line(field.value())
	}
	options := make([]string, len(field.options))
	for i, option := range field.options {
		switch name := plain.Line(option.name); {
		case i != field.chosen:
			options[i] = a.Muted.Render(" " + name + " ")
		case focused:
			options[i] = a.Focus.Render("‹" + name + "›")
		default:
			options[i] = a.Accent.Render("‹") + name + a.Accent.Render("›")
		}
	}
	if all := strings.Join(options, " "); labelWidth+draw.Width(all) <= a.Width {
		return label + all
	}
	return label + options[field.chosen]
}

// remark is what went wrong, or else what the focused row means.
func (f *Form) remark(a draw.Area) []string {
	switch {
	case f.problem != "":
		return draw.Paragraph(a.Bad, "✗ "+f.problem, a.Width)
	case f.creating:
		return draw.Paragraph(a.Accent, "Reading the corpus and creating the run…", a.Width)
	case f.focus == nil:
		return draw.Paragraph(a.Muted, "The model first learns from the references, then practises under constraints. "+
			"Training has its own process, and goes on if you quit.", a.Width)
	case f.focus.text != nil:
		return draw.Paragraph(a.Muted, f.focus.about, a.Width)
	}
	return draw.Paragraph(a.Muted, f.focus.options[f.focus.chosen].about, a.Width)
}

func (f *Form) guide(a draw.Area) []string {
	width := min(a.Inside().Width-5, 84)
	var lines []string
	section := func(heading, text string) {
		lines = append(append(lines, "", "  "+a.Accent.Bold(true).Render(heading)), draw.Indent("     ", draw.Wrap(text, width))...)
	}
	section("1  Likelihood", "The model learns to write the references while it is told how long each one is.")
	section("2  CMDP", "It then writes its own samples and is pushed towards a higher reward. Each constraint has a cost, "+
		"a threshold and a multiplier λ. While the mean cost is above the threshold λ rises, and the cost weighs more; below it, λ falls.")
	if len(f.defaults.Constraints) > 0 {
		lines = append(lines, "")
	}
	for i, constraint := range f.defaults.Constraints {
		lines = append(lines, "     "+draw.Fit(a.Hue(i).Render(plain.Line(constraint.Name)), 10)+
			draw.Fit(fmt.Sprintf("≤ %g", constraint.Threshold), 10)+a.Muted.Render(costs[constraint.Name]))
	}
	section("3  Validation", "Held-out documents are really decoded as training goes. The run keeps the checkpoint with the best reward "+
		"among those that meet every constraint, or else the nearest.")
	return a.Pane(draw.Pane{Title: a.Muted.Render("What a run does")}, lines...)
}

// costs explains the built-in constraints.
var costs = map[string]string{
	"length":  "bins away from the one asked for, over ten",
	"trigram": "share of trigrams that repeat",
	"ending":  "share of summaries that stop in mid-sentence",
}
