package sheet

import (
	"path"
	"slices"
	"strings"

	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
)

const (
	labelWidth = 18
	paneWidth  = 84
	// guideWidth is the least room in which a guide stands beside the fields.
	guideWidth = 44
)

// View draws the fields, with a guide beside them if there is room. Under them
// stand what the focused field means and the form's own remark, or else the problem.
func (s *Sheet) View(a draw.Area, title string, remark, guide func(draw.Area) []string) []string {
	if a.Width < paneWidth+guideWidth {
		return s.pane(a, title, remark)
	}
	left, right := a.CutLeft(paneWidth)
	return draw.Beside(s.pane(left, title, remark), guide(right))
}

func (s *Sheet) pane(a draw.Area, title string, remark func(draw.Area) []string) []string {
	inside, fields := a.Inside(), s.Fields()
	roomy := inside.Height >= 2*len(fields)+10
	var rows []string
	chosen := 0
	for i, field := range append(fields, nil) {
		if roomy || field == nil || i == 0 && inside.Height > len(fields)+6 {
			rows = append(rows, "")
		}
		if field == s.Focus {
			chosen = len(rows)
		}
		rows = append(rows, s.row(inside, field))
	}
	below := append([]string{""}, draw.Indent("  ", s.below(inside.Sized(inside.Width-4, 0), remark))...)
	from, to := s.list.Window(chosen, len(rows), max(inside.Height-len(below), inside.Height/2))
	pane := draw.Pane{Title: a.Strong.Render(title)}
	if to-from < len(rows) {
		pane.Corner = a.Accent.Render("↑↓") + a.Muted.Render(" more")
	}
	return a.Pane(pane, slices.Concat(rows[from:to], below)...)
}

func (s *Sheet) below(a draw.Area, remark func(draw.Area) []string) []string {
	switch {
	case s.Problem != "":
		return draw.Paragraph(a.Bad, "✗ "+s.Problem, a.Width)
	case s.Focus == nil:
		return remark(a)
	case s.typing():
		return append(draw.Paragraph(a.Muted, s.Focus.About, a.Width), remark(a)...)
	}
	return append(draw.Paragraph(a.Muted, s.Focus.Options[s.Focus.Chosen].About, a.Width), remark(a)...)
}

// row draws a field, or for nil the button.
func (s *Sheet) row(a draw.Area, field *Field) string {
	focused := field == s.Focus
	switch {
	case field == nil && focused:
		return a.Focus.Render("▸ ") + a.Focus.Reverse(true).Render(" "+s.Button+" ")
	case field == nil:
		return "  [" + s.Button + "]"
	}
	label := "  " + a.Muted.Render(field.Label)
	if focused {
		label = a.Pointer(true, field.Label)
	}
	label = draw.Fit(label, labelWidth)
	switch {
	case field.Text == nil:
		return label + field.optionsLine(a.Sized(a.Width-labelWidth, 1), focused)
	case focused:
		return label + " " + field.Text.View(a.Theme, a.Width-labelWidth-1)
	case field.Value() == "":
		return label + " " + field.Text.Placeholder
	}
	return label + " " + plain.Line(field.Text.Value())
}

// optionsLine shows every option, or as many from the chosen one on as fit.
func (f *Field) optionsLine(a draw.Area, focused bool) string {
	options := make([]string, len(f.Options))
	for i, option := range f.Options {
		name, ticked := plain.Line(path.Base(option.Name)), f.Ticked != nil && f.Ticked[i]
		if ticked {
			name = "[x] " + name
		} else if f.Ticked != nil {
			name = "[ ] " + name
		}
		switch {
		case i == f.Chosen && focused:
			options[i] = a.Focus.Render("‹" + name + "›")
		case ticked:
			options[i] = " " + name + " "
		case i == f.Chosen && f.Ticked == nil:
			options[i] = a.Accent.Render("‹") + name + a.Accent.Render("›")
		default:
			options[i] = a.Muted.Render(" " + name + " ")
		}
	}
	if all := strings.Join(options, " "); draw.Width(all) <= a.Width {
		return all
	}
	return draw.Cut(strings.Join(slices.Concat(options[f.Chosen:], options[:f.Chosen]), " "), a.Width)
}
