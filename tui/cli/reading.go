package cli

import (
	"context"
	"slices"

	"github.com/spf13/pflag"

	"reins/engine/corpus"
	"reins/sessions"
	"reins/tui/internal/desk"
)

// readingFlags adds the flags that say what a corpus's files leave open.
func (a *app) readingFlags(flags *pflag.FlagSet) {
	r := &a.options.Reading
	flags.StringVar(&r.Document, "document-column", "", "The column that holds the documents, if it has no usual name")
	flags.StringVar(&r.Summary, "summary-column", "", "The column that holds the reference summaries, if it has no usual name")
	flags.StringVar(&r.ID, "id-column", "", "The column that holds the ids, if it has no usual name")
	flags.Var(oneOf(&r.Subset, corpus.Subsets()...), "subset", "Keep only the rows of one of the papers' sets: "+alternatives(corpus.Subsets()))
	flags.Int64Var(&r.Seed, "split-seed", 0, "The seed that divides a corpus without splits")
	flags.BoolVar(&r.SkipBad, "skip-bad-rows", false, "Leave out and count the rows that cannot be read, where one would be an error")
}

// openCorpus opens a corpus as the reading flags say, and mentions what else its folder holds.
func (a *app) openCorpus(path string) (*corpus.Corpus, error) {
	return a.openCorpusWith(path, a.options.Reading)
}

func (a *app) openCorpusWith(path string, reading sessions.Reading) (*corpus.Corpus, error) {
	source, err := corpus.OpenWith(path, corpus.Options(reading))
	if err == nil && len(source.Skipped) > 0 {
		a.sayf("passed over %s in %s, such as %s", count(len(source.Skipped), "item"), source.Name, source.Skipped[0])
	}
	return source, err
}

// listDocuments lists those of standard input, or of a split: by default test if there is one, and otherwise all.
func (a *app) listDocuments(ctx context.Context, path, split string, reading sessions.Reading) ([]*corpus.Entry, error) {
	if path == "-" {
		if split != "" && split != "all" {
			return nil, usagef("standard input has no splits")
		}
		documents, skipped, err := corpus.Options(reading).ReadFrom("stdin", a.stdin)
		a.saySkipped(skipped)
		return corpus.HoldAll(documents), err
	}
	source, err := a.openCorpusWith(path, reading)
	if err != nil {
		return nil, err
	}
	switch {
	case split == "all":
		split = ""
	case split == "" && slices.Contains(source.Splits(), "test"):
		split = "test"
	}
	index, err := source.Index(ctx, a.progress)
	if err != nil {
		return nil, err
	}
	part, err := index.Split(split)
	a.saySkipped(part.Skipped)
	return part.Entries, err
}

func (a *app) saySkipped(rows []corpus.BadRow) {
	if len(rows) > 0 {
		a.sayf("%s", corpus.SkippedNote(rows))
	}
}

// refuseReading is for a resume, where the reading flags would be passed over.
func (a *app) refuseReading() error {
	return a.refuseFlags(a.options.Reading, "--resume: the corpus is read as it was at the start")
}

func (a *app) refuseFlags(unused sessions.Reading, with string) error {
	flags := desk.ReadingFlags(unused)
	if a.options.SeedGiven {
		flags = append(flags, "--split-seed")
	}
	if flags != nil {
		return usagef("%s cannot be used with %s", flags[0], with)
	}
	return nil
}
