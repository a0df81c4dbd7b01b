// Package widget holds the small interactive parts that the screens share.
package widget

import "reins/tui/internal/draw"

// Scroll is a position in text that may be taller than its pane. Drawing
// settles the position, since only then is the height known.
type Scroll struct {
	offset, page int
}

// Move scrolls by lines.
func (s *Scroll) Move(lines int) { s.offset = max(s.offset+lines, 0) }

// Page scrolls by pages, keeping a line in common.
func (s *Scroll) Page(pages int) { s.Move(pages * max(s.page-1, 1)) }

// Reset goes back to the top.
func (s *Scroll) Reset() { s.offset = 0 }

// Reveal scrolls to a line, unless it shows in the first so many anyway.
func (s *Scroll) Reveal(line, height int) {
	if s.offset = 0; line >= height {
		s.offset = line - height/3
	}
}

// AtTop reports whether the first line shows.
func (s *Scroll) AtTop() bool { return s.offset == 0 }

// Window returns the lines that show in an area, and a sign of those that do not.
func (s *Scroll) Window(a draw.Area, lines []string) (visible []string, more string) {
	s.page = a.Height
	s.offset = max(min(s.offset, len(lines)-a.Height), 0)
	end := min(s.offset+a.Height, len(lines))
	if s.offset > 0 {
		more = "↑"
	}
	if end < len(lines) {
		more += "↓"
	}
	if more != "" && a.Width >= 24 {
		return lines[s.offset:end], a.Accent.Render(more) + a.Muted.Render(" more")
	}
	return lines[s.offset:end], a.Accent.Render(more)
}

// Pane draws the lines that show in a pane, with the sign of the others in its corner.
func (s *Scroll) Pane(a draw.Area, pane draw.Pane, lines []string) []string {
	lines, pane.Corner = s.Window(a.Inside(), lines)
	return a.Pane(pane, lines...)
}
