package engine

import (
	"context"
	"slices"

	"reins/engine/control"
	"reins/engine/internal/reward"
	"reins/models/tensor"
)

// pairsAtOnce bounds the token vectors held in memory.
const pairsAtOnce = 40

// encoderMeasure is a score that compares texts by an encoder's vectors.
type encoderMeasure struct {
	name string
	load func(ctx context.Context, s *tensor.Scope, encoder string, all []reward.Comparison, report reporter) (comparer, error)
}

type comparer interface {
	Compare(*tensor.Scope, []reward.Comparison) []reward.Similarity
	Signature() string
	Free()
}

func (e *Engine) compareTexts(
	ctx context.Context, measure encoderMeasure, encoder string, candidates []string, references [][]string, report reporter,
) (similarities []reward.Similarity, signature string, err error) {
	if len(references) != len(candidates) || slices.ContainsFunc(references, func(r []string) bool { return len(r) == 0 }) {
		return nil, "", invalid("%s needs at least one reference for each candidate", measure.name)
	}
	comparisons := make([]reward.Comparison, len(candidates))
	for i, candidate := range candidates {
		comparisons[i] = reward.Comparison{Candidate: candidate, References: references[i]}
	}
	return e.similarities(ctx, measure, encoder, comparisons, report)
}

// similarities encodes a text once for all the nearby comparisons that have it.
// With none to make, it only fetches and checks the encoder.
func (e *Engine) similarities(
	ctx context.Context, measure encoderMeasure, encoder string, comparisons []reward.Comparison, report reporter,
) (similarities []reward.Similarity, signature string, err error) {
	err = e.compute(func(s *tensor.Scope) error {
		scorer, err := measure.load(ctx, s, encoder, comparisons, report)
		if err != nil {
			return err
		}
		defer scorer.Free()
		signature = scorer.Signature()
		for batch := range slices.Chunk(comparisons, pairsAtOnce) {
			if ctx.Err() != nil || s.Err() != nil {
				break
			}
			report.say(control.Progress{Activity: "computing " + measure.name, Done: int64(len(similarities)), Total: int64(len(comparisons))})
			similarities = append(similarities, scorer.Compare(s, batch)...)
		}
		return context.Cause(ctx)
	})
	return similarities, signature, err
}

func valuesAndCuts(similarities []reward.Similarity) (values []float64, cut int) {
	for _, similarity := range similarities {
		values, cut = append(values, similarity.Value), cut+similarity.Cut
	}
	return values, cut
}
