// Package diff finds the words in which two texts differ. Runs of them are
// bracketed as git's word diff does, [-removed-] and {+added+}, so that they
// show without colour. Theme.WrapMarked draws the words.
package diff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
)

// Diff holds two texts as words that are safe to show.
type Diff struct {
	// Before and After are each text alone, with the words that the other lacks marked.
	Before, After []draw.Word
	// Merged is both in one, for where there is no room for two.
	Merged []draw.Word
	// Removed and Added count the marked words of Before and of After.
	Removed, Added int
}

// Words compares whitespace-separated words, letter case and punctuation included.
func Words(before, after string) (d Diff) {
	old, fresh := strings.Fields(before), strings.Fields(after)
	next := 0
	keep := func(end int) {
		same := marked(old[next:end], draw.Mark{}, "", "")
		d.Before, d.After, d.Merged = append(d.Before, same...), append(d.After, same...), append(d.Merged, same...)
	}
	for _, edit := range lcs.DiffLines(old, fresh) {
		keep(edit.Start)
		removed := marked(old[edit.Start:edit.End], draw.Mark{Removed: true}, "[-", "-]")
		added := marked(fresh[edit.ReplStart:edit.ReplEnd], draw.Mark{Added: true}, "{+", "+}")
		d.Before, d.After = append(d.Before, removed...), append(d.After, added...)
		d.Merged = append(append(d.Merged, removed...), added...)
		d.Removed, d.Added, next = d.Removed+len(removed), d.Added+len(added), edit.End
	}
	keep(len(old))
	return d
}

// Same reports whether the texts have the same words.
func (d Diff) Same() bool { return d.Removed+d.Added == 0 }

func marked(texts []string, mark draw.Mark, opening, closing string) []draw.Word {
	words := make([]draw.Word, len(texts))
	for i, text := range texts {
		words[i] = draw.Word{Text: plain.Line(text), Mark: mark}
	}
	if len(words) > 0 {
		words[0].Text = opening + words[0].Text
		words[len(words)-1].Text += closing
	}
	return words
}
