package cli

import (
	"context"

	"github.com/spf13/cobra"

	"reins/engine/corpus"
	"reins/sessions"
)

func (a *app) restyleCommand() *cobra.Command {
	var o summarizeOptions
	command := &cobra.Command{
		Use:   "restyle FILE|-",
		Short: "Rewrite any summarizer's drafts to a length",
		Long:  "Rewrite drafts to a number of words or a budget in bytes, with a stylizer.\nThe file is a table (JSON Lines, JSON, CSV, TSV or Parquet) of document, draft and any id.",
		Example: `reins restyle drafts.jsonl --model style --words 8
reins restyle drafts.jsonl --model style --bytes 30,50,75 --json
reins restyle stories.jsonl --model style --words 8 --drafts 'command:./summarize.sh'`,
		Args: takes(1, 1, "one file of documents and drafts"),
		Run: a.action(func(command *cobra.Command, args []string) error {
			return a.restyle(command.Context(), args[0], o)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&o.model, "model", "", "A stylizer's run, an ensemble of them, or draft to only cut")
	o.addRewritingFlags(flags)
	flags.Var(atLeast(1, &o.limit), "limit", "Take only the first N documents")
	flags.Var(atLeast(0, &o.skip), "skip", "Pass over the first N documents")
	addDecodingFlags(flags, &o.decoding)
	return command
}

func (a *app) restyle(ctx context.Context, path string, o summarizeOptions) error {
	if len(o.words)+len(o.bytes) == 0 {
		return usagef("restyle needs a length: give --words or --bytes")
	}
	model, err := a.engine.Describe(o.model)
	if err != nil {
		return err
	}
	if !model.Rewrites {
		return usagef("%s does not rewrite drafts: give --model a run of reins train --model stylizer-t5", model.Name)
	}
	requests, err := o.requests(model)
	if err != nil {
		return err
	}
	reading := a.options.Reading
	if err := a.refuseFlags(sessions.Reading{Subset: reading.Subset, Seed: reading.Seed, SkipBad: reading.SkipBad}, "restyle, which takes every row"); err != nil {
		return err
	}
	documents, err := corpus.Options(reading).ReadDrafted(path, a.stdin, o.drafts != "")
	if err != nil {
		return err
	}
	return a.writeSummaries(ctx, model, corpus.HoldAll(documents), requests, o)
}
