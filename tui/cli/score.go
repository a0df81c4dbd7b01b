package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"reins/engine/corpus"
	"reins/metrics"
)

type scoreOptions struct {
	metrics   []string
	rouge     metrics.RougeOptions
	tokenized bool
	encoder   string
}

// scoreRow leaves out the scores that were not asked for, or lack their other text.
type scoreRow struct {
	ID        string   `json:"id"`
	Rouge1    *float64 `json:"rouge1,omitempty"`
	Rouge2    *float64 `json:"rouge2,omitempty"`
	RougeL    *float64 `json:"rougeL,omitempty"`
	RougeLsum *float64 `json:"rougeLsum,omitempty"`
	Coverage  *float64 `json:"coverage,omitempty"`
	Density   *float64 `json:"density,omitempty"`
	BERTScore *float64 `json:"bertscore,omitempty"`
}

func (a *app) scoreCommand() *cobra.Command {
	o := scoreOptions{metrics: []string{metricRouge, metricFragments}}
	command := &cobra.Command{
		Use:   "score FILE",
		Short: "Score any system's summaries",
		Long: "Score JSON Lines rows of candidate, reference or references, and document.\n" +
			"ROUGE-Lsum takes each line of a text as a sentence. The file - is standard input.",
		Example: `reins score outputs.jsonl
reins score outputs.jsonl --metrics rouge,bertscore --json`,
		Args: takes(1, 1, "one file"),
		Run:  a.action(func(command *cobra.Command, args []string) error { return a.score(command.Context(), args[0], o) }),
	}
	flags := command.Flags()
	flags.Var(someOf(&o.metrics, metricRouge, metricFragments, metricBERTScore), "metrics", "Any of rouge, fragments and bertscore")
	flags.BoolVar(&o.tokenized, "tokenized", false, "Take whitespace-separated tokens as they are in finding fragments")
	flags.Var(atLeast(1, &o.rouge.Bytes), "bytes", "Cut candidates and references to N bytes for ROUGE")
	flags.BoolVar(&o.rouge.Unicode, "unicode", false, unicodeHelp)
	flags.StringVar(&o.encoder, "encoder", "", encoderHelp)
	return command
}

func (a *app) score(ctx context.Context, path string, o scoreOptions) error {
	pairs, err := corpus.ReadPairs(path)
	if err != nil {
		return err
	}
	rows := make([]scoreRow, len(pairs))
	for i, pair := range pairs {
		rows[i].ID = pair.ID
	}
	if slices.Contains(o.metrics, metricRouge) {
		a.scoreRouge(pairs, rows, o.rouge)
	}
	if slices.Contains(o.metrics, metricFragments) {
		scoreFragments(pairs, rows, o.tokenized)
	}
	if slices.Contains(o.metrics, metricBERTScore) {
		if err := a.scoreBERT(ctx, pairs, rows, o.encoder); err != nil {
			return err
		}
	}
	a.warnOfGaps(pairs, rows)
	if !a.json {
		a.printTable(scoreTable(rows))
		return nil
	}
	for _, row := range rows {
		a.printJSON(row)
	}
	return nil
}

func (a *app) scoreRouge(pairs []corpus.Pair, rows []scoreRow, options metrics.RougeOptions) {
	scored, dropped := 0, 0
	for i, pair := range pairs {
		if len(pair.References) == 0 {
			continue
		}
		rouge := metrics.Rouge(pair.Candidate, pair.References, options)
		rows[i].Rouge1, rows[i].Rouge2 = new(100*rouge.Rouge1.F1), new(100*rouge.Rouge2.F1)
		rows[i].RougeL, rows[i].RougeLsum = new(100*rouge.RougeL.F1), new(100*rouge.RougeLsum.F1)
		scored++
		if rouge.Dropped {
			dropped++
		}
	}
	if scored > 0 {
		a.sayf("%s", options.Signature())
	}
	if dropped > 0 {
		a.sayf("warning: ROUGE dropped letters outside ASCII in %s; --unicode keeps them", count(dropped, "row"))
	}
}

func scoreFragments(pairs []corpus.Pair, rows []scoreRow, tokenized bool) {
	for i, pair := range pairs {
		if pair.Document == "" {
			continue
		}
		candidate := metrics.Tokens(pair.Candidate, tokenized)
		fragments := metrics.Fragments(metrics.Tokens(pair.Document, tokenized), candidate)
		rows[i].Coverage = new(metrics.Coverage(fragments, len(candidate)))
		rows[i].Density = new(metrics.Density(fragments, len(candidate)))
	}
}

func (a *app) scoreBERT(ctx context.Context, pairs []corpus.Pair, rows []scoreRow, encoder string) error {
	var places []int
	var candidates []string
	var references [][]string
	for i, pair := range pairs {
		if len(pair.References) > 0 {
			places, candidates, references = append(places, i), append(candidates, pair.Candidate), append(references, pair.References)
		}
	}
	if len(places) == 0 {
		return nil
	}
	scores, err := a.engine.BestBERTScore(ctx, encoder, candidates, references, a.progress)
	if err != nil {
		return err
	}
	for i, place := range places {
		rows[place].BERTScore = new(100 * scores.F1[i])
	}
	a.sayf("%s", scores.Signature)
	if scores.Cut > 0 {
		a.sayf("warning: BERTScore cut %s to its encoder's length", count(scores.Cut, "text"))
	}
	return nil
}

func (a *app) warnOfGaps(pairs []corpus.Pair, rows []scoreRow) {
	empty, unscored := 0, 0
	for i, pair := range pairs {
		if metrics.WordCount(pair.Candidate) == 0 {
			empty++
		}
		if rows[i] == (scoreRow{ID: pair.ID}) {
			unscored++
		}
	}
	if empty > 0 {
		a.sayf("warning: scored %s like any other", count(empty, "empty candidate"))
	}
	if unscored > 0 {
		a.sayf("warning: no score for %s: rouge and bertscore need a reference, and fragments a document", count(unscored, "row"))
	}
}
