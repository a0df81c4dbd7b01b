package control

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"reins/engine/internal/english"
	"reins/metrics"
)

// Kind is what an entity is.
type Kind string

// The kinds of entity.
const (
	Person       Kind = "person"
	Place        Kind = "place"
	Organisation Kind = "organisation"
)

// Mention is a name in a sentence, whose bytes from Start up to End it is.
type Mention struct {
	Kind  Kind `json:"kind"`
	Start int  `json:"start"`
	End   int  `json:"end"`
}

// Tagger finds people, places and organisations.
type Tagger interface {
	// Tag returns each sentence's mentions, in order and without overlap.
	Tag(sentences []string) ([][]Mention, error)
}

var entityControl = control{
	name:  Entity,
	asked: func(r Request) bool { return len(r.Entities) > 0 },
	check: func(_ Bins, r Request) error {
		for _, name := range r.Entities {
			if !english.IsWord(name) {
				return refuse("cannot ask for the entity %q: a name needs a letter or a digit", name)
			}
		}
		return nil
	},
	label: func(e Episode, r *Request) {
		for _, name := range e.Request.Entities {
			if Names(e.Summary, name) {
				r.Entities = append(r.Entities, name)
			}
		}
	},
	measure: func(e Episode, o *Output) { o.Missing = Missing(e.Summary, e.Request.Entities) },
	met:     func(o Output) bool { return len(o.Missing) == 0 },
}

// Occurrences returns, for each place where a text has a whole name in any letter
// case, the whitespace-separated words that it spans. They may overlap.
func Occurrences(text, name string) [][]int { return occurrences(nameTokens(text), nameTokens(name)) }

func occurrences(text, name []metrics.Token) (places [][]int) {
	for i := 0; len(name) > 0 && i+len(name) <= len(text); i++ {
		if slices.EqualFunc(text[i:i+len(name)], name, func(a, b metrics.Token) bool { return a.Text == b.Text }) {
			places = append(places, wordRange(text[i].Word, text[i+len(name)-1].Word))
		}
	}
	return places
}

// nameTokens splits at hyphens too, so that "London-based" names London, and
// drops final stops, so that "Jr." is the same wherever it stands.
func nameTokens(text string) (tokens []metrics.Token) {
	for _, token := range metrics.Tokenize(text, false) {
		for part := range strings.FieldsFuncSeq(token.Text, func(r rune) bool { return r == '/' || isDash(r) }) {
			if trimmed := strings.TrimRight(part, "."); trimmed != "" {
				tokens = append(tokens, metrics.Token{Text: trimmed, Word: token.Word})
			}
		}
	}
	return tokens
}

// Names reports whether a text has a whole name, in any letter case.
func Names(text, name string) bool { return len(Occurrences(text, name)) > 0 }

// Missing lists the names that a text lacks.
func Missing(text string, names []string) (missing []string) {
	if len(names) == 0 {
		return nil
	}
	tokens := nameTokens(text)
	for _, name := range names {
		if len(occurrences(tokens, nameTokens(name))) == 0 {
			missing = append(missing, name)
		}
	}
	return missing
}

// LowerCased reports whether a text has letters, and none is a capital. The tagger finds few names in one.
func LowerCased(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLower) && !strings.ContainsFunc(text, unicode.IsUpper)
}

// EntityWarnings says which names a document lacks, and which lie past the part that a model reads.
func EntityWarnings(document, read string, names []string) (warnings []string) {
	for _, name := range Missing(read, names) {
		if places := Occurrences(document, name); len(places) > 0 {
			warnings = append(warnings, fmt.Sprintf("%q first comes at word %d, past the part that the model reads", name, places[0][0]+1))
		} else {
			warnings = append(warnings, fmt.Sprintf("%q is not in the document", name))
		}
	}
	return warnings
}

// absentEntities is the share of the requested entities that a summary lacks. It blames the decision to stop.
func absentEntities(e Episode) Cost {
	if len(e.Request.Entities) == 0 {
		return Cost{Moot: true}
	}
	missing := Missing(e.Summary, e.Request.Entities)
	if len(missing) == 0 {
		return Cost{}
	}
	return Cost{Value: float64(len(missing)) / float64(len(e.Request.Entities)), Words: []int{metrics.WordCount(e.Summary)}}
}

// entityRepetition is the share of a summary's sentences that have some requested entity twice.
func entityRepetition(e Episode) Cost {
	if len(e.Request.Entities) == 0 {
		return Cost{Moot: true}
	}
	var cost Cost
	sentences, first, repeating := metrics.Sentences(e.Summary), 0, 0
	for _, sentence := range sentences {
		blamed := len(cost.Words)
		for _, name := range e.Request.Entities {
			if places := Occurrences(sentence, name); len(places) > 1 {
				for _, word := range slices.Concat(places[1:]...) {
					cost.Words = append(cost.Words, first+word)
				}
			}
		}
		if len(cost.Words) > blamed {
			repeating++
		}
		first += metrics.WordCount(sentence)
	}
	cost.Value = float64(repeating) / float64(max(len(sentences), 1))
	cost.Words = slices.Compact(slices.Sorted(slices.Values(cost.Words)))
	return cost
}
