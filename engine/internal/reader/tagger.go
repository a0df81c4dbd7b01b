package reader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"reins/engine/control"
	"reins/models"
	"reins/models/tensor"
	"reins/models/tokenizer"
)

// kinds are the labels that count, as CoNLL spells them.
var kinds = map[string]control.Kind{"PER": control.Person, "LOC": control.Place, "ORG": control.Organisation}

// label is what a word is. Its kind is empty outside a name.
type label struct {
	kind control.Kind
	// begins is true where a name starts even if one of its kind comes just before.
	begins bool
}

func parseLabel(text string) label {
	kind, begins := strings.CutPrefix(text, "B-")
	return label{kind: kinds[strings.TrimPrefix(kind, "I-")], begins: begins}
}

// Tagger is a control.Tagger. It reads each sentence apart, and only once.
type Tagger struct {
	model  *models.Tagger
	labels []label
	scope  *tensor.Scope
	cache  *cache
}

// NewTagger returns an error for a model that cannot find names.
func NewTagger(s *tensor.Scope, model *models.Tagger) (*Tagger, error) {
	t := &Tagger{model: model, scope: s, cache: newCache("")}
	for _, text := range model.Labels {
		t.labels = append(t.labels, parseLabel(text))
	}
	if !slices.ContainsFunc(t.labels, func(l label) bool { return l.kind != "" }) {
		return nil, fmt.Errorf("%s cannot find names: none of its labels is PER, LOC or ORG", model.Name)
	}
	return t, nil
}

// Keep has the tagger share its tags of a corpus with other processes, through a file in dir.
func (t *Tagger) Keep(dir, corpusHash string) {
	t.cache = newCache(cachePath(dir, t.model.Name+"@"+t.model.Version, corpusHash))
}

// In returns the same tagger for use in another scope.
func (t *Tagger) In(s *tensor.Scope) *Tagger {
	moved := *t
	moved.scope = s
	return &moved
}

// Free releases the model.
func (t *Tagger) Free() { t.model.Free() }

// Signature says how names are found.
func (t *Tagger) Signature() string {
	return fmt.Sprintf("tagger:%s@%s", t.model.Name, shortRevision(t.model.Revision))
}

// Tag implements control.Tagger.
func (t *Tagger) Tag(sentences []string) ([][]control.Mention, error) {
	if unseen := t.cache.unseen(sentences); len(unseen) > 0 {
		found, err := t.read(unseen)
		if err != nil {
			return nil, err
		}
		t.cache.add(unseen, found)
	}
	all := make([][]control.Mention, len(sentences))
	for i, sentence := range sentences {
		all[i], _ = t.cache.get(sentence)
	}
	return all, nil
}

func (t *Tagger) read(sentences []string) ([][]control.Mention, error) {
	pieces := make([][]tokenizer.Token, len(sentences))
	var texts [][]tokenizer.Token
	for i, sentence := range sentences {
		pieces[i] = t.model.Words().Locate(sentence)
		texts = append(texts, parts(sentence, pieces[i], t.model.Room())...)
	}
	var labels []label
	for pass := range passes(texts, func(text []tokenizer.Token) int { return len(text) + 2 }) {
		t.scope.Gradients(false, func(s *tensor.Scope) {
			for _, best := range argmax(s, t.model.Logits(s, pass)) {
				labels = append(labels, t.labels[best])
			}
		})
		if err := t.scope.Err(); err != nil {
			return nil, err
		}
	}
	found := make([][]control.Mention, len(sentences))
	for i := range sentences {
		found[i], labels = mentions(pieces[i], labels), labels[len(pieces[i]):]
	}
	return found, nil
}

// parts cuts a sentence's pieces into runs of at most room. It cuts late, and
// if it can before a word in lower case, which is seldom inside a name.
func parts(sentence string, pieces []tokenizer.Token, room int) (all [][]tokenizer.Token) {
	for len(pieces) > room {
		var word, lowerWord int
		for i := room/2 + 1; i <= room; i++ {
			if pieces[i].Continues {
				continue
			}
			word = i
			if initial, _ := utf8.DecodeRuneInString(sentence[pieces[i].Start:]); unicode.IsLower(initial) {
				lowerWord = i
			}
		}
		cut := cmp.Or(lowerWord, word, room)
		all, pieces = append(all, pieces[:cut]), pieces[cut:]
	}
	if len(pieces) > 0 {
		all = append(all, pieces)
	}
	return all
}

// mentions joins words into names. A word has the label of its first piece.
func mentions(pieces []tokenizer.Token, labels []label) (found []control.Mention) {
	var open control.Kind
	for i, piece := range pieces {
		if l := labels[i]; !piece.Continues && (l.begins || l.kind != open) {
			if open = l.kind; open != "" {
				found = append(found, control.Mention{Kind: open, Start: piece.Start})
			}
		}
		if open != "" {
			found[len(found)-1].End = piece.End
		}
	}
	return found
}
