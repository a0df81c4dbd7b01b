package draw

import "strings"

// Pane is a rounded border with labels set into its corners. A right-hand
// label gives way when there is no room for both.
type Pane struct {
	Title, Note    string
	Footer, Corner string
	Focused        bool
}

// Inside is the area left within a pane's border and padding.
func (a Area) Inside() Area { return a.Sized(a.Width-4, a.Height-2) }

// Pane draws a border around lines, which it fits to Inside.
func (a Area) Pane(p Pane, lines ...string) []string {
	if a.Width < 6 || a.Height < 2 {
		return a.Fill()
	}
	border := a.Faint
	if p.Focused {
		border, p.Title = a.Accent, a.Focus.Render("▸ ")+p.Title
	}
	edge := func(start, left, right, end string) string {
		room := a.Width - 2
		left, right = spaced(Cut(left, room-2)), spaced(right)
		if Width(left)+Width(right) > room {
			right = ""
		}
		rule := room - Width(left) - Width(right)
		if rule >= 2 {
			start, end, rule = start+"─", "─"+end, rule-2
		}
		return border.Render(start) + left + border.Render(strings.Repeat("─", rule)) + right + border.Render(end)
	}
	side := border.Render("│")
	block := []string{edge("╭", p.Title, p.Note, "╮")}
	for _, line := range a.Inside().Fill(lines...) {
		block = append(block, side+" "+line+" "+side)
	}
	return append(block, edge("╰", p.Footer, p.Corner, "╯"))
}

func spaced(label string) string {
	if Width(label) == 0 {
		return ""
	}
	return " " + label + " "
}
