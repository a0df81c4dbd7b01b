// Package draw lays out the workbench: one theme, areas divided by plain
// arithmetic, and panes that fill their area exactly.
package draw

import "charm.land/lipgloss/v2"

// Theme holds every style. Ordinary text keeps the terminal's own colours, and
// no style is the only sign of what it means, so NO_COLOR loses nothing.
type Theme struct {
	Strong, Muted, Faint lipgloss.Style
	Accent, Key, Focus   lipgloss.Style
	Good, Warn, Bad      lipgloss.Style
	Caret                lipgloss.Style
	hues                 []lipgloss.Style
}

// NewTheme returns the theme for a dark or a light background.
func NewTheme(dark bool) *Theme {
	pick := lipgloss.LightDark(dark)
	ink := func(onLight, onDark string) lipgloss.Style {
		return lipgloss.NewStyle().Foreground(pick(lipgloss.Color(onLight), lipgloss.Color(onDark)))
	}
	accent := ink("#6a3fd1", "#b4a0ff")
	return &Theme{
		Strong: lipgloss.NewStyle().Bold(true),
		Muted:  ink("#5f6672", "#9fa7b7"),
		Faint:  ink("#818896", "#757e92"),
		Accent: accent,
		Key:    accent.Bold(true),
		Focus:  accent.Bold(true),
		Good:   ink("#17753a", "#7fd99a"),
		Warn:   ink("#935f00", "#f0c674"),
		Bad:    ink("#c22b3c", "#ff8089"),
		Caret:  lipgloss.NewStyle().Reverse(true),
		hues: []lipgloss.Style{
			ink("#0b68b8", "#6cb8ff"),
			ink("#ab4f00", "#ffab70"),
			ink("#00756d", "#56d4c6"),
			ink("#b02a83", "#f591d2"),
			ink("#587000", "#b9d96b"),
		},
	}
}

// Hue is the colour that tells the i-th of several like things from the others.
func (t *Theme) Hue(i int) lipgloss.Style { return t.hues[i%len(t.hues)] }

// Dotted joins the parts that are not empty with a faint dot.
func (t *Theme) Dotted(parts ...string) string { return join(t.Faint.Render(" · "), parts) }

// Pointer marks the chosen row of a list, and indents the others to match.
func (t *Theme) Pointer(chosen bool, text string) string {
	if chosen {
		return t.Focus.Render("▸ " + text)
	}
	return "  " + text
}

// Mute styles each of several texts, such as a table's headings.
func (t *Theme) Mute(texts ...string) []string {
	styled := make([]string, len(texts))
	for i, text := range texts {
		styled[i] = t.Muted.Render(text)
	}
	return styled
}

// Choice lists options in a line, with the chosen one marked.
func (t *Theme) Choice(chosen int, options ...string) (line string) {
	for i, option := range options {
		if i == chosen {
			line += t.Accent.Render("‹" + option + "›")
		} else {
			line += t.Muted.Render(" " + option + " ")
		}
	}
	return line
}
