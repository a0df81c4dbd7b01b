package contests

import (
	"slices"

	"reins/tui/internal/draw"
	"reins/tui/internal/layout"
	"reins/tui/internal/plain"
)

// notes has what a reader must know before trusting or quoting the table, in the words of its export.
func (r *reader) notes(a draw.Area) []string {
	prose, dot := a.Sized(min(a.Width, draw.ReadingWidth), 0), a.Faint.Render("·")
	about := slices.Clone(r.results.Notes)
	var tables []string
	for _, table := range r.results.Tables {
		switch table.Name {
		case r.table.Name:
			about = append(about, table.About)
		case r.table.Name + "_seeds", "systems":
			tables = slices.Concat(tables, layout.Bullets(prose, plain.Line(table.Title), dot, table.About), draw.Indent("  ", gridLines(a, table.Grid())))
		}
	}
	lines := slices.Concat(
		layout.Bullets(prose, "How to read it", dot, about...),
		layout.Bullets(prose, "Warnings", a.Warn.Render("!"), r.record.Warnings...),
		tables,
		layout.Bullets(prose, "Signatures", dot, r.table.Signatures...),
		layout.Bullets(prose, "Described in", dot, r.record.File))
	return lines[1:]
}

// gridLines sets the columns that do not fit under the others, beside the first again.
func gridLines(a draw.Area, grid [][]string) (lines []string) {
	for _, row := range grid {
		for i := range row {
			row[i] = draw.Cut(plain.Line(row[i]), (a.Width-4)/2)
		}
	}
	for grid[0] = a.Mute(grid[0]...); len(grid[0]) > 1; {
		some, shown := layout.Table(a.Width-2, len(grid[0]), grid...)
		lines = append(append(lines, ""), some...)
		for i, row := range grid {
			grid[i] = slices.Delete(row, 1, max(shown, 2))
		}
	}
	return lines
}
