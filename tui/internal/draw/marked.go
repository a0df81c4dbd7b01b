package draw

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Mark is what sets a word of a summary or its source apart.
type Mark struct {
	// Fragment counts the copied fragments from 1.
	Fragment int
	// New is a word that the source lacks, and Unsupported such a name or number.
	New, Unsupported bool
	// Name is part of a name that was asked for.
	Name bool
	// Removed and Added are words that only the first or the second of two texts has.
	Removed, Added bool
}

// Marked renders text with a mark. Each kind has an attribute, or brackets in the text, as well as any colour.
func (t *Theme) Marked(mark Mark, text string) string {
	if mark == (Mark{}) {
		return text
	}
	var style lipgloss.Style
	switch {
	case mark.Removed:
		style = t.Bad
	case mark.Added:
		style = t.Good
	case mark.Unsupported:
		style = t.Bad.Bold(true).Italic(true)
	case mark.Fragment > 0:
		style = t.Hue(mark.Fragment - 1).Underline(!mark.Name)
	case mark.Name:
		style = t.Accent
	case mark.New:
		style = t.Strong.Italic(true)
	}
	return style.Reverse(mark.Name).Render(text)
}

// Word is a word of a paragraph, already safe to show.
type Word struct {
	Text string
	Mark
}

// WrapMarked breaks words into lines, each of which ends its own styles.
// It also returns the line on which each word starts.
func (t *Theme) WrapMarked(words []Word, width int) (lines []string, lineOf []int) {
	var line []Word
	used := 0
	for _, word := range words {
		pieces := []string{word.Text}
		if Width(word.Text) > width {
			pieces = strings.Split(ansi.HardwrapWc(simpleEmoji(word.Text), max(width, 2), true), "\n")
		}
		for i, piece := range pieces {
			size := Width(piece)
			if len(line) > 0 && used+size > width {
				lines, line, used = append(lines, t.styleRuns(line)), line[:0], 0
			}
			if i == 0 {
				lineOf = append(lineOf, len(lines))
			}
			line, used = append(line, Word{piece, word.Mark}), used+size+1
		}
	}
	return append(lines, t.styleRuns(line)), lineOf
}

func (t *Theme) styleRuns(words []Word) string {
	var line strings.Builder
	var run []string
	for i, word := range words {
		run = append(run, word.Text)
		last := i+1 == len(words)
		if !last && words[i+1].Mark == word.Mark {
			continue
		}
		line.WriteString(t.Marked(word.Mark, strings.Join(run, " ")))
		run = run[:0]
		switch {
		case last:
		case words[i+1].Fragment == word.Fragment:
			line.WriteString(t.Marked(Mark{Fragment: word.Fragment}, " "))
		default:
			line.WriteByte(' ')
		}
	}
	return line.String()
}
