package train

import (
	"math/rand/v2"
	"slices"
	"strings"

	"reins/engine/internal/english"
	"reins/metrics"
)

const (
	// clauseExtracts is the share of extracts whose last sentence ends at a pause, where it has one.
	clauseExtracts = 0.4
)

// extract keeps a reference's first sentences and puts, for the next one or two,
// the document's sentences that are most like them. Asked for at its own length,
// it teaches a policy to copy what fits.
func (t *Trainer) extract(example Example, random *rand.Rand) (text string, ok bool) {
	reference := strings.Split(example.Reference, "\n")
	kept := random.IntN(len(reference))
	sentences := slices.Clone(reference[:kept])
	candidates := t.extractable(example.Document)
	for _, replaced := range reference[kept:min(kept+1+random.IntN(2), len(reference))] {
		said := strings.Join(sentences, " ")
		candidates = slices.DeleteFunc(candidates, func(sentence string) bool { return t.repeats(sentence, said) })
		if len(candidates) > 0 {
			sentences, ok = append(sentences, closest(candidates, replaced)), true
		}
	}
	if last := len(sentences) - 1; ok && random.Float64() < clauseExtracts {
		if clauses := english.Clauses(sentences[last], t.Settings.Corpus.Tokenized); len(clauses) > 0 {
			sentences[last] = clauses[random.IntN(len(clauses))]
		}
	}
	return strings.Join(sentences, "\n"), ok
}

// closest returns the first candidate with the highest ROUGE-1 against a sentence.
func closest(candidates []string, sentence string) (best string) {
	highest := -1.0
	for _, candidate := range candidates {
		if score := metrics.Rouge(candidate, []string{sentence}, metrics.RougeOptions{Unicode: true}).Rouge1.F1; score > highest {
			best, highest = candidate, score
		}
	}
	return best
}
