package compare

import (
	"context"
	"slices"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"reins/engine/control"
	"reins/engine/corpus"
)

// framePause spaces out redraws, to leave the processor to the model.
const framePause = 50 * time.Millisecond

// order is what a job is asked to write.
type order struct {
	model    string
	document corpus.Document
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
	// uncontrolled is true when the model takes no length, and so writes one plain summary.
	uncontrolled bool
	progress     control.Progress
	drafts       []draft
	ended        bool
	err          error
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
	mailbox   *mailbox
}

type news struct {
	job   *job
	state state
}

func start(ctx context.Context, engine Summarizer, o order) (*job, tea.Cmd) {
	ctx, stop := context.WithCancel(ctx)
	j := &job{order: o, source: newSource(o.document), stop: stop, mailbox: newMailbox()}
	work := func() tea.Msg {
		defer stop()
		err := write(ctx, engine, o, j.mailbox)
		j.mailbox.change(func(s *state) { s.ended, s.err = true, err })
		return nil
	}
	return j, tea.Batch(work, j.listen)
}

// write does the job's work, away from the interface.
func write(ctx context.Context, engine Summarizer, o order, box *mailbox) error {
	model, err := engine.Describe(o.model)
	if err != nil {
		return err
	}
	decoding := control.Decoding{Strict: o.strict}
	item := control.Item{Document: o.document.Text, Requests: o.requests}
	uncontrolled := model.Accepts(control.Request{Length: 1}, decoding) != nil
	drafts := make([]draft, 1)
	if uncontrolled {
		item.Requests = nil
	} else {
		drafts = make([]draft, len(o.requests))
	}
	for i, request := range item.Requests {
		if err := model.Accepts(request, decoding); err != nil {
			return err
		}
		drafts[i].Request = request
	}
	box.change(func(s *state) { s.described, s.uncontrolled, s.drafts = model, uncontrolled, drafts })

	// The described name holds the step, so the heading stays true if a live run keeps another.
	outputs, err := engine.Summarize(ctx, control.Job{
		Model:    model.Name,
		Items:    []control.Item{item},
		Decoding: decoding,
		Progress: func(p control.Progress) { box.change(func(s *state) { s.progress = p }) },
		Partial: func(p control.Partial) {
			box.change(func(s *state) { s.drafts[p.Request].take(p.Output, p.Done) })
		},
	})
	if err != nil {
		return err
	}
	box.change(func(s *state) {
		for i, output := range outputs[0] {
			s.drafts[i].take(output, true)
		}
	})
	return nil
}

func (d *draft) take(output control.Output, done bool) {
	output.Request = d.Request
	d.Output, d.done = output, done
}

func (j *job) listen() tea.Msg {
	time.Sleep(framePause)
	return news{j, j.mailbox.await()}
}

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

// mailbox holds a job's latest state. The engine never waits for the screen:
// changes merge until the screen comes to look.
type mailbox struct {
	mutex   sync.Mutex
	state   state
	changed chan struct{}
}

func newMailbox() *mailbox { return &mailbox{changed: make(chan struct{}, 1)} }

func (m *mailbox) change(apply func(*state)) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	apply(&m.state)
	select {
	case m.changed <- struct{}{}:
	default:
	}
}

func (m *mailbox) await() state {
	<-m.changed
	m.mutex.Lock()
	defer m.mutex.Unlock()
	s := m.state
	s.drafts = slices.Clone(s.drafts)
	return s
}
