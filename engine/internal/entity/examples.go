package entity

import (
	"slices"
	"strings"

	"reins/engine/control"
	"reins/metrics"
)

const (
	// Each sentence of a pseudo-reference recalls at least paraphraseRecall of the one that it stands for.
	paraphraseRecall = 0.6
	// A decoy is one of a document's first decoySentences, and recalls at most decoyRecall of the one that it replaces.
	decoySentences = 12
	decoyRecall    = 0.2
)

// ExampleKind says what an example's context is.
type ExampleKind string

// The paper's kinds of example. The last two have no answer, though they have its name.
const (
	// Reference is the reference that the question comes from.
	Reference ExampleKind = "reference"
	// Paraphrase is the document's sentences that are closest to the reference's.
	Paraphrase ExampleKind = "paraphrase"
	// Irrelevant is the reference with a decoy in place of the question's sentence.
	Irrelevant ExampleKind = "irrelevant"
	// Repeated is the question's sentence, with the answer in place of its other entity.
	Repeated ExampleKind = "repeated-entity"
)

// Example is a cloze question put to a context, for an answerer to learn from.
type Example struct {
	Kind              ExampleKind
	Question, Context string
	// The answer is the context's bytes from Start up to End. Both are 0 if there is none.
	Start, End int
}

// Answer is "" for an unanswerable example.
func (e Example) Answer() string { return e.Context[e.Start:e.End] }

// Examples is the paper's training data for the answerer, from a document and a
// reference of one sentence a line. The paper drops a document that has no good
// pseudo-reference; here it loses only its paraphrases, since corpora are small.
func Examples(tagger control.Tagger, document, reference string) ([]Example, error) {
	topic, err := OfReference(tagger, document, reference)
	if err != nil || len(topic.Questions()) == 0 {
		return nil, err
	}
	sentences := topic.relevant()
	m := maker{tagger: tagger, document: metrics.Sentences(document), reference: texts(sentences), mentions: map[string][]control.Mention{}}
	m.paraphrase = pseudoReference(m.document, m.reference, topic.Questions())
	var examples []Example
	for i, s := range sentences {
		for _, r := range s.references {
			if question, ok := topic.cloze(s, r); ok {
				made, err := m.examples(question, i, r)
				if err != nil {
					return nil, err
				}
				examples = append(examples, made...)
			}
		}
	}
	return examples, nil
}

// HasParaphrase guesses, without a tagger, whether Examples would give any of that kind.
func HasParaphrase(document, reference string) bool {
	return pseudoReference(metrics.Sentences(document), strings.Split(reference, "\n"), nil) != ""
}

// pseudoReference takes for each sentence of a reference the unused one of the
// document that recalls most of it. It is "" unless each is close and every answer is there.
func pseudoReference(document, reference []string, questions []control.Question) string {
	unused := slices.Clone(document)
	var chosen []string
	for _, wanted := range reference {
		best, highest := 0, 0.0
		for i, candidate := range unused {
			if score := recall(candidate, wanted); score > highest {
				best, highest = i, score
			}
		}
		if highest < paraphraseRecall {
			return ""
		}
		chosen = append(chosen, unused[best])
		unused = slices.Delete(unused, best, best+1)
	}
	text := strings.Join(chosen, " ")
	if slices.ContainsFunc(questions, func(q control.Question) bool { return places(text, q.Answer) == nil }) {
		return ""
	}
	return text
}

func recall(candidate, reference string) float64 {
	return metrics.Rouge(candidate, []string{reference}, metrics.RougeOptions{Unicode: true}).RougeL.Recall
}

// maker makes the examples of one document.
type maker struct {
	tagger              control.Tagger
	document, reference []string
	paraphrase          string
	// mentions holds the sentences that have been tagged.
	mentions map[string][]control.Mention
}

