package engine

import (
	"cmp"
	"context"

	"reins/engine/control"
	"reins/engine/internal/reward"
	"reins/models"
	"reins/models/tensor"
)

// BERTScores are the scores of candidates against their references.
type BERTScores struct {
	// F1 is 1 for identical texts. It is rescaled where the encoder's baseline is known.
	F1 []float64
	// Cut counts the texts that were longer than the encoder's positions.
	Cut       int
	Signature string
}

// BERTScore scores each candidate against the closest of its references, as the bert-score
// package does. The encoder is a hub name or a folder, by default BERT-base. progress may be nil.
func (e *Engine) BERTScore(
	ctx context.Context, encoder string, candidates []string, references [][]string, progress func(control.Progress),
) (BERTScores, error) {
	similarities, signature, err := e.compareTexts(ctx, bertScoreMeasure, encoder, candidates, references, progress)
	scores := BERTScores{Signature: signature}
	scores.F1, scores.Cut = valuesAndCuts(similarities)
	return scores, err
}

var bertScoreMeasure = encoderMeasure{
	name: "BERTScore",
	load: func(ctx context.Context, s *tensor.Scope, encoder string, _ []reward.Comparison, report reporter) (comparer, error) {
		return loadBERTScore(ctx, s, encoder, report)
	},
}

func loadBERTScore(ctx context.Context, s *tensor.Scope, encoder string, report reporter) (*reward.BERTScore, error) {
	encoder = cmp.Or(encoder, models.BERTBase)
	report.say(control.Progress{Activity: "loading " + encoder})
	return reward.LoadBERTScore(ctx, s, models.Origin{Name: encoder, Progress: report.download})
}
