package reward

import (
	"math"

	"reins/models"
	"reins/models/tensor"
)

// tokensAtOnce bounds the memory of one pass.
const tokensAtOnce = 2048

// Comparison is a candidate with at least one reference.
type Comparison struct {
	Candidate  string
	References []string
	// Set tells apart the candidates whose tokens MoverScore counts together.
	Set int
}

// Similarity is the score of a Comparison.
type Similarity struct {
	Value float64
	// Cut counts its texts that were longer than the encoder's positions.
	Cut int
}

// encoding is a text's tokens, between [CLS] and [SEP], with a unit vector each.
type encoding struct {
	tokens  []int
	vectors [][]float32
	cut     bool
}

// encodings are by text.
type encodings map[string]*encoding

func (e encodings) cuts(c Comparison) (cut int) {
	for _, text := range c.texts() {
		if e[text].cut {
			cut++
		}
	}
	return cut
}

func (c Comparison) texts() []string { return append([]string{c.Candidate}, c.References...) }

func compare(s *tensor.Scope, encoder *models.Encoder, comparisons []Comparison, score func(encodings, Comparison) float64) []Similarity {
	var all []string
	for _, c := range comparisons {
		all = append(all, c.texts()...)
	}
	texts := encode(s, encoder, all)
	similarities := make([]Similarity, len(comparisons))
	for i := 0; i < len(comparisons) && s.Err() == nil; i++ {
		similarities[i] = Similarity{Value: score(texts, comparisons[i]), Cut: texts.cuts(comparisons[i])}
	}
	return similarities
}

// encode passes each distinct text through the encoder once.
func encode(s *tensor.Scope, encoder *models.Encoder, texts []string) encodings {
	all := encodings{}
	var waiting []*encoding
	count := 0
	for _, text := range texts {
		if all[text] != nil {
			continue
		}
		tokens, cut := encoder.Tokens(text)
		all[text] = &encoding{tokens: tokens, cut: cut}
		waiting = append(waiting, all[text])
		if count += len(tokens); count >= tokensAtOnce {
			embed(s, encoder, waiting)
			waiting, count = nil, 0
		}
	}
	embed(s, encoder, waiting)
	return all
}

// embed fills in the vectors of texts, unless the scope fails.
func embed(s *tensor.Scope, encoder *models.Encoder, texts []*encoding) {
	if len(texts) == 0 {
		return
	}
	tokens := make([][]int, len(texts))
	for i, text := range texts {
		tokens[i] = text.tokens
	}
	var values []float32
	var width int
	s.Gradients(false, func(s *tensor.Scope) {
		states := encoder.Forward(s, tokens)
		width = states.Size(1)
		values = s.Floats(s.Mul(states, s.Rsqrt(s.Shift(s.Sum(s.Mul(states, states)), math.SmallestNonzeroFloat32))))
	})
	if s.Err() != nil {
		return
	}
	for _, text := range texts {
		for range text.tokens {
			text.vectors, values = append(text.vectors, values[:width]), values[width:]
		}
	}
}
