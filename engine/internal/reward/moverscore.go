package reward

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"reins/metrics"
	"reins/models"
	"reins/models/tensor"
)

// MoverScore is the unigram measure of Zhao et al. 2019, on an encoder's last layer. Free releases it.
type MoverScore struct {
	*models.Encoder
	name string
	sets map[int]*rarities
}

// rarities are counted apart for a set's candidates and its references.
type rarities struct{ candidates, references metrics.IDF }

// LoadMoverScore loads an encoder, and counts the tokens of all that it will compare.
func LoadMoverScore(ctx context.Context, s *tensor.Scope, origin models.Origin, all []Comparison) (*MoverScore, error) {
	encoder, err := models.LoadEncoder(ctx, s, origin, func(layers int) int { return layers })
	if err != nil {
		return nil, err
	}
	m := &MoverScore{Encoder: encoder, name: origin.Name, sets: map[int]*rarities{}}
	count := func(idf *metrics.IDF, texts ...string) {
		for _, text := range texts {
			tokens, _ := m.Tokens(text)
			idf.Add(tokens)
		}
	}
	for _, c := range all {
		if m.sets[c.Set] == nil {
			m.sets[c.Set] = &rarities{}
		}
		count(&m.sets[c.Set].candidates, c.Candidate)
		count(&m.sets[c.Set].references, c.References...)
	}
	return m, nil
}

// Signature says how the scores are made.
func (m *MoverScore) Signature() string {
	return fmt.Sprintf("moverscore|unigram|model:%s|layer:%d|idf:each-side|references:mean", m.name, m.Depth())
}

// Compare gives each candidate its mean score over its references. The comparisons
// are among those that it was loaded for.
func (m *MoverScore) Compare(s *tensor.Scope, comparisons []Comparison) []Similarity {
	return compare(s, m.Encoder, comparisons, func(texts encodings, c Comparison) float64 {
		set := m.sets[c.Set]
		candidate, total := m.weigh(texts[c.Candidate], &set.candidates), 0.0
		for _, reference := range c.References {
			total += metrics.MoverScore(candidate, m.weigh(texts[reference], &set.references))
		}
		return total / float64(len(c.References))
	})
}

// weigh leaves out the markers, punctuation, and pieces that continue a word.
func (m *MoverScore) weigh(text *encoding, idf *metrics.IDF) (weighted []metrics.WeightedToken) {
	for i := 1; i < len(text.tokens)-1; i++ {
		if m.hasMass(text.tokens[i]) {
			weighted = append(weighted, metrics.WeightedToken{Vector: text.vectors[i], Mass: idf.Of(text.tokens[i])})
		}
	}
	return weighted
}

// hasMass knows only ASCII's punctuation, and gives [UNK] mass, like the authors' code.
func (m *MoverScore) hasMass(token int) bool {
	piece, startsWord := strings.CutPrefix(m.Words().Piece(token), " ")
	isMark := len(piece) == 1 && unicode.In(rune(piece[0]), unicode.P, unicode.S)
	return startsWord && !isMark || m.Words().Special(token)
}
