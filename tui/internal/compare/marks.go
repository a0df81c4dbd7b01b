package compare

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"reins/engine/control"
	"reins/metrics"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
)

const (
	// shortestFragment is the fewest words worth marking: shorter runs match by chance.
	shortestFragment = 3
	dagger           = "†"
)

// passage is a text as words to show, which are as many as the text's own.
type passage struct {
	text  string
	words []draw.Word
	// ends gives, for each paragraph, the number of words up to its end.
	ends []int
}

func newPassage(text string) passage {
	p := passage{text: text}
	for line := range strings.Lines(text) {
		before := len(p.words)
		for word := range strings.FieldsSeq(line) {
			p.words = append(p.words, draw.Word{Text: plain.Line(word)})
		}
		if len(p.words) > before {
			p.ends = append(p.ends, len(p.words))
		}
	}
	return p
}

// withNames returns a copy in which the names are marked wherever they stand.
func (p passage) withNames(names []string) passage {
	p.words = slices.Clone(p.words)
	for _, name := range names {
		for _, word := range slices.Concat(control.Occurrences(p.text, name)...) {
			p.words[word].Name = true
		}
	}
	return p
}

// markFragment gives the words from first to last a fragment's colour, and its
// number, which says the same without colour. Where two overlap, the earlier keeps the colour.
func (p passage) markFragment(number, first, last int) {
	label := superscript(number)
	if strings.IndexAny(p.words[first].Text, superscripts) == 0 {
		label += "⁺"
	}
	p.words[first].Text = label + p.words[first].Text
	for i := first; i <= last; i++ {
		if p.words[i].Fragment == 0 {
			p.words[i].Fragment = number
		}
	}
}

const superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹"

func superscript(number int) string {
	return strings.Map(func(digit rune) rune { return []rune(superscripts)[digit-'0'] }, strconv.Itoa(number))
}

// lines wraps the passage, and finds the line of its first name, or else of its first fragment.
func (p passage) lines(a draw.Area, spaced bool) (lines []string, firstMarked int) {
	target := slices.IndexFunc(p.words, func(w draw.Word) bool { return w.Name })
	if target < 0 {
		target = slices.IndexFunc(p.words, func(w draw.Word) bool { return w.Fragment > 0 })
	}
	start := 0
	for _, end := range p.ends {
		if spaced && start > 0 {
			lines = append(lines, "")
		}
		wrapped, lineOf := a.WrapMarked(p.words[start:end], a.Width)
		if start <= target && target < end {
			firstMarked = len(lines) + lineOf[target-start]
		}
		lines, start = append(lines, wrapped...), end
	}
	return lines, firstMarked
}

// markCopying marks each fragment alike in a summary and in a copy of its source, and the summary's new words.
func markCopying(summary, document passage, from source) {
	copying := control.MeasureCopying(from.tokens, summary.text, from.tokenized)
	copied := make([]bool, len(copying.Tokens))
	number := 0
	for _, fragment := range copying.Fragments {
		// Punctuation belongs to a neighbouring word, which may not have been copied with it.
		var offsets []int
		for i := range fragment.Length {
			copied[fragment.Summary+i] = true
			if isWord(copying.Tokens[fragment.Summary+i]) {
				offsets = append(offsets, i)
			}
		}
		if len(offsets) >= shortestFragment {
			number++
			first, last := offsets[0], offsets[len(offsets)-1]
			summary.markFragment(number, copying.Tokens[fragment.Summary+first].Word, copying.Tokens[fragment.Summary+last].Word)
			document.markFragment(number, from.wordOf[fragment.Document+first], from.wordOf[fragment.Document+last])
		}
	}
	for i, token := range copying.Tokens {
		if !copied[i] && isWord(token) {
			summary.words[token.Word].New = true
		}
	}
}

// markUnsupported marks the names and numbers that the source lacks, and counts them.
func markUnsupported(summary passage, from source) int {
	_, words := control.Unsupported(from.text, summary.text)
	for _, word := range words {
		summary.words[word].Unsupported = true
		summary.words[word].Text += dagger
	}
	return len(words)
}

func isWord(token metrics.Token) bool {
	return strings.ContainsFunc(token.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// legend shows each mark on a word that explains it.
func legend(a draw.Area, names bool) string {
	copied := a.Marked(draw.Mark{Fragment: 1}, "¹copied")
	wording := func(fresh, name, unsupported string) string {
		if !names {
			name = ""
		}
		return a.Dotted(copied, a.Marked(draw.Mark{New: true}, fresh), a.Marked(draw.Mark{Name: true}, name),
			a.Marked(draw.Mark{Unsupported: true}, unsupported+dagger))
	}
	const corner = 10
	return draw.Fitting(a.Width-corner, wording("new word", "name asked for", "not in the source"), wording("new", "name", "unsourced"))
}
