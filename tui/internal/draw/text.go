package draw

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"reins/tui/internal/plain"
)

// ReadingWidth is as long as a line of prose should get, however wide its pane.
const ReadingWidth = 120

// Width counts the cells of styled text rune by rune, as the renderer does.
func Width(s string) int { return ansi.StringWidthWc(simpleEmoji(s)) }

// Widest is the greatest Width among texts.
func Widest(texts []string) int {
	width := 0
	for _, text := range texts {
		width = max(width, Width(text))
	}
	return width
}

// Cut shortens styled text to a width, ending it with an ellipsis if it must.
func Cut(s string, width int) string {
	if width <= 0 {
		return ""
	}
	if s = simpleEmoji(s); ansi.StringWidthWc(s) <= width {
		return s
	}
	// TruncateWc leaves alone whatever fits by grapheme widths, so it is given more than can.
	return ansi.TruncateWc(s+blank(width+1), width, "…")
}

// Fitting returns the first of several wordings that fits a width, or else the last.
func Fitting(width int, wordings ...string) string {
	for _, wording := range wordings {
		if Width(wording) <= width {
			return wording
		}
	}
	return wordings[len(wordings)-1]
}

// Fit cuts or pads styled text to exactly a width.
func Fit(s string, width int) string {
	s = simpleEmoji(s)
	have := ansi.StringWidthWc(s)
	if have > width {
		s = Cut(s, width)
		have = Width(s)
	}
	return s + blank(width-have)
}

// Right aligns styled text to the right of a width.
func Right(s string, width int) string { return Fit(blank(width-Width(s))+s, width) }

// Spread puts two texts at the ends of a line. The left one is cut first.
func Spread(left, right string, width int) string {
	if Width(right) == 0 {
		return Fit(left, width)
	}
	return Fit(Fit(left, width-Width(right)-2)+"  "+right, width)
}

// unstyled is enough of a theme for words that have no marks.
var unstyled Theme

// Wrap breaks outside text into lines, having made it safe to show.
func Wrap(text string, width int) []string {
	var lines []string
	for line := range strings.SplitSeq(plain.Text(text), "\n") {
		var words []Word
		for word := range strings.FieldsSeq(line) {
			words = append(words, Word{Text: word})
		}
		wrapped, _ := unstyled.WrapMarked(words, width)
		lines = append(lines, wrapped...)
	}
	return lines
}

// Paragraph is Wrap in a style.
func Paragraph(style lipgloss.Style, text string, width int) []string {
	lines := Wrap(text, width)
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return lines
}

// Indent puts a prefix before every line.
func Indent(prefix string, lines []string) []string {
	indented := make([]string, len(lines))
	for i, line := range lines {
		indented[i] = prefix + line
	}
	return indented
}

// simpleEmoji drops the joiners, variation selectors and skin tones on whose
// width terminals disagree, which would bend a border.
func simpleEmoji(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\u200d' || r == '\ufe0f' || (r >= 0x1f3fb && r <= 0x1f3ff) {
			return -1
		}
		return r
	}, s)
}

func blank(width int) string { return strings.Repeat(" ", max(width, 0)) }

func join(separator string, parts []string) string {
	empty := func(part string) bool { return Width(part) == 0 }
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), empty), separator)
}

// excerptBytes is far more than a model reads, and little enough to wrap in every frame.
const excerptBytes = 40_000

// Excerpt returns a document, or the start of one that is as long as a book.
func Excerpt(text string) string {
	if len(text) <= excerptBytes {
		return text
	}
	return strings.ToValidUTF8(text[:excerptBytes], "") + "…\n\n(The rest is not shown.)"
}
