package contests

import (
	"slices"
	"strconv"
	"strings"

	"reins/engine/contest"
	"reins/tui/internal/draw"
	"reins/tui/internal/layout"
	"reins/tui/internal/plain"
)

// widestGap is the most that spare width adds between measures.
const widestGap = 4

// sheet is a part of a table as columns. Each is a block of equal lines: its heading's, then one for each system.
type sheet struct {
	names         []string
	measures      [][]string
	headingHeight int
	footnotes     []string
}

// arrange gives up, as the width requires, the intervals of the columns out of
// focus, and then the long headings and the remarks, which become footnotes.
func (f focus) arrange(a draw.Area) sheet {
	var s sheet
	for _, tight := range []bool{false, true} {
		s = sheet{headingHeight: 1}
		headings := make([][]string, len(f.table.Measures))
		for i, measure := range f.table.Measures {
			headings[i] = headingLines(measure, tight)
			s.headingHeight = max(s.headingHeight, len(headings[i]))
		}
		s.names, s.footnotes = f.names(a, s.headingHeight, tight)
		spare, widest, all := a.Width-draw.Width(s.names[0]), 0, 0
		intervals := make([][]string, len(headings))
		for i, measure := range f.table.Measures {
			s.measures = append(s.measures, block(s.headingHeight, f.styleHeading(a.Theme, measure, headings[i]), draw.Right, f.means(a.Theme, measure)))
			intervals[i] = block(s.headingHeight, a.Mute("95% interval "), draw.Fit, f.intervals(a.Theme, measure))
			width := draw.Width(intervals[i][0])
			spare, widest, all = spare-draw.Width(s.measures[i][0]), max(widest, width), all+width
		}
		gap := min(max(spare-all, 0)/len(headings), widestGap)
		for i := range s.measures {
			if s.measures[i] = draw.Indent(strings.Repeat(" ", gap), s.measures[i]); spare >= all || i == f.measure {
				s.measures[i] = draw.Beside(s.measures[i], intervals[i])
			}
		}
		if spare >= widest {
			break
		}
	}
	return s
}

// inView returns the half-open range of measures that fits a width: the leftmost that has the one in focus.
func (s sheet) inView(focus, width int) (first, end int) {
	spare := width - draw.Width(s.names[0])
	for ; end < len(s.measures); end++ {
		if spare -= draw.Width(s.measures[end][0]); spare < 0 && end > focus {
			break
		}
		for ; spare < 0 && first < end; first++ {
			spare += draw.Width(s.measures[first][0])
		}
	}
	return first, end
}

// block sets a heading at the bottom of so many lines, over its cells, all in one width.
func block(headingHeight int, heading []string, align func(string, int) string, cells []string) []string {
	lines := slices.Concat(make([]string, headingHeight-len(heading)), heading, cells)
	width := draw.Widest(lines)
	for i := range lines {
		lines[i] = align(lines[i], width)
	}
	return lines
}

func headingLines(measure contest.Measure, tight bool) []string {
	label := plain.Line(measure.Label)
	if !tight {
		return []string{label}
	}
	const width = 13
	if short, is := strings.CutPrefix(label, "ROUGE"); is {
		return strings.SplitN(draw.Cut("R"+short, width), " ", 2)
	}
	lines := draw.Wrap(label, width)
	return lines[:min(len(lines), 2)]
}

// styleHeading ends a heading over the last digits of its means.
func (f focus) styleHeading(t *draw.Theme, measure contest.Measure, lines []string) (styled []string) {
	style := t.Muted
	if measure == f.column() {
		style = t.Focus
	}
	for _, line := range lines {
		styled = append(styled, style.Render(line)+"  ")
	}
	return styled
}

// names has each system with its remarks, or with the sign of a footnote that has them.
func (f focus) names(a draw.Area, headingHeight int, tight bool) (column, footnotes []string) {
	var names, remarks, noted []string
	for i, row := range f.rows() {
		name, remark := a.Pointer(i == f.system, draw.Cut(plain.Line(row.System), a.Width*2/5)), plain.Line(row.Aids)
		if tight && remark != "" {
			if !slices.Contains(noted, remark) {
				noted = append(noted, remark)
				footnotes = append(footnotes, a.Warn.Render(superscript(len(noted)))+" "+a.Muted.Render(remark))
			}
			name, remark = name+a.Warn.Render(superscript(slices.Index(noted, remark)+1)), ""
		} else if remark != "" {
			remark = "  " + a.Warn.Render(remark)
		}
		names, remarks = append(names, name), append(remarks, remark)
	}
	if len(footnotes) > 0 {
		footnotes = draw.Indent("  ", layout.Flow(a.Sized(a.Width-2, 0), footnotes...))
	}
	return draw.Beside(block(headingHeight, a.Mute("  system"), draw.Fit, names), block(headingHeight, nil, draw.Fit, remarks)), footnotes
}

func superscript(n int) string {
	return strings.Map(func(digit rune) rune { return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[digit-'0'] }, strconv.Itoa(n))
}

// means leaves room on both sides of each, for the brackets of the focus and for a star.
func (f focus) means(t *draw.Theme, measure contest.Measure) (cells []string) {
	for i, row := range f.rows() {
		mean, star := "–", " "
		if cell, has := row.Cell(measure.Name); has {
			if mean = draw.Fixed(cell.Mean, measure.Decimals); starred(cell) {
				star = "*"
			}
		}
		if i == f.system && measure == f.column() {
			cells = append(cells, t.Focus.Reverse(true).Render("["+mean+"]")+star)
		} else {
			cells = append(cells, " "+mean+t.Strong.Render(star)+" ")
		}
	}
	return cells
}

func (f focus) intervals(t *draw.Theme, measure contest.Measure) (cells []string) {
	for _, row := range f.rows() {
		text := ""
		if cell, has := row.Cell(measure.Name); has {
			text = t.Muted.Render(interval(cell, measure))
		}
		cells = append(cells, text+" ")
	}
	return cells
}
