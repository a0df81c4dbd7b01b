package corpus

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxWrapWidth is wider than anyone wraps: a longer line is a whole paragraph.
const maxWrapWidth = 140

var (
	blankLines = regexp.MustCompile(`\n\s*\n`)
	listMarker = regexp.MustCompile(`^([-*+•]|\d{1,2}[.)])\s+`)
	// unfinished matches a line that no sentence or heading would end with.
	unfinished = regexp.MustCompile(`(,|\s(a|an|the|of|to|in|on|at|by|for|from|with|and|or|that))$`)
)

// unwrap joins the lines that hard wrapping broke, since a newline ends a
// sentence everywhere else. Headings, list items and paragraphs keep their lines.
func unwrap(text string) string {
	var paragraphs []string
	for _, block := range blankLines.Split(strings.TrimSpace(text), -1) {
		paragraphs = append(paragraphs, unwrapBlock(strings.Split(block, "\n")))
	}
	return strings.Join(paragraphs, "\n")
}

func unwrapBlock(lines []string) string {
	width := 0
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
		if length := utf8.RuneCountInString(lines[i]); strings.Contains(lines[i], " ") {
			width = max(width, length)
		}
	}
	var joined strings.Builder
	for i, line := range lines {
		switch {
		case line == "":
			continue
		case joined.Len() == 0:
		case isWrapped(lines[i-1], line, width):
			joined.WriteByte(' ')
		default:
			joined.WriteByte('\n')
		}
		joined.WriteString(line)
	}
	return joined.String()
}

// isWrapped reports whether next continues line, in a block whose longest line has the given width.
func isWrapped(line, next string, width int) bool {
	first, _ := utf8.DecodeRuneInString(next)
	switch {
	case unfinished.MatchString(line):
		return true
	case listMarker.MatchString(next), strings.HasSuffix(line, " ."):
		return false
	case unicode.IsLower(first):
		return true
	}
	// A wrapped line is nearly full; a heading had room for the next word.
	word, _, _ := strings.Cut(next, " ")
	return width <= maxWrapWidth && 4*utf8.RuneCountInString(line+" "+word) > 3*width
}
