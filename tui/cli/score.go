package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"reins/engine/corpus"
	"reins/engine/report"
	"reins/metrics"
)

// metricFragments is the name in --metrics of coverage and density.
const metricFragments = "fragments"

type scoreOptions struct {
	metrics   []string
	rouge     metrics.RougeOptions
	tokenized bool

	encoder, moverEncoder string
}

// scoreRow leaves out the scores that were not asked for, or lack their other text.
type scoreRow struct {
	ID string `json:"id"`
	report.Scores
	Coverage *float64 `json:"coverage,omitempty"`
	Density  *float64 `json:"density,omitempty"`
}

func (a *app) scoreCommand() *cobra.Command {
	o := scoreOptions{metrics: []string{report.Rouge, metricFragments}}
	command := &cobra.Command{
		Use:   "score FILE",
		Short: "Score any system's summaries",
		Long: "Score a table (JSON Lines, JSON, CSV, TSV or Parquet) of candidate, reference or references, and document.\n" +
			"ROUGE-Lsum takes each line of a text as a sentence. The file - is standard input.",
		Example: `reins score outputs.jsonl
reins score outputs.jsonl --metrics rouge,bertscore --json`,
		Args: takes(1, 1, "one file"),
		Run:  a.action(func(command *cobra.Command, args []string) error { return a.score(command.Context(), args[0], o) }),
	}
	flags := command.Flags()
	flags.Var(someOf(&o.metrics, report.Rouge, metricFragments, report.BERTScore, report.MoverScore), "metrics", "Any of rouge, fragments, bertscore and moverscore")
	flags.BoolVar(&o.tokenized, "tokenized", false, "Take whitespace-separated tokens as they are in finding fragments")
	addScorerFlags(flags, &o.rouge, &o.encoder, &o.moverEncoder)
	return command
}

func (a *app) score(ctx context.Context, path string, o scoreOptions) error {
	if err := a.refuseFlags(a.options.Reading, "score, which takes every row by its own column names"); err != nil {
		return err
	}
	pairs, err := corpus.ReadPairs(path)
	if err != nil {
		return err
	}
	rows := make([]scoreRow, len(pairs))
	for i, pair := range pairs {
		rows[i].ID = pair.ID
	}
	if slices.Contains(o.metrics, report.Rouge) {
		a.scoreRouge(pairs, rows, o.rouge)
	}
	if slices.Contains(o.metrics, metricFragments) {
		scoreFragments(pairs, rows, o.tokenized)
	}
	if err := a.scoreWithEncoders(ctx, pairs, rows, o); err != nil {
		return err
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
		rows[i].SetRouge(rouge)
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

func (a *app) scoreWithEncoders(ctx context.Context, pairs []corpus.Pair, rows []scoreRow, o scoreOptions) error {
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
	if slices.Contains(o.metrics, report.BERTScore) {
		scores, err := a.engine.BERTScore(ctx, o.encoder, candidates, references, a.progress)
		if err != nil {
			return err
		}
		for i, place := range places {
			rows[place].BERTScore = new(100 * scores.F1[i])
		}
		a.sayHowEncoded("BERTScore", scores.Signature, scores.Cut)
	}
	if slices.Contains(o.metrics, report.MoverScore) {
		scores, err := a.engine.MoverScore(ctx, o.moverEncoder, candidates, references, a.progress)
		if err != nil {
			return err
		}
		for i, place := range places {
			rows[place].MoverScore = new(100 * scores.Values[i])
		}
		a.sayHowEncoded("MoverScore", scores.Signature, scores.Cut)
	}
	return nil
}

func (a *app) sayHowEncoded(metric, signature string, cut int) {
	a.sayf("%s", signature)
	if cut > 0 {
		a.sayf("warning: %s cut %s to its encoder's length", metric, count(cut, "text"))
	}
}

func (a *app) warnOfGaps(pairs []corpus.Pair, rows []scoreRow) {
	empty, unscored := 0, 0
	for i, pair := range pairs {
		if metrics.WordCount(pair.Candidate) == 0 {
			empty++
		}
		if !slices.ContainsFunc(scoreColumns, func(c scoreColumn) bool { return c.of(rows[i]) != nil }) {
			unscored++
		}
	}
	if empty > 0 {
		a.sayf("warning: scored %s like any other", count(empty, "empty candidate"))
	}
	if unscored > 0 {
		a.sayf("warning: no score for %s: fragments need a document, and the other metrics a reference", count(unscored, "row"))
	}
}
