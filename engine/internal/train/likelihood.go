package train

import (
	"context"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/metrics"
	"reins/models/policy"
	"reins/models/tensor"
)

// gatherLikelihood adds the gradient of
//
//	loss = −Σ_n Σ_t log π(y*_n,t | y*_n,<t, x_n, q_n)
//
// over each target's tokens and its end token. The update divides by their number.
func (t *Trainer) gatherLikelihood(_ context.Context, s *tensor.Scope, batch []drawn, sum *tally) error {
	encoding := t.encode(s, batch, t.phase.Dropout)
	s.Backward(t.likelihoodLoss(s, encoding, batch, t.Settings.ML.Variants, sum))
	return s.Err()
}

func (t *Trainer) likelihoodLoss(s *tensor.Scope, encoding policy.Encoding, batch []drawn, variants int, sum *tally) *tensor.Tensor {
	var rows []decode.Row
	var targets [][]int
	for i, example := range batch {
		for n := range 1 + variants {
			text, request := example.Reference, t.label(example.Reference)
			if n > 0 {
				text, request = t.variant(example)
			}
			rows = append(rows, decode.Row{Row: policy.Row{Source: i, Seed: example.random.Uint64()}, Request: request})
			targets = append(targets, t.target(text))
		}
	}
	logProbabilities := t.Writer.Score(s, encoding, rows, targets, 1)
	loss := s.Scale(s.Total(logProbabilities), -1)
	sum.addLoss(s.Float(loss), logProbabilities.Size(0))
	sum.targets += len(targets)
	return loss
}

// label returns the request that a reference answers: its bin, or its count if
// it runs past the end of that bin's countdown.
func (t *Trainer) label(reference string) control.Request {
	request := t.Writer.Bins.Label(reference)
	if words := metrics.WordCount(reference); t.Writer.Signal == decode.Countdown && words > t.Writer.Aim(request).Max {
		return control.Request{Words: words}
	}
	return request
}

// target ends with the end token, unless it is cut: a policy must not learn to stop there.
func (t *Trainer) target(text string) []int {
	tokens := append(t.Writer.Policy.Target(oneLine(text)), t.Writer.Policy.End())
	return tokens[:min(len(tokens), t.Settings.Corpus.TargetTokens+1)]
}
