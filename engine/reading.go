package engine

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"

	"reins/sessions"
)

// readingOver lays the engine's options over those that a run's settings have.
func (e *Engine) readingOver(own sessions.Reading) sessions.Reading {
	given := e.options.Reading
	if e.options.SeedGiven {
		own.Seed = given.Seed
	}
	return sessions.Reading{
		Document: cmp.Or(given.Document, own.Document), Summary: cmp.Or(given.Summary, own.Summary), ID: cmp.Or(given.ID, own.ID),
		Subset: cmp.Or(given.Subset, own.Subset), Seed: cmp.Or(given.Seed, own.Seed), SkipBad: given.SkipBad || own.SkipBad,
	}
}

// ReadingFor says how to read a corpus for a model. A run's own corpus is read as the run
// read it, except where Options.Reading says otherwise, so that its test split is the one held out.
func (e *Engine) ReadingFor(model, corpusPath string) sessions.Reading {
	own, _ := e.learnedFrom(model, corpusPath)
	return e.readingOver(own)
}

// learnedFrom reports whether a model is a run that learned from a corpus, and how it read that.
func (e *Engine) learnedFrom(model, corpusPath string) (sessions.Reading, bool) {
	found, err := e.resolveBehind(model)
	learned := found.settings.Corpus
	if err != nil || found.weights == "" {
		return sessions.Reading{}, false
	}
	absolute, _ := filepath.Abs(corpusPath)
	if corpusPath == "" && len(learned.Paths) == 0 || corpusPath != "" && slices.Contains(learned.Paths, absolute) {
		return learned.Reading, true
	}
	return sessions.Reading{}, false
}

// readingSignature names the options that change which documents and references a split has.
func readingSignature(r sessions.Reading) (signature string) {
	for _, option := range [][2]string{{"document-column", r.Document}, {"summary-column", r.Summary}, {"id-column", r.ID}, {"subset", r.Subset}} {
		if option[1] != "" {
			signature += "|" + option[0] + ":" + option[1]
		}
	}
	if r.Seed != 0 {
		signature += "|split-seed:" + strconv.FormatInt(r.Seed, 10)
	}
	return signature
}
