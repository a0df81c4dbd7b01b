package sheet

import "reins/tui/internal/draw"

// Section is a headed paragraph of a guide, for a pane that fills the area.
func Section(a draw.Area, heading, text string) []string {
	return append([]string{"", "  " + a.Accent.Bold(true).Render(heading)}, draw.Indent("     ", draw.Wrap(text, min(a.Inside().Width-5, 84)))...)
}

// Guide is a pane of sections, each a heading and its text, for beside a form.
func Guide(title string, sections ...[2]string) func(draw.Area) []string {
	return func(a draw.Area) []string {
		var lines []string
		for _, section := range sections {
			lines = append(lines, Section(a, section[0], section[1])...)
		}
		return a.Pane(draw.Pane{Title: a.Muted.Render(title)}, lines...)
	}
}
