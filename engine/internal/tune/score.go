package tune

import (
	"context"
	"slices"

	"reins/engine/control"
	"reins/engine/internal/entity"
	"reins/metrics"
)

// askedAtOnce is how many examples are scored between two reports of progress.
const askedAtOnce = 20

// Overall is the Kind of the Score of all examples.
const Overall = "all"

// Score is the answerer's F1 × 100 on one kind of example. An unanswerable one scores 100 for abstaining, and otherwise 0.
type Score struct {
	Kind     string           `json:"kind"`
	Examples int              `json:"examples"`
	Before   metrics.Estimate `json:"before"`
	After    metrics.Estimate `json:"after"`
}

func (t *Tuner) measure(ctx context.Context, answerer control.Answerer, examples []entity.Example, activity string) (f1 []float64, err error) {
	for some := range slices.Chunk(examples, askedAtOnce) {
		t.report(activity, len(f1), len(examples))
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		var questions, contexts []string
		for _, example := range some {
			questions, contexts = append(questions, example.Question), append(contexts, example.Context)
		}
		answers, err := answerer.Answer(questions, contexts)
		if err != nil {
			return nil, err
		}
		for i, example := range some {
			f1 = append(f1, score(answers[i], example.Answer()))
		}
	}
	return f1, nil
}

func score(predicted, gold string) float64 {
	if gold == "" && predicted == "" {
		return 100
	}
	return 100 * control.AnswerF1(predicted, gold)
}

// summarize gives the overall score, then that of each kind that has examples.
func summarize(examples []entity.Example, before, after []float64, seed uint64) (scores []Score) {
	for _, kind := range []entity.ExampleKind{Overall, entity.Reference, entity.Paraphrase, entity.Irrelevant, entity.Repeated} {
		var first, last []float64
		for i, example := range examples {
			if kind == Overall || kind == example.Kind {
				first, last = append(first, before[i]), append(last, after[i])
			}
		}
		if len(first) > 0 {
			scores = append(scores, Score{Kind: string(kind), Examples: len(first), Before: metrics.Bootstrap(first, seed), After: metrics.Bootstrap(last, seed)})
		}
	}
	return scores
}

// shortfall says why a tuned answerer is not worth keeping, or is "".
func shortfall(examples []entity.Example, overall Score) string {
	silent := 0.0
	for _, example := range examples {
		silent += score("", example.Answer())
	}
	switch {
	case overall.After.Mean <= overall.Before.Mean:
		return "it is no better than the model that it started from"
	case overall.After.Mean <= silent/float64(len(examples)):
		return "it is no better than never answering"
	}
	return ""
}
