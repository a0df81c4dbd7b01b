// Package evaluate is the screen that scores a model on a corpus, and shows
// the evaluations that were kept.
package evaluate

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"reins/engine/report"
	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
	"reins/tui/internal/keys"
)

// Evaluator is what the screen needs from the engine.
type Evaluator interface {
	Evaluate(context.Context, report.Evaluation) (report.Report, error)
}

type mode int

const (
	listing mode = iota
	settingUp
	running
	reading
)

// Screen shows one of the kept evaluations' list, the form for a new one, its progress, or a report.
type Screen struct {
	ctx    context.Context
	desk   *desk.Desk
	engine Evaluator

	wanted mode
	shelf  shelf
	form   *form
	job    *job
	reader *reader
}

// New returns the screen. Its evaluations end with ctx.
func New(ctx context.Context, d *desk.Desk, engine Evaluator) *Screen {
	return &Screen{ctx: ctx, desk: d, engine: engine, shelf: shelf{store: d.Store}, form: newForm(d), reader: &reader{}}
}

// mode is the one wanted, except that the form stands in for an empty list.
func (s *Screen) mode() mode {
	if s.wanted == listing && s.shelf.empty() {
		return settingUp
	}
	return s.wanted
}

// Keys returns the keys of each mode.
func (s *Screen) Keys() []keys.Table {
	now := s.mode()
	toList, toForm := keys.Call(func() { s.wanted = listing }), keys.Call(func() { s.wanted = settingUp })
	back := toList
	if s.shelf.empty() {
		back = nil
	}
	return slices.Concat(
		[]keys.Table{s.shelf.keys(now == listing, toForm)},
		s.form.sheet.Keys("Evaluate", now == settingUp, keys.Start(s.start), back, "Go back to the kept evaluations"),
		[]keys.Table{
			{Title: "Evaluate: running", Active: now == running, Bindings: []keys.Binding{
				{Keys: "esc", Brief: "cancel", Help: "Cancel the evaluation", Do: keys.Start(s.cancel)},
			}},
			s.reader.keys(now == reading, toList, toForm),
		})
}

// Update takes the results of work under way, and text for the form.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case desk.Shown:
		if s.desk.Tab == desk.Evaluate {
			cmd = s.shelf.list
		}
	case desk.Opened:
		if msg.In == desk.Evaluate {
			cmd = s.setUpFor(msg.Run)
		}
	case listed:
		s.shelf.take(msg)
	case loaded:
		cmd = s.open(msg)
	case tick:
		if msg.job == s.job {
			cmd = s.job.look()
		}
	case ended:
		if msg.job == s.job {
			cmd = s.finish(msg)
		}
	case tea.KeyPressMsg, tea.PasteMsg:
		if s.mode() == settingUp {
			s.form.sheet.Edit(msg)
		}
	}
	s.form.refresh()
	return cmd
}

func (s *Screen) setUpFor(run string) tea.Cmd {
	if s.job != nil {
		return desk.Send(desk.Notice{Text: "An evaluation is under way: wait for it, or cancel it with esc."})
	}
	s.wanted = settingUp
	s.form.choose(run)
	return nil
}

func (s *Screen) start() (cmd tea.Cmd) {
	if evaluation, ok := s.form.evaluation(); ok {
		s.job, cmd = begin(s.ctx, s.engine, evaluation)
		s.wanted = running
	}
	return cmd
}

func (s *Screen) cancel() tea.Cmd {
	s.job.stop()
	s.job, s.wanted = nil, settingUp
	return desk.Send(desk.Notice{Text: "The evaluation was cancelled, and nothing was kept."})
}

func (s *Screen) finish(outcome ended) tea.Cmd {
	s.job = nil
	notice := desk.Notice{Text: "The evaluation is done. Press 5 to read it."}
	if outcome.err != nil {
		s.wanted, s.form.sheet.Problem = settingUp, outcome.err.Error()
		notice = desk.Notice{Text: "The evaluation failed. Press 5 to see why.", Failed: true}
	} else {
		s.wanted, s.reader, s.shelf.chosen = reading, newReader(outcome.report), 0
	}
	if s.desk.Tab == desk.Evaluate {
		return s.shelf.list
	}
	return desk.Send(notice)
}

// open shows a kept evaluation, unless the reader has moved on while it was read.
func (s *Screen) open(msg loaded) tea.Cmd {
	if msg.name != s.shelf.opening {
		return nil
	}
	s.shelf.opening = ""
	if msg.err != nil {
		return desk.Send(desk.Failure(msg.err))
	}
	if s.wanted == listing {
		s.wanted, s.reader = reading, newReader(msg.report)
	}
	return nil
}

// View draws the mode that is open.
func (s *Screen) View(a draw.Area) []string {
	switch s.mode() {
	case settingUp:
		return s.form.view(a)
	case running:
		return s.job.view(a)
	case reading:
		return s.reader.view(a)
	default:
		return s.shelf.view(a)
	}
}
