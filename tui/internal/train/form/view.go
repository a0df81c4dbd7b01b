package form

import (
	"strings"

	"reins/sessions"
	"reins/tui/internal/constraints"
	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
	"reins/tui/internal/layout"
	"reins/tui/internal/plain"
	"reins/tui/internal/sheet"
)

// View draws the fields, and beside them, if there is room, what a run does.
func (f *Form) View(a draw.Area) []string { return f.sheet.View(a, "New run", f.remark, f.guide) }

func (f *Form) remark(a draw.Area) []string {
	switch focus := f.sheet.Focus; {
	case f.creating:
		return draw.Paragraph(a.Accent, "Reading the corpus and creating the run…", a.Width)
	case focus == nil && f.likelihoodOnly():
		return draw.Paragraph(a.Muted, "The model learns from the references, with no CMDP phase. Training has its own process, and goes on if you quit.", a.Width)
	case focus == nil:
		return draw.Paragraph(a.Muted, "The model first learns from the references, then practises under constraints. "+
			"Training has its own process, and goes on if you quit.", a.Width)
	case focus == f.added, focus == f.without:
		var limits []string
		for _, constraint := range f.constraints() {
			limits = append(limits, plain.Line(constraint.Name)+" ≤ "+constraints.Number(constraint.Threshold))
		}
		return layout.Flow(a, limits...)
	}
	return nil
}

// likelihoodOnly goes by the fields as they stand, and the defaults for any that are half typed.
func (f *Form) likelihoodOnly() bool {
	settings := f.defaults.Settings
	for _, setting := range f.shownTuning() {
		_ = setting.write(&settings, setting.Value())
	}
	return settings.Model != "" && desk.LikelihoodOnly(settings)
}

// constraints are those that the run would have, or the usual ones while an edit is half typed.
func (f *Form) constraints() []sessions.Constraint {
	if edited, err := f.constraintEdit().Apply(f.defaults.Constraints, f.defaults.known); err == nil {
		return edited
	}
	return f.defaults.Constraints
}

func (f *Form) guide(a draw.Area) []string {
	var lines []string
	section := func(heading, text string) { lines = append(lines, sheet.Section(a, heading, text)...) }
	switch {
	case f.wanted().rewrites():
		section("1  Likelihood", "The drafter first summarizes the corpus. The model learns to rewrite each draft as its reference, "+
			"while it is told the words left, and is then tuned on the drafts that the filter keeps.")
	case f.defaults.Model != "" && len(f.defaults.Controls) == 0:
		section("1  Likelihood", "The model learns to write the references.")
	default:
		section("1  Likelihood", "The model learns to write the references while it is told the request that each one answers.")
	}
	switch unconstrained := f.defaults.Model != "" && len(f.constraints()) == 0; {
	case f.likelihoodOnly() && unconstrained:
		section("2  No CMDP", "With an ML share of 1 there is no second phase.")
	case f.likelihoodOnly():
		section("2  No CMDP", "With an ML share of 1 the constraints are not trained for. They only help to choose the checkpoint.")
	case unconstrained:
		section("2  Reward alone", "It then writes its own samples and is pushed towards a higher reward, under no constraint.")
	default:
		section("2  CMDP", "It then writes its own samples and is pushed towards a higher reward. Each constraint has a cost, "+
			"a threshold and a multiplier λ. While the mean cost is above the threshold λ rises, and the cost weighs more; below it, λ falls.")
	}
	var rows [][]string
	for i, constraint := range f.constraints() {
		name, limit, _ := strings.Cut(plain.Line(constraints.Describe(constraint, sessions.Checkpoint{})), " ≤")
		rows = append(rows, []string{a.Hue(i).Render(name), "≤" + limit, a.Muted.Render(constraints.About(constraint.Name))})
	}
	if table, _ := layout.Table(a.Inside().Width-5, 3, rows...); len(table) > 0 {
		lines = append(append(lines, ""), draw.Indent("     ", table)...)
	}
	section("3  Validation", "Held-out documents are really decoded as training goes. The run keeps the checkpoint with the best reward "+
		"among those that meet every constraint, or else the nearest.")
	return a.Pane(draw.Pane{Title: a.Muted.Render("What a run does")}, lines...)
}
