package train

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/metrics"
)

const (
	// documentCuts is the share of cuts made in a sentence of the document, since
	// the long sentences that a policy copies are the ones it has to cut.
	documentCuts = 0.4
	// leadWords is the part of a document that lies within the usual input cut.
	leadWords = 330
	// longestCut is the most words that a cut sentence keeps.
	longestCut = 24
)

// variant makes a target of another length from an example. Reading a document
// costs more than scoring a target, so this is a cheap further lesson in where to stop.
func (t *Trainer) variant(example drawn) (string, control.Request) {
	counting := t.Writer.Signal == decode.Countdown
	if share := t.Settings.ML.Cuts; counting && share > 0 && example.random.Float64() < share {
		if text, room, ok := t.cutShort(example); ok {
			return text, t.countMetBy(text, room, example)
		}
	}
	sentences := strings.Split(example.Reference, "\n")
	if len(sentences) > 1 {
		dropped := example.random.IntN(len(sentences))
		sentences = slices.Delete(sentences, dropped, dropped+1)
	}
	text := strings.Join(sentences, "\n")
	if !counting {
		return text, t.Writer.Bins.Label(text)
	}
	return text, t.countMetBy(text, control.Unbounded, example)
}

// countMetBy draws a count that a text meets, so that all of a window is seen as
// a place to stop. The window opens at most room words before the text's end.
func (t *Trainer) countMetBy(text string, room int, example drawn) control.Request {
	counts := t.Writer.Bins.Window(control.Request{Words: metrics.WordCount(text)})
	lowest := max(counts.Min, counts.Max-room)
	return control.Request{Words: lowest + example.random.IntN(counts.Max-lowest+1)}
}

// cutShort ends a target at the end of a phrase, where its sentence went on.
// References stop only where they would have anyway, so they never show a policy
// what to do when its words run out; this does. room is the number of words
// back to the previous such place, so the lesson is to take the first one.
func (t *Trainer) cutShort(example drawn) (text string, room int, ok bool) {
	sentences := strings.Split(example.Reference, "\n")
	sentences = sentences[:1+example.random.IntN(len(sentences))]
	if example.random.Float64() < documentCuts {
		if sentence, found := t.newSentence(example.Document, strings.Join(sentences, " ")); found {
			sentences = append(sentences, sentence)
		}
	}
	last := len(sentences) - 1
	cuts := t.wholeBeginnings(sentences[last])
	if len(cuts) == 0 {
		return "", 0, false
	}
	chosen := example.random.IntN(len(cuts))
	if room = control.Unbounded; chosen > 0 {
		room = metrics.WordCount(cuts[chosen]) - metrics.WordCount(cuts[chosen-1]) - 1
	}
	sentences[last] = cuts[chosen]
	return strings.Join(sentences, "\n"), room, true
}

// newSentence finds the document's first full sentence that shares no trigram with a summary.
func (t *Trainer) newSentence(document, summary string) (string, bool) {
	const shortest = 8 // Shorter ones are mostly captions and bylines.
	tokenized := t.Settings.Corpus.Tokenized
	said, read := metrics.Tokens(summary, tokenized), 0
	for _, sentence := range metrics.Sentences(document) {
		words := metrics.WordCount(sentence)
		if read += words; read > leadWords {
			break
		}
		shared := metrics.Fragments(said, metrics.Tokens(sentence, tokenized))
		if words >= shortest && !slices.ContainsFunc(shared, func(f metrics.Fragment) bool { return f.Length >= 3 }) {
			return sentence, true
		}
	}
	return "", false
}

// wholeBeginnings lists the beginnings of a sentence that the ending constraint
// accepts once they have a stop, shortest first.
func (t *Trainer) wholeBeginnings(sentence string) (beginnings []string) {
	constraints := control.Constraints()
	ending := constraints[slices.IndexFunc(constraints, func(c control.Constraint) bool { return c.Name == "ending" })]
	words := strings.Fields(sentence)
	for n := 1; n < len(words) && n <= longestCut; n++ {
		beginning := strings.TrimSuffix(strings.Join(words[:n], " "), ",")
		if !endsInWord(beginning) {
			continue
		}
		if t.Settings.Corpus.Tokenized {
			beginning += " "
		}
		if beginning += "."; ending.Cost(control.Episode{Document: sentence, Summary: beginning}).Value == 0 {
			beginnings = append(beginnings, beginning)
		}
	}
	return beginnings
}

func endsInWord(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return unicode.IsLetter(last) || unicode.IsDigit(last)
}
