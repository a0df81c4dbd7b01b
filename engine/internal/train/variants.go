package train

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/engine/internal/english"
	"reins/metrics"
)

const (
	// documentCuts is the share of cuts made in a sentence of the document, since
	// the long sentences that a policy copies are the ones it has to cut.
	documentCuts = 0.4
	// longestCut is the most words that a cut sentence keeps.
	longestCut = 24
)

// variant makes a target of another length from a task's reference. Reading a
// document costs more than scoring a target, so this is a cheap further lesson.
func (t *Trainer) variant(task task, controls []string, random *rand.Rand) task {
	if task.Headline {
		task.Reference = t.headlineVariant(task.Example, random)
		return t.labelled(task, controls)
	}
	counting := t.Writer.Counting() && task.request.AsksLength()
	text, room, words, made := "", control.Unbounded, 0, false
	switch draw, shares := random.Float64(), t.Settings.ML; {
	case counting && draw < shares.Cuts:
		text, room, made = t.cutShort(task.Example, random)
	case counting && draw < shares.Cuts+shares.Extracts:
		text, made = t.extract(task.Example, random)
	case counting && draw < shares.Cuts+shares.Extracts+shares.Extensions:
		words = fewestExtended + random.IntN(mostWords-fewestExtended+1)
		text, made = t.extension(task.Example, words, random)
	}
	if !made {
		text, room, words = withoutASentence(task.Reference, random), control.Unbounded, 0
	}
	task.Reference = text
	if task = t.labelled(task, controls); counting && !t.Writer.Rewrites {
		task.request.Length, task.request.Words = 0, cmp.Or(words, t.countMetBy(text, room, random))
	}
	return task
}

// headlineVariant ends a headline at the edge of a phrase, or adds phrases of its document, if it can.
func (t *Trainer) headlineVariant(example Example, random *rand.Rand) string {
	words, lengths := metrics.WordCount(example.Reference), t.Settings.Length
	if random.Float64() < t.Settings.ML.Cuts {
		shorter := slices.DeleteFunc(english.Shortenings(example.Reference), func(text string) bool { return metrics.WordCount(text) < lengths.FewestWords })
		if len(shorter) > 0 {
			return shorter[random.IntN(len(shorter))]
		}
	}
	// Whole phrases seldom fill all the room, so the upper half of the range is aimed at.
	most := cmp.Or(lengths.MostWords, 2*words)
	return english.Lengthen(example.Reference, example.Document, most-random.IntN(max(most-words, 0)/2+1))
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
	cuts := slices.DeleteFunc(english.Phrases(sentences[last], t.Settings.Corpus.Tokenized), func(cut string) bool { return metrics.WordCount(cut) > longestCut })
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
	for _, sentence := range leadSentences(document) {
		if fitToLearn(sentence) && !t.repeats(sentence, summary) {
			return sentence, true
		}
	}
	return "", false
}
