package compare

import (
	"context"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"

	"reins/engine/control"
)

const lowerCasedWarning = "The text is lower-cased, so the tagger misses most names."

// tagger asks the engine for a document's names, and remembers the last answer.
type tagger struct {
	engine Summarizer
	last   atomic.Pointer[tagged]
}

type tagged struct {
	document string
	names    []string
}

func (t *tagger) names(ctx context.Context, document string, progress func(control.Progress)) ([]string, error) {
	if last := t.last.Load(); last != nil && last.document == document {
		return last.names, nil
	}
	names, err := t.engine.Entities(ctx, document, progress)
	if err != nil {
		return nil, err
	}
	t.last.Store(&tagged{document, names})
	return names, nil
}

// search is a call of the tagger, as the screen sees it.
type search struct {
	found
	stop    context.CancelFunc
	mailbox *mailbox[found]
}

// found is how far a search has come.
type found struct {
	progress control.Progress
	names    []string
	ended    bool
	err      error
}

type searchNews struct {
	search *search
	found  found
}

func (t *tagger) search(ctx context.Context, document string) (*search, tea.Cmd) {
	ctx, stop := context.WithCancel(ctx)
	s := &search{stop: stop, mailbox: newMailbox[found]()}
	work := func() tea.Msg {
		defer stop()
		names, err := t.names(ctx, document, func(p control.Progress) { s.mailbox.change(func(f *found) { f.progress = p }) })
		s.mailbox.change(func(f *found) { f.names, f.ended, f.err = names, true, err })
		return nil
	}
	return s, tea.Batch(work, s.listen)
}

func (s *search) listen() tea.Msg { return searchNews{s, s.mailbox.await()} }
