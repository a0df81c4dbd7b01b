package cli

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"reins/engine/control"
	"reins/engine/corpus"
)

type summarizeOptions struct {
	model, split string
	lengths      []string
	words, limit int
	decoding     control.Decoding
}

func (a *app) summarizeCommand() *cobra.Command {
	var o summarizeOptions
	command := &cobra.Command{
		Use:   "summarize [FILE|CORPUS|-]",
		Short: "Summarize a file, a corpus or standard input",
		Long: "Summarize a text, standard input (-), or a corpus: its test split if it has one,\n" +
			"and otherwise all of it. With no argument, the built-in sample is used.",
		Example: `reins summarize story.txt
reins summarize story.txt --model demo --length all
cat story.txt | reins summarize - --model demo --words 40`,
		Args: takes(0, 1, "one file or corpus"),
		Run: a.action(func(command *cobra.Command, args []string) error {
			return a.summarize(command.Context(), strings.Join(args, ""), o)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&o.model, "model", "", modelHelp)
	flags.StringSliceVar(&o.lengths, "length", nil, "Length bins to ask for: 4, or 1,5,10, or 3..6, or all")
	flags.Var(atLeast(1, &o.words), "words", "Ask for so many words, give or take two")
	addDocumentFlags(flags, &o.split, &o.limit)
	addDecodingFlags(flags, &o.decoding)
	return command
}

func (a *app) summarize(ctx context.Context, path string, o summarizeOptions) error {
	model, err := a.engine.Describe(o.model)
	if err != nil {
		return err
	}
	requests, err := o.requests(model)
	if err != nil {
		return err
	}
	documents, err := a.readDocuments(path, o.split)
	if err != nil {
		return err
	}
	if o.limit > 0 {
		documents = documents[:min(o.limit, len(documents))]
	}

	printer := newSummaryPrinter(a, model, o.decoding, documents, len(requests))
	job := control.Job{Model: model.Name, Decoding: o.decoding, Partial: printer.partial, Progress: a.progress}
	for _, document := range documents {
		job.Items = append(job.Items, control.Item{Document: document.Text, Requests: requests})
	}
	_, err = a.engine.Summarize(ctx, job)
	return err
}

// requests returns at least one request, all of which the model can take.
func (o summarizeOptions) requests(model control.Model) ([]control.Request, error) {
	var requests []control.Request
	for _, length := range o.lengths {
		first, last, err := parseBins(length, model.Bins.Count())
		if err != nil {
			return nil, err
		}
		for bin := first; bin <= last; bin++ {
			requests = append(requests, control.Request{Length: bin, Words: o.words})
		}
	}
	if len(requests) == 0 {
		if o.decoding.Strict && o.words == 0 {
			return nil, usagef("--strict needs a length to force: give --length or --words")
		}
		requests = []control.Request{{Words: o.words}}
	}
	for _, request := range requests {
		if err := model.Accepts(request, o.decoding); err != nil {
			return nil, err
		}
	}
	return requests, nil
}

// parseBins reads "4", "3..6" or "all".
func parseBins(text string, bins int) (first, last int, err error) {
	if text == "all" {
		return 1, bins, nil
	}
	var ends []int
	for _, end := range strings.SplitN(text, "..", 2) {
		bin, err := strconv.Atoi(strings.TrimSpace(end))
		if err != nil || bin < 1 || bin > bins {
			return 0, 0, usagef("there is no length bin %s: bins go from 1 to %d", text, bins)
		}
		ends = append(ends, bin)
	}
	return slices.Min(ends), slices.Max(ends), nil
}

func (a *app) readDocuments(path, split string) ([]corpus.Document, error) {
	if path == "-" {
		if split != "" && split != "all" {
			return nil, usagef("standard input has no splits")
		}
		return corpus.ReadFrom("stdin", a.stdin)
	}
	if path == "" {
		a.sayf("no file was named, so this is the built-in sample; - names standard input")
	}
	source, err := corpus.Open(path)
	if err != nil {
		return nil, err
	}
	if len(source.Skipped) > 0 {
		a.sayf("passed over %s in %s, such as %s", count(len(source.Skipped), "item"), source.Name, source.Skipped[0])
	}
	switch {
	case split == "all":
		split = ""
	case split == "" && slices.Contains(source.Splits(), "test"):
		split = "test"
	}
	return source.Read(split)
}
