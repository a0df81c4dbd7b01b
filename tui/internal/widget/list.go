package widget

// List is a window on rows that keeps the chosen one in view.
type List struct {
	first, page int
}

// Window returns the half-open range of count rows to show in so many lines.
func (l *List) Window(chosen, count, lines int) (from, to int) {
	l.page = lines
	l.first = min(max(l.first, chosen-lines+1), chosen)
	l.first = max(min(l.first, count-lines), 0)
	return l.first, min(l.first+lines, count)
}

// Page is how many rows were last shown.
func (l *List) Page() int { return max(l.page, 1) }

// Clamp returns the row nearest to i among count rows, or 0 if there are none.
func Clamp(i, count int) int { return max(min(i, count-1), 0) }

// Cycle returns row i of count rows that wrap around.
func Cycle(i, count int) int { return (i%count + count) % count }
