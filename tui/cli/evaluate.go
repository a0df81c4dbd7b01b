package cli

import (
	"bufio"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"reins/engine"
)

// The names that --metrics takes.
const (
	metricRouge     = "rouge"
	metricFragments = "fragments"
	metricBERTScore = "bertscore"
)

const (
	unicodeHelp = "Have ROUGE count the letters of every script, not only a to z"
	encoderHelp = "The encoder for BERTScore: a hub name or a folder"
)

func (a *app) evaluateCommand() *cobra.Command {
	evaluation := engine.Evaluation{Split: "test", Progress: a.progress}
	requests, metrics, outputs := "reference", []string{metricRouge, metricBERTScore}, ""
	command := &cobra.Command{
		Use:   "evaluate",
		Short: "Measure a model's quality and obedience on a corpus",
		Example: `reins evaluate --model demo --corpus data/news
reins evaluate --model demo --requests all --metrics rouge
reins evaluate --model demo --against demo@ml --outputs outputs.jsonl`,
		Args: takes(0, 0, "only flags"),
		Run: a.action(func(command *cobra.Command, _ []string) error {
			evaluation.AllBins = requests == "all"
			evaluation.SkipRouge = !slices.Contains(metrics, metricRouge)
			evaluation.SkipBERTScore = !slices.Contains(metrics, metricBERTScore)
			return a.evaluate(command.Context(), evaluation, outputs)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&evaluation.Model, "model", "", modelHelp)
	flags.StringVar(&evaluation.Against, "against", "", "A second model, to test the differences from")
	flags.StringVar(&evaluation.Corpus, "corpus", "", "A file or a folder of splits; by default the built-in sample")
	flags.Var(oneOf(&requests, "reference", "all"), "requests", "Ask for the reference's length bin, or for all bins")
	flags.Var(someOf(&metrics, metricRouge, metricBERTScore), "metrics", "Scores to compute, of which bertscore is the slow one")
	flags.StringVar(&outputs, "outputs", "", "Write every output with its scores and costs to this JSON Lines file")
	flags.BoolVar(&evaluation.Unicode, "unicode", false, unicodeHelp)
	flags.StringVar(&evaluation.Encoder, "encoder", "", encoderHelp)
	flags.Uint64Var(&evaluation.Seed, "seed", 0, "The seed of the intervals and p-values")
	addDocumentFlags(flags, &evaluation.Split, &evaluation.Limit)
	addDecodingFlags(flags, &evaluation.Decoding)
	return command
}

func (a *app) evaluate(ctx context.Context, evaluation engine.Evaluation, outputsPath string) error {
	if outputsPath != "" {
		// A wrong path should fail now, but an old file is not emptied until there is something to put in it.
		file, err := os.OpenFile(outputsPath, os.O_CREATE|os.O_WRONLY, 0o666)
		if err != nil {
			return err
		}
		defer file.Close()
	}
	report, err := a.engine.Evaluate(ctx, evaluation)
	if err != nil {
		return err
	}
	reports := []engine.Report{report}
	if report.Against != nil {
		reports = append(reports, *report.Against)
	}
	for _, report := range reports {
		for _, warning := range report.Warnings {
			a.sayf("warning: %s", warning)
		}
	}
	if a.json {
		a.printJSON(report)
	} else {
		a.printReports(reports)
	}
	if outputsPath == "" {
		return nil
	}
	return writeOutputs(outputsPath, reports)
}

func writeOutputs(path string, reports []engine.Report) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	lines := newConsole(nil, buffered, nil)
	for _, report := range reports {
		for _, output := range report.Outputs {
			lines.printJSON(output)
		}
	}
	if lines.writeErr == nil {
		lines.writeErr = buffered.Flush()
	}
	return errors.Join(lines.writeErr, file.Close())
}
