// Package reward scores summaries against their references.
package reward

import (
	"context"
	"fmt"
	"math"

	"reins/metrics"
	"reins/models"
	"reins/models/tensor"
)

const (
	// bertBaseBaseline is the mean F1 of unrelated texts at layer 9, as bert-score publishes it.
	bertBaseBaseline = 0.35219112
	// tokensAtOnce bounds the memory of one pass.
	tokensAtOnce = 2048
)

// BERTScore is the measure of Zhang et al. 2020, without idf weights. Free releases it.
type BERTScore struct {
	*models.Encoder
	name string
	// baseline is 0 for an encoder with no known one, whose scores stay raw.
	baseline float64
}

// LoadBERTScore loads three quarters of an encoder's layers: 9 of BERT-base's 12.
func LoadBERTScore(ctx context.Context, s *tensor.Scope, origin models.Origin) (*BERTScore, error) {
	encoder, err := models.LoadEncoder(ctx, s, origin, func(layers int) int { return max(1, layers*3/4) })
	if err != nil {
		return nil, err
	}
	scorer := &BERTScore{Encoder: encoder, name: origin.Name}
	if origin.Name == models.BERTBase {
		scorer.baseline = bertBaseBaseline
	}
	return scorer, nil
}

// Signature says how the scores are made.
func (b *BERTScore) Signature() string {
	scale := "raw"
	if b.baseline != 0 {
		scale = "rescaled"
	}
	return fmt.Sprintf("bertscore|f1|model:%s|layer:%d|idf:no|%s", b.name, b.Depth(), scale)
}

// F1 scores each candidate against its reference, encoding each distinct text
// once. It also counts the texts cut to the encoder's positions.
func (b *BERTScore) F1(s *tensor.Scope, candidates, references []string) (scores []float64, cut int) {
	vectors := map[string][][]float32{}
	var waiting []string
	var tokens [][]int
	count := 0
	flush := func() {
		for i, states := range b.embed(s, tokens) {
			vectors[waiting[i]] = states
		}
		waiting, tokens, count = nil, nil, 0
	}
	for i := range candidates {
		for _, text := range []string{candidates[i], references[i]} {
			ids, wasCut := b.Tokens(text)
			if wasCut {
				cut++
			}
			if _, seen := vectors[text]; seen {
				continue
			}
			vectors[text] = nil
			waiting, tokens = append(waiting, text), append(tokens, ids)
			if count += len(ids); count >= tokensAtOnce {
				flush()
			}
		}
	}
	flush()
	scores = make([]float64, len(candidates))
	for i := range scores {
		scores[i] = metrics.Rescale(metrics.BERTScore(vectors[candidates[i]], vectors[references[i]]).F1, b.baseline)
	}
	return scores, cut
}

// embed returns a unit vector for each token of each text.
func (b *BERTScore) embed(s *tensor.Scope, texts [][]int) [][][]float32 {
	if len(texts) == 0 {
		return nil
	}
	var values []float32
	var width int
	s.Gradients(false, func(s *tensor.Scope) {
		states := b.Forward(s, texts)
		width = states.Size(1)
		values = s.Floats(s.Mul(states, s.Rsqrt(s.Shift(s.Sum(s.Mul(states, states)), math.SmallestNonzeroFloat32))))
	})
	if s.Err() != nil {
		return nil
	}
	vectors := make([][][]float32, len(texts))
	for i, tokens := range texts {
		for range tokens {
			vectors[i], values = append(vectors[i], values[:width]), values[width:]
		}
	}
	return vectors
}
