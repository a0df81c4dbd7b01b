package decode

import (
	"slices"

	"reins/metrics"
)

// layout places the part of a document that is read in the words and sentences that it spells.
type layout struct {
	text string
	// first is where the document starts among the source's tokens, of which there are size.
	first, size int
	// wordOf is by token of the document, and sentenceOf by word.
	wordOf, sentenceOf []int
}

func (w Writer) layoutOf(source *Source) *layout {
	if source.layout == nil {
		first, end := inside(w.Policy.Prompt("", nil, w.SourceTokens).Tokens, source.Tokens)
		read := source.Tokens[first:end]
		l := &layout{text: source.Text(read), first: first, size: len(source.Tokens), wordOf: w.WordOfEach(source, read)}
		for i, sentence := range metrics.Sentences(l.text) {
			l.sentenceOf = append(l.sentenceOf, slices.Repeat([]int{i}, metrics.WordCount(sentence))...)
		}
		source.layout = l
	}
	return source.layout
}

// inside returns the range of tokens that lie within the frame of an empty prompt, such as T5's "summarize:" and end token.
func inside(frame, tokens []int) (first, end int) {
	for first < min(len(frame), len(tokens)) && tokens[first] == frame[first] {
		first++
	}
	return first, max(first, len(tokens)-(len(frame)-first))
}
