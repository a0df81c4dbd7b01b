package draw

import (
	"strings"

	"charm.land/lipgloss/v2"
)

// Area is a rectangle to draw in. Whatever is drawn in one comes back as
// exactly Height lines of Width cells, so blocks join without being measured.
type Area struct {
	Width, Height int
	*Theme
}

// Sized returns an area of another size, never negative, with the same theme.
func (a Area) Sized(width, height int) Area { return Area{max(width, 0), max(height, 0), a.Theme} }

// CutTop divides the area below its first rows.
func (a Area) CutTop(rows int) (top, rest Area) {
	rows = min(max(rows, 0), a.Height)
	return a.Sized(a.Width, rows), a.Sized(a.Width, a.Height-rows)
}

// CutBottom divides the area above its last rows.
func (a Area) CutBottom(rows int) (rest, bottom Area) { return a.CutTop(a.Height - rows) }

// CutLeft divides the area after its first columns.
func (a Area) CutLeft(columns int) (left, rest Area) {
	columns = min(max(columns, 0), a.Width)
	return a.Sized(columns, a.Height), a.Sized(a.Width-columns, a.Height)
}

// Grid draws count cells in rows of perRow, sharing the area evenly.
func (a Area) Grid(count, perRow int, cell func(i int, in Area) []string) []string {
	rows := (count + perRow - 1) / perRow
	var lines []string
	for row := range rows {
		var cells [][]string
		for column := range min(perRow, count-row*perRow) {
			in := a.Sized(share(a.Width, perRow, column), share(a.Height, rows, row))
			cells = append(cells, cell(row*perRow+column, in))
		}
		lines = append(lines, Beside(cells...)...)
	}
	return a.Fill(lines...)
}

func share(total, parts, i int) int { return total*(i+1)/parts - total*i/parts }

// Fill cuts and pads lines to the area.
func (a Area) Fill(lines ...string) []string {
	block := make([]string, a.Height)
	for i := range block {
		if i < len(lines) {
			block[i] = Fit(lines[i], a.Width)
		} else {
			block[i] = blank(a.Width)
		}
	}
	return block
}

// Centre puts lines in the middle of the area.
func (a Area) Centre(lines ...string) []string {
	block := make([]string, max(a.Height-len(lines), 0)/2)
	for _, line := range lines {
		block = append(block, blank((a.Width-Width(line))/2)+line)
	}
	return a.Fill(block...)
}

// Message fills the area with an empty, loading or failed state: a heading,
// and paragraphs of outside text that say what happened or what to do.
func (a Area) Message(style lipgloss.Style, heading string, paragraphs ...string) []string {
	width := min(a.Width-2, 72)
	lines := Paragraph(style.Bold(true), heading, width)
	for _, paragraph := range paragraphs {
		lines = append(append(lines, ""), Paragraph(a.Muted, paragraph, width)...)
	}
	return a.Centre(lines...)
}

// Bar draws the finished part of some work.
func (a Area) Bar(done float64, width int) string {
	width = max(width, 0)
	filled := min(max(int(done*float64(width)), 0), width)
	return a.Accent.Render(strings.Repeat("━", filled)) + a.Faint.Render(strings.Repeat("─", width-filled))
}

// Beside joins blocks of equal height from left to right.
func Beside(blocks ...[]string) []string {
	lines := make([]string, len(blocks[0]))
	for _, block := range blocks {
		for i := range lines {
			lines[i] += block[i]
		}
	}
	return lines
}
