package train

import (
	"math/rand/v2"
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
	// shortestSentence is the fewest words of a document's sentence worth learning. Shorter ones are mostly captions and bylines.
	shortestSentence = 8
)

// variant makes a target of another length from a task's reference. Reading a
// document costs more than scoring a target, so this is a cheap further lesson.
func (t *Trainer) variant(task task, controls []string, random *rand.Rand) task {
	counting := t.Writer.Length == decode.Countdown && task.request.AsksLength()
	text, room, cut := "", control.Unbounded, false
	if share := t.Settings.ML.Cuts; counting && share > 0 && random.Float64() < share {
		text, room, cut = t.cutShort(task.Example, random)
	}
	if !cut {
		text, room = withoutASentence(task.Reference, random), control.Unbounded
	}
	task.Reference = text
	if task = t.labelled(task, controls); counting {
		task.request.Length, task.request.Words = 0, t.countMetBy(text, room, random)
	}
	return task
}

func withoutASentence(text string, random *rand.Rand) string {
	sentences := strings.Split(text, "\n")
	if len(sentences) > 1 {
		dropped := random.IntN(len(sentences))
		sentences = slices.Delete(sentences, dropped, dropped+1)
	}
	return strings.Join(sentences, "\n")
}

// countMetBy draws a count that a text meets, so that all of a window is seen as
// a place to stop. The window opens at most room words before the text's end.
func (t *Trainer) countMetBy(text string, room int, random *rand.Rand) int {
	counts := t.Writer.Bins.Window(control.Request{Words: metrics.WordCount(text)})
	lowest := max(counts.Min, counts.Max-room)
	return lowest + random.IntN(counts.Max-lowest+1)
}

// cutShort ends a target at the end of a phrase, where its sentence went on.
// References stop only where they would have anyway, so they never show a policy
// what to do when its words run out; this does. room is the number of words
// back to the previous such place, so the lesson is to take the first one.
func (t *Trainer) cutShort(example Example, random *rand.Rand) (text string, room int, ok bool) {
	sentences := strings.Split(example.Reference, "\n")
	sentences = sentences[:1+random.IntN(len(sentences))]
	if random.Float64() < documentCuts {
		if sentence, found := t.newSentence(example.Document, strings.Join(sentences, " ")); found {
			sentences = append(sentences, sentence)
		}
	}
	last := len(sentences) - 1
	cuts := t.wholeBeginnings(sentences[last])
	if len(cuts) == 0 {
		return "", 0, false
	}
	chosen := random.IntN(len(cuts))
	if room = control.Unbounded; chosen > 0 {
		room = metrics.WordCount(cuts[chosen]) - metrics.WordCount(cuts[chosen-1]) - 1
	}
	sentences[last] = cuts[chosen]
	return strings.Join(sentences, "\n"), room, true
}

// newSentence finds the document's first full sentence that shares no trigram with a summary.
func (t *Trainer) newSentence(document, summary string) (string, bool) {
	tokenized := t.Settings.Corpus.Tokenized
	said := metrics.Tokens(summary, tokenized)
	for _, sentence := range leadSentences(document) {
		shared := metrics.Fragments(said, metrics.Tokens(sentence, tokenized))
		if metrics.WordCount(sentence) >= shortestSentence && !slices.ContainsFunc(shared, func(f metrics.Fragment) bool { return f.Length >= 3 }) {
			return sentence, true
		}
	}
	return "", false
}

// leadSentences are those of a document that lie within the usual input cut.
func leadSentences(document string) []string {
	sentences, read := metrics.Sentences(document), 0
	for i, sentence := range sentences {
		if read += metrics.WordCount(sentence); read > leadWords {
			return sentences[:i]
		}
	}
	return sentences
}

// wholeBeginnings lists the beginnings of a sentence that the ending constraint
// accepts once they have a stop, shortest first.
func (t *Trainer) wholeBeginnings(sentence string) (beginnings []string) {
	constraints := control.Constraints()
	ending := constraints[slices.IndexFunc(constraints, func(c control.Constraint) bool { return c.Name == control.Ending })]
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
