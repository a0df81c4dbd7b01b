package compare

import (
	"cmp"
	"context"
	"slices"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/tui/internal/desk"
)

// writer does a job's work, away from the interface.
type writer struct {
	order
	engine  Summarizer
	tagger  *tagger
	written memory
	box     *mailbox[state]
	drafts  [2]string
}

// write finishes with one model before it starts on the other, since the engine keeps one loaded.
// If one of two fails, its columns say so and the job goes on.
func (w writer) write(ctx context.Context) error {
	models, failures := make([]control.Model, len(w.models)), make([]error, len(w.models))
	for side, name := range w.models {
		if models[side], failures[side] = w.engine.Describe(name); failures[side] != nil {
			models[side] = control.Model{}
		}
		if models[side].Warning != "" {
			w.warn(models[side].Warning)
		}
	}
	shareBins(models)
	w.box.change(func(s *state) { s.described = models })
	if len(known(models)) == 0 {
		return failures[0]
	}
	requests := w.plan(ctx, known(models))
	for side, model := range models {
		if model.Rewrites {
			w.drafts[side], failures[side] = w.draft(ctx, model)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	var answers []answer
	for _, request := range requests {
		for side, model := range models {
			answers = append(answers, w.begin(answer{Output: control.Output{Request: request}, side: side, failed: failures[side]}, model))
		}
	}
	w.box.change(func(s *state) { s.drafts, s.answers, s.progress = w.drafts, answers, control.Progress{} })

	for side, model := range models {
		failures[side] = cmp.Or(failures[side], w.writeSide(ctx, side, model, answers))
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if !slices.Contains(failures, nil) {
		return failures[0]
	}
	return nil
}

func (w writer) draft(ctx context.Context, model control.Model) (string, error) {
	if w.typed != "" {
		return w.typed, nil
	}
	drafts, err := w.engine.Drafts(ctx, model, w.drafter, []corpus.Document{w.document}, w.report)
	if err != nil {
		return "", err
	}
	return drafts[0], nil
}

// begin settles an answer that needs no writing: one that is refused, or was written before.
func (w writer) begin(d answer, model control.Model) answer {
	if d.failed != nil {
		return d
	}
	d.refused = model.Accepts(d.Request, control.Decoding{Strict: w.strict})
	if output, ok := w.written.recall(w.occasion(model, w.drafts[d.side]), d.Request); ok {
		d.Output, d.done = output, true
	}
	return d
}

func (w writer) writeSide(ctx context.Context, side int, model control.Model, answers []answer) error {
	var places []int
	var requests []control.Request
	for i, d := range answers {
		if d.side == side && d.pending() {
			places, requests = append(places, i), append(requests, d.Request)
		}
	}
	if len(requests) == 0 {
		return nil
	}
	w.box.change(func(s *state) { s.writing, s.progress = side, control.Progress{} })
	take := func(i int, output control.Output, done bool) {
		output.Request = requests[i]
		w.revise(places[i], func(d *answer) { d.Output, d.done = output, done })
	}
	// The described name holds the step, so the heading stays true if a live run keeps another.
	outputs, err := w.engine.Summarize(ctx, control.Job{
		Model:    model.Name,
		Items:    []control.Item{{Document: w.document.Text, Draft: w.drafts[side], Requests: requests}},
		Bins:     model.Bins,
		Drafts:   w.drafter,
		Decoding: control.Decoding{Strict: w.strict},
		Progress: w.report,
		Partial:  func(p control.Partial) { take(p.Request, p.Output, p.Done) },
	})
	for i, place := range places {
		if err == nil {
			take(i, outputs[0][i], true)
		} else {
			w.revise(place, func(d *answer) { d.failed = err })
		}
	}
	return err
}

// plan returns the requests that were ordered, if some model takes each, and otherwise the defaults.
func (w writer) plan(ctx context.Context, models []control.Model) []control.Request {
	offered := obeyedByAny(models, w.strict)
	err := refusal(models, w.strict, w.requests)
	switch {
	case err == nil && w.requests != nil:
		return w.requests
	case err != nil && len(offered) > 0:
		w.warn("These are the default columns: " + err.Error())
	}
	if len(models) == 1 && models[0].Name == desk.Builtin.Name {
		// Its abstractive summaries are too poor to be the first that anyone sees.
		return defaultColumns([]string{control.Length})
	}
	if i := slices.IndexFunc(models, func(m control.Model) bool { return m.Rewrites && len(m.Bins) > 0 }); i >= 0 {
		return defaultCounts(models[i].Bins)
	}
	if common := obeyedByAll(models, w.strict); len(common) > 0 {
		return w.defaults(ctx, common)
	}
	// A plain summary is all that both can write, so it comes first.
	return slices.CompactFunc(append([]control.Request{{}}, w.defaults(ctx, offered)...), control.Request.Equal)
}

func (w writer) defaults(ctx context.Context, controls []string) []control.Request {
	if !slices.Equal(controls, []string{control.Entity}) {
		return defaultColumns(controls)
	}
	names, err := w.tagger.names(ctx, w.document.Text, w.report)
	switch {
	case err != nil:
		w.warn("Could not find the names, so press e to type some: " + err.Error())
	case control.LowerCased(w.document.Text):
		w.warn(lowerCasedWarning + " Press e to type some.")
	case len(names) == 0:
		w.warn("The tagger found no names. Press e to type some.")
	}
	return defaultNameColumns(names)
}

func (w writer) report(p control.Progress) {
	if p.Warning != "" {
		w.warn(p.Warning)
		return
	}
	w.box.change(func(s *state) { s.progress = p })
}

func (w writer) warn(text string) {
	w.box.change(func(s *state) { s.warnings = append(slices.Clip(s.warnings), text) })
}

func (w writer) revise(i int, change func(*answer)) {
	w.box.change(func(s *state) {
		s.answers = slices.Clone(s.answers)
		change(&s.answers[i])
	})
}
