package compare

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"reins/engine/corpus"
	"reins/metrics"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
)

const (
	// shortestFragment is the fewest tokens worth marking: shorter runs match by chance.
	shortestFragment = 3
	spaciousHeight   = 16
	// besideWidth is the least width at which the reference has a pane of its own.
	besideWidth = 120
)

// source is a document made ready for scoring and for marking what was copied.
type source struct {
	references []string
	tokenized  bool
	words      int
	tokens     []string
	// wordOf gives each token's whitespace-separated word.
	wordOf []int
	// paragraphs are the words as they are shown, as many as in the text itself.
	paragraphs [][]string
}

func newSource(document corpus.Document) source {
	tokenized := corpus.Tokenized([]corpus.Document{document})
	s := source{references: document.Summaries, tokenized: tokenized, words: metrics.WordCount(document.Text)}
	text := draw.Excerpt(document.Text)
	for _, token := range metrics.Tokenize(text, tokenized) {
		s.tokens, s.wordOf = append(s.tokens, token.Text), append(s.wordOf, token.Word)
	}
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		for i, word := range words {
			words[i] = plain.Line(word)
		}
		if len(words) > 0 {
			s.paragraphs = append(s.paragraphs, words)
		}
	}
	return s
}

// lines wraps the document, with the words of the fragments in a style. Paragraphs
// are set apart only where the area has lines to spare.
func (s source) lines(a draw.Area, fragments []metrics.Fragment, copied lipgloss.Style) []string {
	marked := map[int]bool{}
	for _, fragment := range fragments {
		if fragment.Length >= shortestFragment {
			for _, word := range s.wordOf[fragment.Document : fragment.Document+fragment.Length] {
				marked[word] = true
			}
		}
	}
	var lines []string
	first := 0
	for _, words := range s.paragraphs {
		if len(lines) > 0 && a.Height >= spaciousHeight {
			lines = append(lines, "")
		}
		styled := make([]draw.Word, len(words))
		for i, word := range words {
			styled[i] = draw.Word{Text: word, Marked: marked[first+i]}
		}
		lines = append(lines, draw.WrapMarked(styled, a.Width, copied)...)
		first += len(words)
	}
	return lines
}

// sourcePanes draws the document, with its reference beside it or, where that would not fit, after it.
func (s *Screen) sourcePanes(a draw.Area) []string {
	references := s.job.source.references
	if len(references) == 0 {
		return s.sourcePane(a, nil)
	}
	text := strings.Join(references, "\n\n")
	length := draw.Count(metrics.WordCount(references[0]), "word")
	if bins := s.job.described.Bins; len(bins) > 0 && !s.job.uncontrolled {
		length += ", " + bins.Label(references[0]).String()
	}
	title := a.Dotted(a.Strong.Render("reference"), a.Muted.Render(length))

	left, right := a.CutLeft(a.Width * 3 / 4)
	if lines := draw.Wrap(text, right.Inside().Width); a.Width >= besideWidth && len(lines) <= right.Inside().Height {
		return draw.Beside(s.sourcePane(left, nil), right.Pane(draw.Pane{Title: title}, lines...))
	}
	return s.sourcePane(a, append([]string{"", title}, draw.Wrap(text, a.Inside().Width)...))
}

func (s *Screen) sourcePane(a draw.Area, after []string) []string {
	pane := draw.Pane{
		Title:   a.Dotted(a.Strong.Render("source"), a.Muted.Render(draw.Count(s.job.source.words, "word"))),
		Focused: s.reading,
	}
	copied := a.Hue(s.focused()).Underline(true)
	var fragments []metrics.Fragment
	if columns := s.columns(); len(columns) > 0 && columns[s.focused()].done {
		c := columns[s.focused()]
		fragments, pane.Note = c.fragments, copied.Render("copied")
		if c.Request.AsksLength() {
			pane.Note += a.Muted.Render(" by " + c.Request.String())
		}
	}
	if slices.ContainsFunc(s.columns(), func(c column) bool { return c.SourceCut }) {
		pane.Footer = a.Warn.Render("the model read only the start")
	}
	lines := append(s.job.source.lines(a.Inside(), fragments, copied), after...)
	lines, pane.Corner = s.sourceScroll.Window(a.Inside(), lines)
	return a.Pane(pane, lines...)
}
