package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/metrics"
)

func (r *Report) addRouge(unicode bool) {
	options := metrics.RougeOptions{Unicode: unicode}
	dropped := 0
	for i := range r.Outputs {
		output := &r.Outputs[i]
		references := slices.Clone(output.References)
		for j, reference := range references {
			// A corpus's own sentence breaks are better than found ones.
			if !strings.Contains(reference, "\n") {
				references[j] = sentenceLines(reference)
			}
		}
		rouge := metrics.Rouge(sentenceLines(output.Summary), references, options)
		output.Rouge1, output.Rouge2 = new(100*rouge.Rouge1.F1), new(100*rouge.Rouge2.F1)
		output.RougeL, output.RougeLsum = new(100*rouge.RougeL.F1), new(100*rouge.RougeLsum.F1)
		if rouge.Dropped {
			dropped++
		}
	}
	r.Signatures.Rouge = options.Signature()
	if dropped > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf(
			"ROUGE ignored letters outside ASCII in scoring %d of %s's %d outputs; its unicode option keeps them",
			dropped, r.Model.Name, len(r.Outputs)))
	}
}

func sentenceLines(text string) string { return strings.Join(metrics.Sentences(text), "\n") }

func (e *Engine) addBERTScore(ctx context.Context, x *exam, r *Report) error {
	candidates, references := make([]string, len(r.Outputs)), make([][]string, len(r.Outputs))
	for i, output := range r.Outputs {
		candidates[i], references[i] = output.Summary, output.References
	}
	scores, err := e.BestBERTScore(ctx, x.Encoder, candidates, references, x.Progress)
	if err != nil {
		return err
	}
	for i, f1 := range scores.F1 {
		r.Outputs[i].BERTScore = new(100 * f1)
	}
	r.Counts.BERTScoreCut, r.Signatures.BERTScore = scores.Cut, scores.Signature
	return nil
}

// BestBERTScore is BERTScore for candidates with one or more references each.
// As in the bert-score package, the closest reference counts.
func (e *Engine) BestBERTScore(
	ctx context.Context, encoder string, candidates []string, references [][]string, progress func(control.Progress),
) (BERTScores, error) {
	if len(references) != len(candidates) || slices.ContainsFunc(references, func(r []string) bool { return len(r) == 0 }) {
		return BERTScores{}, &control.RequestError{Reason: "BERTScore needs at least one reference for each candidate"}
	}
	var repeated []string
	for i, candidate := range candidates {
		repeated = append(repeated, slices.Repeat([]string{candidate}, len(references[i]))...)
	}
	scores, err := e.BERTScore(ctx, encoder, repeated, slices.Concat(references...), progress)
	if err != nil {
		return BERTScores{}, err
	}
	pairs := scores.F1
	scores.F1 = make([]float64, len(candidates))
	for i, own := range references {
		scores.F1[i], pairs = slices.Max(pairs[:len(own)]), pairs[len(own):]
	}
	return scores, nil
}
