// Package reward scores summaries against their references.
package reward

import (
	"context"
	"fmt"
	"math"
	"slices"

	"reins/metrics"
	"reins/models"
	"reins/models/tensor"
)

// bertBaseBaseline is the mean F1 of unrelated texts at layer 9, as bert-score publishes it.
const bertBaseBaseline = 0.35219112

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
	texts := encode(s, b.Encoder, slices.Concat(candidates, references))
	scores = make([]float64, len(candidates))
	for i := range scores {
		pair := Comparison{Candidate: candidates[i], References: references[i : i+1]}
		scores[i], cut = b.closest(texts, pair), cut+texts.cuts(pair)
	}
	return scores, cut
}

// Compare gives each candidate its F1 against the closest of its references, as the bert-score package does.
func (b *BERTScore) Compare(s *tensor.Scope, comparisons []Comparison) []Similarity {
	return compare(s, b.Encoder, comparisons, b.closest)
}

func (b *BERTScore) closest(texts encodings, c Comparison) float64 {
	best := math.Inf(-1)
	for _, reference := range c.References {
		best = max(best, metrics.BERTScore(texts[c.Candidate].vectors, texts[reference].vectors).F1)
	}
	return metrics.Rescale(best, b.baseline)
}
