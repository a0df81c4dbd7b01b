package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"reins/engine/corpus"
)

// chooseReading follows the first system that learned from the corpus.
func (e *Engine) chooseReading(x *exam) {
	x.reading = e.options.Reading
	followed := x.terms != nil
	if followed {
		x.reading = x.terms.reading
	}
	for _, system := range x.systems {
		own, learned := e.learnedFrom(system.Name, x.Corpus)
		if learned && !followed {
			x.reading, followed = e.readingOver(own), true
		}
		if learned && own.Seed != x.reading.Seed {
			x.otherSplits = append(x.otherSplits, system.Name)
		}
	}
}

func (x *exam) readDocuments(ctx context.Context) error {
	source, err := corpus.OpenWith(x.Corpus, corpus.Options(x.reading))
	if err != nil {
		return err
	}
	split := x.Split
	if split == "all" {
		split = ""
	}
	index, err := source.Index(ctx, x.Progress)
	if err != nil {
		return err
	}
	defer index.Close()
	part, err := index.Split(split)
	if err != nil {
		return err
	}
	x.warnOfSplit(source, split, part)
	if err := x.lendMeanLength(index, split); err != nil {
		return err
	}
	x.known = map[string]bool{}
	for _, entry := range part.Entries {
		x.known[entry.ID] = true
	}

	read := len(part.Entries)
	entries := slices.DeleteFunc(part.Entries, (*corpus.Entry).Unreferenced)
	if len(entries) == 0 {
		return fmt.Errorf("%s has no reference summaries to evaluate against", source.Name)
	}
	if len(entries) < read {
		x.warnf("left out %d of %d documents for having no reference", read-len(entries), read)
	}
	form, err := corpus.FormOf(entries)
	if err != nil {
		return err
	}
	if x.corpusName, x.tokenized = source.Name, form.Tokenized; x.Limit > 0 {
		entries = entries[:min(x.Limit, len(entries))]
	}
	if x.documents, err = corpus.ReadAll(entries); err != nil {
		return err
	}
	x.corpusHash, err = index.Hash()
	return err
}

func (x *exam) warnOfSplit(source *corpus.Corpus, split string, part corpus.Part) {
	if split != "" && source.Splits() == nil {
		x.warnf(`%s has no splits of its own, so only its %s part is used; the split "all" takes every document`, source.Name, split)
	}
	if source.Seeded(split) && x.otherSplits != nil {
		x.warnf("%s divided %s by another split seed than %d, and so may have learned from these documents",
			strings.Join(x.otherSplits, " and "), source.Name, x.reading.Seed)
	}
	if note := corpus.SkippedNote(part.Skipped); note != "" {
		x.warnf("%s", note)
	}
}
