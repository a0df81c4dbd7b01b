// Package layout arranges styled pieces of text into lines.
package layout

import (
	"strings"

	"reins/tui/internal/draw"
)

// Flow joins the parts with dots, and starts a new line where one would not fit the area's width.
func Flow(a draw.Area, parts ...string) []string {
	lines := []string{""}
	for _, part := range parts {
		last := &lines[len(lines)-1]
		if longer := a.Dotted(*last, part); *last == "" || draw.Width(longer) <= a.Width {
			*last = longer
		} else {
			lines = append(lines, part)
		}
	}
	return lines
}

// Labelled puts a label before the first line, in a column of its own.
func Labelled(label string, width int, lines []string) []string {
	labelled := make([]string, len(lines))
	for i, line := range lines {
		labelled[i], label = draw.Fit(label, width)+line, ""
	}
	return labelled
}

// Table aligns rows of cells: the first columns, so many, to the left, and the
// rest to the right. Columns that do not fit the width are left off from the
// right, and shown counts those that do.
func Table(width, leftAligned int, rows ...[]string) (lines []string, shown int) {
	var widths []int
	for _, row := range rows {
		widths = append(widths, make([]int, max(len(row)-len(widths), 0))...)
		for i, cell := range row {
			widths[i] = max(widths[i], draw.Width(cell))
		}
	}
	const gap = "  "
	for used := 0; shown < len(widths) && (shown == 0 || used+widths[shown] <= width); shown++ {
		used += widths[shown] + len(gap)
	}
	for _, row := range rows {
		cells := make([]string, min(len(row), shown))
		for i := range cells {
			if i < leftAligned {
				cells[i] = draw.Fit(row[i], widths[i])
			} else {
				cells[i] = draw.Right(row[i], widths[i])
			}
		}
		lines = append(lines, strings.Join(cells, gap))
	}
	return lines, shown
}

// Bullets is a heading over paragraphs of outside text, after a blank line. It is nothing without any.
func Bullets(a draw.Area, heading, bullet string, texts ...string) (lines []string) {
	if len(texts) > 0 {
		lines = []string{"", a.Accent.Bold(true).Render(heading)}
	}
	for _, text := range texts {
		lines = append(lines, Labelled(bullet, 2, draw.Wrap(text, a.Width-2))...)
	}
	return lines
}
