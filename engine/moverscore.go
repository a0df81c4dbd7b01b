package engine

import (
	"cmp"
	"context"

	"reins/engine/control"
	"reins/engine/internal/reward"
	"reins/models"
	"reins/models/tensor"
)

// MoverScores are the scores of candidates against their references.
type MoverScores struct {
	// Values are 1 for identical texts, and can be negative.
	Values []float64
	// Cut counts the texts that were longer than the encoder's positions.
	Cut       int
	Signature string
}

// MoverScore gives each candidate its mean score over its references. Tokens are weighed
// by their rarity among all the candidates, or all the references, so a score depends on
// its company. The encoder is a hub name or a folder, by default DistilBERT. progress may be nil.
func (e *Engine) MoverScore(
	ctx context.Context, encoder string, candidates []string, references [][]string, progress func(control.Progress),
) (MoverScores, error) {
	similarities, signature, err := e.compareTexts(ctx, moverScoreMeasure, encoder, candidates, references, progress)
	scores := MoverScores{Signature: signature}
	scores.Values, scores.Cut = valuesAndCuts(similarities)
	return scores, err
}

var moverScoreMeasure = encoderMeasure{
	name: "MoverScore",
	load: func(ctx context.Context, s *tensor.Scope, encoder string, all []reward.Comparison, report reporter) (comparer, error) {
		encoder = cmp.Or(encoder, models.DistilBERT)
		report.say(control.Progress{Activity: "loading " + encoder})
		return reward.LoadMoverScore(ctx, s, models.Origin{Name: encoder, Progress: report.download}, all)
	},
}
