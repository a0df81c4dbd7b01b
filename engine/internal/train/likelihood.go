package train

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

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
		text, request := example.Reference, t.Writer.Bins.Label(example.Reference)
		for range 1 + variants {
			rows = append(rows, decode.Row{Row: policy.Row{Source: i, Seed: example.random.Uint64()}, Request: request})
			targets = append(targets, t.target(text))
			text, request = t.variant(example.Reference, example.random)
		}
	}
	logProbabilities := t.Writer.Score(s, encoding, rows, targets, 1)
	loss := s.Scale(s.Total(logProbabilities), -1)
	sum.addLoss(s.Float(loss), logProbabilities.Size(0))
	sum.targets += len(targets)
	return loss
}

// target ends with the end token, unless it is cut: a policy must not learn to stop there.
func (t *Trainer) target(text string) []int {
	tokens := append(t.Writer.Policy.Target(oneLine(text)), t.Writer.Policy.End())
	return tokens[:min(len(tokens), t.Settings.Corpus.TargetTokens+1)]
}

// variant makes a target of another length by leaving out one of a reference's
// sentences. Reading a document costs more than scoring a target, so this is a
// cheap second lesson in where to stop.
func (t *Trainer) variant(reference string, random *rand.Rand) (string, control.Request) {
	sentences := strings.Split(reference, "\n")
	if len(sentences) > 1 {
		dropped := random.IntN(len(sentences))
		sentences = slices.Delete(sentences, dropped, dropped+1)
	}
	text := strings.Join(sentences, "\n")
	if t.Writer.Signal == decode.Token {
		return text, t.Writer.Bins.Label(text)
	}
	// Any count that the text meets, so that all of a window is seen as a place to stop.
	words := metrics.WordCount(text)
	window := t.Writer.Bins.Window(control.Request{Words: words})
	return text, control.Request{Words: window.Min + random.IntN(window.Max-window.Min+1)}
}
