package engine

import (
	"cmp"
	"context"
	"fmt"

	"reins/engine/control"
	"reins/engine/internal/reward"
	"reins/models"
	"reins/models/tensor"
)

// pairsAtOnce bounds the token vectors held in memory.
const pairsAtOnce = 40

// BERTScores are the scores of candidates against their references.
type BERTScores struct {
	// F1 is 1 for identical texts. It is rescaled where the encoder's baseline is known.
	F1 []float64
	// Cut counts the texts that were longer than the encoder's positions.
	Cut       int
	Signature string
}

// BERTScore scores each candidate against the reference at the same index. The
// encoder is a hub name or a folder, by default BERT-base. progress may be nil.
func (e *Engine) BERTScore(ctx context.Context, encoder string, candidates, references []string, progress func(control.Progress)) (BERTScores, error) {
	if len(candidates) != len(references) {
		return BERTScores{}, fmt.Errorf("%d candidates cannot be paired with %d references", len(candidates), len(references))
	}
	var scores BERTScores
	err := e.compute(func(s *tensor.Scope) error {
		scorer, err := loadBERTScore(ctx, s, encoder, progress)
		if err != nil {
			return err
		}
		defer scorer.Free()
		scores.Signature = scorer.Signature()
		for first := 0; first < len(candidates) && ctx.Err() == nil; first += pairsAtOnce {
			reporter(progress).say(control.Progress{Activity: "computing BERTScore", Done: int64(first), Total: int64(len(candidates))})
			end := min(first+pairsAtOnce, len(candidates))
			f1, cut := scorer.F1(s, candidates[first:end], references[first:end])
			scores.F1, scores.Cut = append(scores.F1, f1...), scores.Cut+cut
		}
		return context.Cause(ctx)
	})
	return scores, err
}

func loadBERTScore(ctx context.Context, s *tensor.Scope, encoder string, report reporter) (*reward.BERTScore, error) {
	encoder = cmp.Or(encoder, models.BERTBase)
	report.say(control.Progress{Activity: "loading " + encoder})
	return reward.LoadBERTScore(ctx, s, models.Origin{Name: encoder, Progress: report.download})
}
