package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/engine/internal/drafts"
	"reins/engine/internal/train"
	"reins/sessions"
)

// documentsDraftedAtOnce bounds the texts in memory.
const documentsDraftedAtOnce = 20_000

// drafted is a rewriter's examples with their drafts, and a note of what the filters keep.
// Between processes it travels without the texts, which each reads for itself.
type drafted struct {
	Train, Valid []train.Example
	Note         string
}

// draftExamples gives a rewriter's examples their drafts, and marks those of D2.
func (e *Engine) draftExamples(ctx context.Context, trainer *train.Trainer, report reporter) error {
	var warnings []string
	made, err := train.Decide(trainer.Record.Group, func() (drafted, error) {
		// The drafter's memory is not needed again.
		defer e.unloadWhenFree()
		valid := trainer.Valid[:min(len(trainer.Valid), trainer.Settings.Validation.Documents)]
		d := drafted{Train: trainer.Train, Valid: valid}
		err := e.buildD2(ctx, &d, trainer.Settings, report.keeping(&warnings))
		return d, err
	})
	if err != nil {
		return err
	}
	trainer.Train, trainer.Valid = withDrafts(trainer.Train, made.Train), withDrafts(trainer.Valid, made.Valid)
	for _, warning := range warnings {
		if err := trainer.Record.Append(trainer.State.Note(warning)); err != nil {
			return err
		}
	}
	if trainer.Resumed || trainer.Settings.Parent.Name != "" {
		return nil
	}
	return trainer.Record.Append(sessions.Event{Kind: sessions.KindNote, Phase: sessions.PhaseML, Message: made.Note})
}

func withDrafts(examples, made []train.Example) []train.Example {
	for i, example := range made {
		examples[i].Draft, examples[i].Filtered = example.Draft, example.Filtered
	}
	return examples[:len(made)]
}

func (e *Engine) unloadWhenFree() {
	e.busy.Lock()
	defer e.busy.Unlock()
	e.unload()
}

func (e *Engine) buildD2(ctx context.Context, d *drafted, settings sessions.Settings, report reporter) error {
	// The seed is not the run's, so that runs share their cached drafts.
	const seed = 0
	s := settings.Stylizer
	var chosen []*train.Example
	for _, i := range drafts.Subsample(len(d.Train), s.Documents, seed) {
		chosen = append(chosen, &d.Train[i])
	}
	all := slices.Clone(chosen)
	for i := range d.Valid {
		all = append(all, &d.Valid[i])
	}
	pairs, err := e.pairsOf(ctx, s.Drafts, all, 1, report)
	if err != nil {
		return err
	}
	for i, example := range all {
		example.Draft = pairs[i].Drafts[0]
	}
	pairs = pairs[:len(chosen)]
	kept, sampled := drafts.Unfiltered(pairs), drafts.Subsample(len(pairs), s.Pairs, seed)
	byFilter1 := drafts.Filter1(pairs, s.Quantile)
	d.Note = fmt.Sprintf("of %d drafts by %s, filter 1 keeps %d", len(pairs), s.Drafts, len(byFilter1))
	if s.Quantile > 0 {
		d.Note += fmt.Sprintf(" (%d at the paper's thresholds)", len(drafts.Filter1(pairs, 0)))
	}
	d.Note += fmt.Sprintf(" and filter 2 keeps %d", len(sampled))

	switch s.Filter {
	case filter1:
		kept = byFilter1
	case filter2:
		for i, place := range sampled {
			chosen[i] = chosen[place] // The places rise, so none is overwritten before it is read.
		}
		if pairs, err = e.pairsOf(ctx, s.Drafts, chosen[:len(sampled)], drafts.Filter2Beam, report); err != nil {
			return err
		}
		kept = drafts.Filter2(pairs, 0, seed)
	}
	if s.Tune == 0 {
		return nil
	}
	kept = slices.DeleteFunc(kept, func(pair drafts.Kept) bool { return pair.Draft == "" })
	if len(kept) == 0 {
		return fmt.Errorf("there is nothing to tune on: %s; use another filter, a stylizer.quantile above 0, or a drafter that writes 20 to 70 bytes", d.Note)
	}
	for _, pair := range kept {
		chosen[pair.Index].Filtered = pair.Draft
	}
	d.Note += fmt.Sprintf("; the last %.0f%% of likelihood training tunes on %d", 100*s.Tune, len(kept))
	return nil
}

func (e *Engine) pairsOf(ctx context.Context, drafter string, examples []*train.Example, beam int, report reporter) ([]drafts.Pair, error) {
	var pairs []drafts.Pair
	for some := range slices.Chunk(examples, documentsDraftedAtOnce) {
		documents, references := make([]corpus.Document, len(some)), make([]string, len(some))
		for i, unread := range some {
			example, err := unread.Read()
			if err != nil {
				return nil, err
			}
			documents[i], references[i] = corpus.Document{ID: example.ID, Text: example.Document}, example.Reference
		}
		written, err := e.draft(ctx, drafter, documents, beam, func(p control.Progress) {
			if p.Total > 0 && !p.Bytes && len(some) < len(examples) {
				p.Done, p.Total = p.Done+int64(len(pairs)+len(some))-p.Total, int64(len(examples))
			}
			report.say(p)
		})
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for i := range written {
			pairs = append(pairs, drafts.Pair{Drafts: written[i], Reference: references[i]})
		}
	}
	return pairs, nil
}
