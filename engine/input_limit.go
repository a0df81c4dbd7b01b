package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"reins/engine/control"
	"reins/models"
	"reins/models/hub"
	"reins/models/tokenizer"
)

// InputLimit says how much of a document a model reads. The model is one to summarize
// with or to train, by default t5-small. Only its tokenizer is downloaded and loaded.
func (e *Engine) InputLimit(ctx context.Context, model string, progress func(control.Progress)) (control.InputLimit, error) {
	model = cmp.Or(model, defaultBase)
	found, err := e.resolveUntrained(model)
	if err != nil {
		return control.InputLimit{}, err
	}
	settings := found.settings
	limit := control.InputLimit{Model: model, Tokens: settings.Corpus.SourceTokens}
	if settings.Model == models.ControlSum {
		return found.countingPieces(limit)
	}
	if designs[settings.Model].build != nil {
		limit.Count = found.countWords
		return limit, nil
	}

	const file = "tokenizer.json"
	base := cmp.Or(settings.Stylizer.Base, settings.Model)
	snapshot, err := hub.Fetch(ctx, base, found.revision, []string{file}, reporter(progress).download)
	if err != nil {
		return control.InputLimit{}, err
	}
	words, err := tokenizer.Load(filepath.Join(snapshot.Dir, file))
	if err != nil {
		return control.InputLimit{}, err
	}
	limit.Count = func(document string, _ bool) int { return len(words.EncodeNearest(document)) }
	return limit, nil
}

// resolveUntrained is resolve, but gives a design the settings that a new run of it would have.
func (e *Engine) resolveUntrained(name string) (resolved, error) {
	design, designed := designs[name]
	if !designed {
		return e.resolve(name)
	}
	settings := quickRecipe()
	settings.Model = name
	design.suit(&settings)
	return resolved{settings: settings}, nil
}

// countWords counts as a network trained from nothing does. One that has been trained keeps to the ways of its own corpus.
func (r resolved) countWords(document string, tokenized bool) int {
	if r.weights == "" {
		r.settings.Corpus.Tokenized = tokenized
	}
	return len(r.splitter()(document))
}

// countingPieces completes a limit for ControlSum, which spells a word in one or more pieces.
func (r resolved) countingPieces(limit control.InputLimit) (control.InputLimit, error) {
	var count func(string) int
	limit.Count = func(document string, _ bool) int { return count(document) }
	if r.weights != "" {
		pieces, err := models.StoredWords(r.weights)
		count = models.PieceCounter(pieces, r.splitter())
		return limit, err
	}
	limit.Fit = func(documents []string, tokenized bool) {
		r.settings.Corpus.Tokenized = tokenized
		pieces := models.FitPieces(slices.Values(documents), r.splitter(), r.settings.ControlSum.Vocabulary)
		count = models.PieceCounter(pieces, r.splitter())
	}
	return limit, nil
}
