// Package entity prepares entity control as Chan et al. 2021 do: which names to
// ask for, the reference that goes with them, and cloze questions about them.
package entity

import (
	"slices"
	"strings"

	"reins/engine/control"
	"reins/metrics"
)

const (
	// A reference's entities come from its first referenceWords, and must be in the document's first documentWords.
	referenceWords = 100
	documentWords  = 400
	// namesAtPosition is the most names that are asked of some sentences.
	namesAtPosition = 5
	// shortestQuestion is in words.
	shortestQuestion = 3
)

// Topic is some names, and the text that a summary about them is measured against.
type Topic struct {
	// Names are in order of first mention.
	Names     []string
	sentences []sentence
	// askPronouns makes questions of pronouns too.
	askPronouns bool
}

// OfReference is the paper's reference entities, for a reference of one sentence a line.
func OfReference(tagger control.Tagger, document, reference string) (Topic, error) {
	lead := firstWords(document, documentWords)
	sentences := strings.Split(reference, "\n")
	var read []string
	left := referenceWords
	for _, sentence := range sentences {
		if left > 0 {
			read, left = append(read, firstWords(sentence, left)), left-metrics.WordCount(sentence)
		}
	}
	entities, others, err := tagged(tagger, read, func(name string) bool { return control.Names(lead, name) })
	return newTopic(entities, others, sentences), err
}

// OfSentences is the first five entities of some sentences, measured against those sentences.
func OfSentences(tagger control.Tagger, sentences []string) (Topic, error) {
	entities, others, err := firstEntities(tagger, sentences)
	return newTopic(entities, others, sentences), err
}

// AtPosition is the paper's position test: the first five entities of a
// document's sentences first and first+1, counted from 1, measured against every
// sentence that refers to them.
func AtPosition(tagger control.Tagger, document string, first int) (Topic, error) {
	sentences := metrics.Sentences(document)
	entities, others, err := firstEntities(tagger, sentences[min(first-1, len(sentences)):min(first+1, len(sentences))])
	topic := newTopic(entities, others, sentences)
	topic.askPronouns = true
	return topic, err
}

// InDocument lists all of a document's entities, in order of first mention.
func InDocument(tagger control.Tagger, document string) ([]string, error) {
	entities, _, err := tagged(tagger, metrics.Sentences(document), anyName)
	return newTopic(entities, nil, nil).Names, err
}

func firstEntities(tagger control.Tagger, sentences []string) (first, others []named, err error) {
	entities, _, err := tagged(tagger, sentences, anyName)
	count := min(len(entities), namesAtPosition)
	return entities[:count], entities[count:], err
}

func anyName(string) bool { return true }

// newTopic is about entities. The others are resolved too, so that they keep their own names and pronouns.
func newTopic(entities, others []named, sentences []string) Topic {
	topic := Topic{sentences: resolve(sentences, slices.Concat(entities, others))}
	for _, entity := range entities {
		topic.Names = append(topic.Names, entity.name)
	}
	return topic
}

// Reference is the sentences that refer to any of the names, one a line, or all of them if none does.
func (t Topic) Reference() string { return strings.Join(texts(t.relevant()), "\n") }

func (t Topic) relevant() []sentence {
	kept := slices.DeleteFunc(slices.Clone(t.sentences), func(s sentence) bool { return !slices.ContainsFunc(s.references, t.covers) })
	if len(kept) == 0 {
		return t.sentences
	}
	return kept
}

func texts(sentences []sentence) []string {
	texts := make([]string, len(sentences))
	for i, s := range sentences {
		texts[i] = s.text
	}
	return texts
}

func (t Topic) covers(r reference) bool { return slices.Contains(t.Names, r.name) }

// Questions masks each mention of the names in turn. The answer is the mention, or for a pronoun the name.
func (t Topic) Questions() (questions []control.Question) {
	for _, s := range t.sentences {
		for _, r := range s.references {
			if question, ok := t.cloze(s, r); ok {
				questions = append(questions, question)
			}
		}
	}
	return questions
}

// cloze is false for a reference that is not asked about, or a question too short to have one answer.
func (t Topic) cloze(s sentence, r reference) (control.Question, bool) {
	question := control.Question{Text: s.text[:r.start] + control.Mask + s.text[r.end:], Answer: s.text[r.start:r.end]}
	if r.pronoun {
		question.Answer = r.name
	}
	return question, t.covers(r) && (t.askPronouns || !r.pronoun) && metrics.WordCount(question.Text) >= shortestQuestion
}

func firstWords(text string, count int) string {
	if words := strings.Fields(text); len(words) > count {
		return strings.Join(words[:count], " ")
	}
	return text
}
