package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/engine/internal/drafts"
	"reins/engine/internal/english"
)

// draftsAtOnce are written by a model before they are kept.
const draftsAtOnce = 256

// draftingKey holds, in a context, the models that are drafting.
type draftingKey struct{}

// Drafts returns the draft that a model would rewrite for each document: the
// document's own, that of the named drafter, or else that of the model's drafter.
func (e *Engine) Drafts(ctx context.Context, model control.Model, named string, documents []corpus.Document, progress func(control.Progress)) ([]string, error) {
	all := make([]string, len(documents))
	var places []int
	var lacking []corpus.Document
	for i, document := range documents {
		if all[i] = strings.TrimSpace(document.Draft); all[i] == "" {
			places, lacking = append(places, i), append(lacking, document)
		}
	}
	if len(lacking) == 0 {
		return all, nil
	}
	// A run's settings may be anyone's, so they start no program, and their file's ids may be another corpus's.
	if own, err := drafts.Parse(model.Drafts); named == "" && err == nil && (own.Kind == drafts.Command || own.Kind == drafts.File) {
		return nil, invalid("%s takes its drafts from %q, and a command or a file is used only when you name it: give --drafts", model.Name, model.Drafts)
	}
	made, err := e.draft(ctx, cmp.Or(named, model.Drafts), lacking, 1, progress)
	for i, hypotheses := range made {
		all[places[i]] = hypotheses[0]
	}
	return all, err
}

// withDrafts returns a job's items, each with a draft. It must not be called with e.busy held.
func (e *Engine) withDrafts(ctx context.Context, job control.Job, model control.Model) ([]control.Item, error) {
	documents := make([]corpus.Document, len(job.Items))
	for i, item := range job.Items {
		documents[i] = corpus.Document{Text: item.Document, Draft: item.Draft}
	}
	all, err := e.Drafts(ctx, model, job.Drafts, documents, job.Progress)
	items := slices.Clone(job.Items)
	for i, draft := range all {
		items[i].Draft = draft
	}
	return items, err
}

// draft returns each document's drafts, best first: one, or a model's hypotheses
// for a beam above 1. It runs any command that it is given, and must not be called with e.busy held.
func (e *Engine) draft(ctx context.Context, drafter string, documents []corpus.Document, beam int, progress reporter) ([][]string, error) {
	parsed, err := drafts.Parse(drafter)
	if err != nil {
		return nil, invalid("%v", err)
	}
	switch parsed.Kind {
	case drafts.Lead:
		leads := make([][]string, len(documents))
		for i, document := range documents {
			leads[i] = []string{english.FirstWords(document.Text, parsed.Words)}
		}
		return leads, nil
	case drafts.File:
		return drafts.FromFile(parsed.Name, documents)
	case drafts.Command:
		return e.draftByCommand(ctx, parsed, documents, progress)
	}
	return e.draftByModel(ctx, parsed.Name, documents, max(beam, 1), progress)
}

func (e *Engine) draftByCommand(ctx context.Context, command drafts.Drafter, documents []corpus.Document, progress reporter) ([][]string, error) {
	timeout, err := drafts.Timeout()
	if err != nil {
		return nil, invalid("%v", err)
	}
	return e.draftCached(command.Identity(), documents, 1, progress, func(one []corpus.Document) ([][]string, error) {
		draft, err := command.Run(ctx, one[0], timeout)
		return [][]string{{draft}}, err
	})
}

func (e *Engine) draftByModel(ctx context.Context, name string, documents []corpus.Document, beam int, progress reporter) ([][]string, error) {
	model, err := e.Describe(name)
	if err != nil {
		return nil, fmt.Errorf("cannot draft with %s: %w", name, err)
	}
	if model.Warning != "" {
		progress.say(control.Progress{Activity: "drafting", Warning: "the drafter's " + model.Warning})
	}
	waiting, _ := ctx.Value(draftingKey{}).([]string)
	if slices.Contains(waiting, model.Name) {
		return nil, fmt.Errorf("%s takes its drafts from itself; name another drafter with --drafts", model.Name)
	}
	ctx = context.WithValue(ctx, draftingKey{}, append(slices.Clip(waiting), model.Name))

	job := control.Job{Model: model.Name, Decoding: control.Decoding{Beam: beam, Hypotheses: beam > 1}}
	job.Progress = func(p control.Progress) {
		if p.Activity != "summarizing" {
			progress.say(p)
		}
	}
	return e.draftCached(e.drafterIdentity(model, beam), documents, draftsAtOnce, progress, func(chunk []corpus.Document) ([][]string, error) {
		// Documents of like length share a batch, and so pad little and end together.
		slices.SortStableFunc(chunk, func(a, b corpus.Document) int { return len(a.Text) - len(b.Text) })
		job.Items = make([]control.Item, len(chunk))
		for i, document := range chunk {
			job.Items[i].Document = document.Text
		}
		outputs, err := e.Summarize(ctx, job)
		made := make([][]string, len(outputs))
		for i, output := range outputs {
			made[i] = append([]string{output[0].Summary}, output[0].Others...)
		}
		return made, err
	})
}

// drafterIdentity changes with whatever changes a model's drafts.
func (e *Engine) drafterIdentity(model control.Model, beam int) string {
	identity := fmt.Sprintf("model %q beam %d in %s", model.Name, beam, e.precision())
	if found, err := e.resolve(model.Name); err == nil {
		identity += " " + found.identity()
	}
	if info, err := os.Stat(filepath.Join(model.Base, "model.safetensors")); err == nil {
		identity += fmt.Sprint(" ", info.ModTime().UnixNano())
	}
	return identity
}

// draftCached has write draft the documents that the cache lacks, a chunk at a time.
// write may reorder its chunk, and answers in that order.
func (e *Engine) draftCached(identity string, documents []corpus.Document, chunkSize int, progress reporter,
	write func([]corpus.Document) ([][]string, error),
) ([][]string, error) {
	cache, err := drafts.OpenCache(e.options.Home, identity)
	if err != nil {
		return nil, err
	}
	var lacking []corpus.Document
	listed := map[string]bool{}
	for _, document := range documents {
		if !listed[document.Text] && cache.Get(document.Text) == nil {
			lacking, listed[document.Text] = append(lacking, document), true
		}
	}
	done := len(documents) - len(lacking)
	for chunk := range slices.Chunk(lacking, chunkSize) {
		progress.say(control.Progress{Activity: "drafting", Done: int64(done), Total: int64(len(documents))})
		made, err := write(chunk)
		for i := 0; i < len(chunk) && err == nil; i++ {
			err = cache.Put(chunk[i].Text, made[i])
		}
		if err != nil && done > 0 {
			err = fmt.Errorf("%w; %d of %d drafts are kept in %s", err, done, len(documents), cache.Path)
		}
		if err != nil {
			return nil, err
		}
		done += len(chunk)
	}
	all := make([][]string, len(documents))
	for i, document := range documents {
		all[i] = cache.Get(document.Text)
	}
	return all, nil
}