// examples are those of a question that masks r in the reference's sentence at an index.
func (m maker) examples(question control.Question, index int, r reference) ([]Example, error) {
	var examples []Example
	answerable := func(kind ExampleKind, context string) {
		if starts := places(context, question.Answer); starts != nil {
			examples = append(examples, Example{Kind: kind, Question: question.Text, Context: context, Start: starts[0], End: starts[0] + len(question.Answer)})
		}
	}
	answerable(Reference, strings.Join(m.reference, " "))
	answerable(Paraphrase, m.paraphrase)

	decoy, err := m.decoy(m.reference[index], r)
	if err != nil {
		return nil, err
	}
	if decoy != "" {
		context := slices.Replace(slices.Clone(m.reference), index, index+1, decoy)
		examples = append(examples, Example{Kind: Irrelevant, Question: question.Text, Context: strings.Join(context, " ")})
	}
	repeated, err := m.repeated(m.reference[index], r)
	if repeated != "" {
		examples = append(examples, Example{Kind: Repeated, Question: question.Text, Context: repeated})
	}
	return examples, err
}

// decoy is the shortest unrelated sentence that has an entity of r's kind, with the
// answer written over that entity, or "". Tagging is slow, so it is the last test.
func (m maker) decoy(asked string, r reference) (string, error) {
	answer := asked[r.start:r.end]
	candidates := slices.Clone(m.document[:min(len(m.document), decoySentences)])
	slices.SortStableFunc(candidates, func(a, b string) int { return metrics.WordCount(a) - metrics.WordCount(b) })
	for _, candidate := range candidates {
		if !m.mayName(candidate) || control.Names(candidate, answer) || recall(candidate, asked) > decoyRecall {
			continue
		}
		mentions, err := m.tag(candidate)
		if err != nil {
			return "", err
		}
		for _, mention := range mentions {
			if mention.Kind == r.kind && !shareStem(candidate[mention.Start:mention.End], r.name) {
				return candidate[:mention.Start] + answer + candidate[mention.End:], nil
			}
		}
	}
	return "", nil
}

// mayName is false for a sentence whose only capital is on a word that the document also has without one.
func (m maker) mayName(sentence string) bool {
	words := strings.FieldsFunc(sentence, func(r rune) bool { return !inWord(r) })
	if len(words) == 0 {
		return false
	}
	if slices.ContainsFunc(words[1:], func(word string) bool { return word != "I" && word != strings.ToLower(word) }) {
		return true
	}
	common := " " + strings.ToLower(words[0]) + " "
	return !slices.ContainsFunc(m.document, func(other string) bool { return strings.Contains(other, common) })
}

// repeated is a sentence of exactly two entities with the answer written over the other one, or "".
func (m maker) repeated(asked string, r reference) (string, error) {
	mentions, err := m.tag(asked)
	if err != nil || len(mentions) != 2 {
		return "", err
	}
	own := slices.IndexFunc(mentions, func(mention control.Mention) bool { return mention.Start < r.end && r.start < mention.End })
	if own < 0 {
		return "", nil
	}
	other := mentions[1-own]
	if shareStem(asked[other.Start:other.End], r.name) {
		return "", nil
	}
	return asked[:other.Start] + asked[r.start:r.end] + asked[other.End:], nil
}

func (m maker) tag(sentence string) ([]control.Mention, error) {
	if _, known := m.mentions[sentence]; !known {
		mentions, err := m.tagger.Tag([]string{sentence})
		if err != nil {
			return nil, err
		}
		m.mentions[sentence] = mentions[0]
	}
	return m.mentions[sentence], nil
}

// functionWords are those that names have.
var functionWords = strings.Fields("a an the of for and in on at to 's de la al van von")

// shareStem reports whether two names have a content word in common, and so may be the same entity.
func shareStem(a, b string) bool {
	content := slices.DeleteFunc(metrics.Tokens(a, false), func(word string) bool { return slices.Contains(functionWords, word) })
	return metrics.Rouge(strings.Join(content, " "), []string{b}, metrics.RougeOptions{Unicode: true}).Rouge1.Recall > 0
}
