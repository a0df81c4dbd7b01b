package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"reins/engine/fetch"
)

func (a *app) corpusFetchCommand() *cobra.Command {
	asked := fetch.Request{Progress: a.progress}
	command := &cobra.Command{
		Use:   "fetch cnndm|xsum|OWNER/NAME",
		Short: "Download a data set from the Hugging Face hub",
		Long: "Downloads a data set's Parquet splits into a folder that opens as a corpus.\n" +
			"Run it again to continue a cut download. It honours HF_TOKEN, HF_ENDPOINT, HF_HOME and HF_HUB_OFFLINE.",
		Example: `reins corpus fetch cnndm
reins corpus fetch xsum --split test --to data/xsum
reins corpus fetch FiscalNote/billsum --split train,test=ca_test`,
		Args:      takes(1, 1, "the name of a data set"),
		ValidArgs: []string{"cnndm", "xsum"},
		Run: a.action(func(command *cobra.Command, args []string) error {
			asked.Name = args[0]
			return a.fetchCorpus(command.Context(), asked)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&asked.Folder, "to", "", "A new or empty folder; by default one named after the data set, here")
	flags.StringVar(&asked.Config, "config", "", "Which of the data set's configs, or subsets; by default its own default")
	flags.StringVar(&asked.Revision, "revision", "", "A branch, tag or commit; by default main")
	flags.StringSliceVar(&asked.Splits, "split", nil, "Only these of train, valid and test; test=NAME takes a split of another name")
	return command
}

func (a *app) fetchCorpus(ctx context.Context, asked fetch.Request) error {
	ctx, release := a.stopOnSignal(ctx)
	defer release()
	got, err := fetch.Corpus(ctx, asked)
	if errors.Is(err, context.Canceled) {
		return errors.New("stopped before the end: the same command goes on from what has arrived")
	}
	if err != nil {
		return err
	}
	if a.json {
		a.printJSON(got)
	} else {
		a.printFetched(got)
	}
	for _, split := range got.Splits {
		if split.Partial {
			a.sayf("warning: the hub converted only the beginning of the %s split, so rows are missing from it", split.Name)
		}
	}
	if len(got.Others) > 0 && len(asked.Splits) == 0 {
		a.sayf("left out %s: --split test=%s would fetch that as the test split", strings.Join(got.Others, ", "), got.Others[0])
	}
	if got.Already {
		a.sayf("%s was fetched before, so the hub was not asked; remove it to fetch again", got.Folder)
	}
	return nil
}

func (a *app) printFetched(got fetch.Result) {
	const megabyte = 1e6
	converted := ""
	if got.Converted {
		converted = " (the hub's conversion to Parquet)"
	}
	table := [][]string{{"folder", got.Folder}, {"data set", got.Name + ", config " + got.Config}, {"commit", got.Commit + converted}}
	for _, split := range got.Splits {
		table = append(table, []string{split.Name, fmt.Sprintf("%.1f MB in %s, from %s", float64(split.Bytes)/megabyte, count(len(split.Files), "file"), split.Source)})
	}
	a.printTable(table)
}
