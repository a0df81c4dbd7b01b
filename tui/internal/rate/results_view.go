package rate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reins/engine/study"
	"reins/tui/internal/draw"
	"reins/tui/internal/layout"
	"reins/tui/internal/plain"
)

// twoColumnsWidth fits the differences beside the rest.
const twoColumnsWidth = 170

func (r *results) view(a draw.Area) []string {
	if len(r.Raters) == 0 {
		return a.Message(a.Accent, "No ratings yet", "Press a to add a rater's file, or go back and press enter to rate.")
	}
	inside := a.Inside()
	var lines []string
	if inside.Width >= twoColumnsWidth {
		left, right := inside.CutLeft(inside.Width / 2)
		text := left.Sized(left.Width-4, 0)
		first, second := sections(r.means(text), r.agreement(text), r.raters(text), r.notes(text)), r.differences(right)
		height := max(len(first), len(second))
		lines = draw.Beside(left.Sized(left.Width, height).Fill(first...), right.Sized(right.Width, height).Fill(second...))
	} else {
		lines = sections(r.means(inside), r.agreement(inside), r.differences(inside), r.raters(inside), r.notes(inside))
	}
	pane := draw.Pane{Title: a.Dotted(a.Strong.Render(plain.Line(r.Study)), draw.Count(r.Documents, "document"), draw.Count(len(r.Raters), "rater"))}
	if len(r.Warnings) > 0 {
		pane.Note = a.Warn.Render("! " + draw.Count(len(r.Warnings), "warning"))
	}
	lines, pane.Corner = r.scroll.Window(inside, lines)
	return a.Pane(pane, lines...)
}

func sections(all ...[]string) (lines []string) {
	for _, section := range all {
		if len(lines) > 0 && len(section) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, section...)
	}
	return lines
}

func headed(a draw.Area, title string, columns ...string) []string {
	return append([]string{a.Accent.Bold(true).Render(title)}, a.Mute(columns...)...)
}

// conditions lists those that were rated. The differences name them by their places here.
func (r *results) conditions() (all []study.Condition) {
	for _, m := range r.Measures {
		if !slices.Contains(all, m.Condition) {
			all = append(all, m.Condition)
		}
	}
	return all
}

func (r *results) number(c study.Condition) int { return slices.Index(r.conditions(), c) + 1 }

func decimals(measure string) int {
	if study.IsPercent(measure) {
		return 0
	}
	return 2
}

// means puts a condition's name over its figures where the two do not fit one line.
func (r *results) means(a draw.Area) []string {
	if len(r.Measures) == 0 {
		return nil
	}
	conditions := r.conditions()
	rows := [][]string{headed(a, "means, 95% intervals")}
	for i, c := range conditions {
		rows = append(rows, []string{a.Muted.Render(strconv.Itoa(i+1)) + " " + plain.Line(c.String())})
	}
	for i, m := range r.Measures {
		if i == 0 || r.Measures[i-1].Name != m.Name {
			rows[0] = append(rows[0], a.Muted.Render(study.Heading(m.Name)))
			for row := range conditions {
				rows[row+1] = append(rows[row+1], "–")
			}
		}
		places := decimals(m.Name)
		interval := draw.Fit(fmt.Sprintf("%.*f–%.*f", places, m.Low, places, m.High), len("100-100")+places)
		rows[r.number(m.Condition)][len(rows[0])-1] = fmt.Sprintf("%.*f ", places, m.Mean) + a.Muted.Render(interval)
	}
	if lines, shown := layout.Table(a.Width, 1, rows...); shown == len(rows[0]) {
		return lines
	}
	var names []string
	for _, row := range rows {
		names, row[0] = append(names, row[0]), ""
	}
	figures, _ := layout.Table(a.Width, 1, rows...)
	var lines []string
	for i, name := range names {
		lines = append(lines, name, figures[i])
	}
	return lines
}

func (r *results) agreement(a draw.Area) []string {
	rows := [][]string{headed(a, "Krippendorff's α", "nominal", "ordinal", "interval", "summaries")}
	if len(r.Agreement) == 0 {
		return []string{rows[0][0], a.Muted.Render("No summary has two ratings yet.")}
	}
	alpha := func(value *float64) string {
		if value == nil {
			return "–"
		}
		return fmt.Sprintf("%.2f", study.Rounded(*value, 2))
	}
	for _, found := range r.Agreement {
		rows = append(rows, []string{study.Label(found.Question), alpha(found.Nominal), alpha(found.Ordinal), alpha(found.Interval), strconv.Itoa(found.Summaries)})
	}
	lines, _ := layout.Table(a.Width, 1, rows...)
	return lines
}

func (r *results) differences(a draw.Area) []string {
	if len(r.Comparisons) == 0 {
		return nil
	}
	rows := [][]string{headed(a, "differences", "", "", "p  ")}
	if r.hasPower() {
		rows[0] = slices.Concat(rows[0], []string{a.Muted.Render("power at ") + a.Accent.Render(fmt.Sprintf("‹%.2f›", r.effect))}, a.Mute("observed", "false"))
	}
	for i, c := range r.Comparisons {
		label := ""
		if i == 0 || r.Comparisons[i-1].Measure != c.Measure {
			label = study.Heading(c.Measure)
		}
		row := []string{label, a.Muted.Render(fmt.Sprintf("%d − %d", r.number(c.A), r.number(c.B))), fmt.Sprintf("%+.*f", decimals(c.Measure), study.Rounded(c.Difference, decimals(c.Measure))), pValue(a.Theme, c.P)}
		if power := c.Power; power != nil {
			row = append(row, fmt.Sprintf("%.2f", power.AtEffect), fmt.Sprintf("%.2f", power.AtObserved), fmt.Sprintf("%.2f", power.FalseAlarms))
		}
		rows = append(rows, row)
	}
	lines, _ := layout.Table(a.Width, 2, rows...)
	about := "* p < 0.05, by paired randomization over documents, uncorrected."
	if r.hasPower() {
		about += " Power is how often such a study would find that difference. At the observed one it adds little to the test; false is how often one is found where there is none."
	} else if !study.IsPercent(r.Comparisons[0].Measure) {
		about += " Power needs two raters on two documents, and differences that vary."
	}
	return append(lines, draw.Paragraph(a.Muted, about, a.Width)...)
}

func pValue(t *draw.Theme, p float64) string {
	switch {
	case p < 0.001:
		return t.Strong.Render("<0.001 *")
	case p < 0.05:
		return t.Strong.Render(fmt.Sprintf("%.3f *", p))
	}
	return t.Muted.Render(fmt.Sprintf("%.3f", p)) + "  "
}

func (r *results) raters(a draw.Area) []string {
	return append(headed(a, "raters"), raterLines(a, r.Raters, r.Size)...)
}

func (r *results) notes(a draw.Area) (lines []string) {
	for _, warning := range r.Warnings {
		lines = append(lines, draw.Paragraph(a.Warn, "! "+warning, a.Width)...)
	}
	return append(lines, draw.Paragraph(a.Muted, strings.ReplaceAll(r.Signature, "|", " "), a.Width)...)
}
