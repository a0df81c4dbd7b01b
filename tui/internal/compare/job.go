package compare

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"reins/engine/control"
	"reins/engine/corpus"
)

// order is what a job is asked to write.
type order struct {
	model    string
	document corpus.Document
	// requests are nil for the model's default columns.
	requests []control.Request
	strict   bool
}

func (o order) same(other order) bool {
	return o.model == other.model && o.strict == other.strict && slices.EqualFunc(o.requests, other.requests, control.Request.Equal) &&
		o.document.ID == other.document.ID && o.document.Text == other.document.Text
}

// state is how far a job has come.
type state struct {
	described control.Model
	// warnings say why the columns are not the ones that might be expected.
	warnings []string
	progress control.Progress
	drafts   []draft
	ended    bool
	err      error
}

type draft struct {
	control.Output
	done bool
}

// job is an order being written, as the screen sees it.
type job struct {
	order
	state
	source    source
	columns   []column
	cancelled bool
	stop      context.CancelFunc
	mailbox   *mailbox[state]
}

type news struct {
	job   *job
	state state
}

func start(ctx context.Context, engine Summarizer, tagger *tagger, o order) (*job, tea.Cmd) {
	ctx, stop := context.WithCancel(ctx)
	j := &job{order: o, source: newSource(o.document), stop: stop, mailbox: newMailbox[state]()}
	work := func() tea.Msg {
		defer stop()
		err := writer{o, engine, tagger, j.mailbox}.write(ctx)
		j.mailbox.change(func(s *state) { s.ended, s.err = true, err })
		return nil
	}
	return j, tea.Batch(work, j.listen)
}

// writer does a job's work, away from the interface.
type writer struct {
	order
	engine Summarizer
	tagger *tagger
	box    *mailbox[state]
}

func (w writer) write(ctx context.Context) error {
	model, err := w.engine.Describe(w.model)
	if err != nil {
		return err
	}
	w.box.change(func(s *state) { s.described = model })
	requests := w.plan(ctx, model)
	if err := ctx.Err(); err != nil {
		return err
	}
	drafts := make([]draft, len(requests))
	for i, request := range requests {
		drafts[i].Request = request
	}
	w.box.change(func(s *state) { s.drafts, s.progress = drafts, control.Progress{} })

	// The described name holds the step, so the heading stays true if a live run keeps another.
	outputs, err := w.engine.Summarize(ctx, control.Job{
		Model:    model.Name,
		Items:    []control.Item{{Document: w.document.Text, Requests: requests}},
		Decoding: control.Decoding{Strict: w.strict},
		Progress: w.report,
		Partial:  func(p control.Partial) { w.take(p.Request, p.Output, p.Done) },
	})
	if err != nil {
		return err
	}
	for i, output := range outputs[0] {
		w.take(i, output, true)
	}
	return nil
}

// plan returns the requests that were ordered, if the model takes them, and otherwise its defaults.
func (w writer) plan(ctx context.Context, model control.Model) []control.Request {
	controls := obeyed(model, w.strict)
	err := refusal(model, w.strict, w.requests)
	switch {
	case err == nil && w.requests != nil:
		return w.requests
	case err != nil && len(controls) > 0:
		w.warn("These are the default columns: " + err.Error())
	}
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

func (w writer) report(p control.Progress) { w.box.change(func(s *state) { s.progress = p }) }

func (w writer) warn(text string) {
	w.box.change(func(s *state) { s.warnings = append(slices.Clip(s.warnings), text) })
}

func (w writer) take(i int, output control.Output, done bool) {
	w.box.change(func(s *state) {
		output.Request = s.drafts[i].Request
		s.drafts = slices.Clone(s.drafts)
		s.drafts[i] = draft{output, done}
	})
}

func (j *job) listen() tea.Msg { return news{j, j.mailbox.await()} }

func (j *job) receive(s state) tea.Cmd {
	if j.cancelled {
		return nil
	}
	j.state = s
	if len(j.columns) != len(s.drafts) {
		j.columns = make([]column, len(s.drafts))
	}
	for i, draft := range s.drafts {
		j.columns[i].update(draft, j.source)
	}
	if s.ended {
		return nil
	}
	return j.listen
}

func (j *job) running() bool { return j != nil && !j.ended }

// cancel ends the job and leaves what it has written on the screen.
func (j *job) cancel() {
	j.stop()
	j.cancelled, j.ended = true, true
}

// obeys reports whether the job's model takes a control.
func (j *job) obeys(name string) bool {
	return j != nil && slices.Contains(obeyed(j.described, j.strict), name)
}

// uncontrolled is true of a model that can only write one plain summary.
func (j *job) uncontrolled() bool { return len(obeyed(j.described, j.strict)) == 0 }
