package draw

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Word is a word of a paragraph, already safe to show, that may be picked out.
type Word struct {
	Text   string
	Marked bool
}

// WrapMarked breaks words into lines, with each run of marked words in a
// style that ends with its line.
func WrapMarked(words []Word, width int, marked lipgloss.Style) []string {
	var lines []string
	var line []Word
	used := 0
	for _, word := range words {
		pieces := []string{word.Text}
		if Width(word.Text) > width {
			pieces = strings.Split(ansi.HardwrapWc(simpleEmoji(word.Text), max(width, 2), true), "\n")
		}
		for _, piece := range pieces {
			size := Width(piece)
			if len(line) > 0 && used+size > width {
				lines, line, used = append(lines, styleRuns(line, marked)), line[:0], 0
			}
			line, used = append(line, Word{piece, word.Marked}), used+size+1
		}
	}
	return append(lines, styleRuns(line, marked))
}

func styleRuns(words []Word, marked lipgloss.Style) string {
	var runs, run []string
	for i, word := range words {
		run = append(run, word.Text)
		if i+1 < len(words) && words[i+1].Marked == word.Marked {
			continue
		}
		text := strings.Join(run, " ")
		if word.Marked {
			text = marked.Render(text)
		}
		runs, run = append(runs, text), run[:0]
	}
	return strings.Join(runs, " ")
}
