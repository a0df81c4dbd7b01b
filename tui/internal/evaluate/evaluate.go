// Package evaluate is the screen that scores a model on a corpus, shows
// the evaluations that were kept, and leads to contests and blind studies.
package evaluate

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"

	"reins/engine/report"
	"reins/tui/internal/contests"
	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
	"reins/tui/internal/export"
	"reins/tui/internal/keys"
	"reins/tui/internal/rate"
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
	studying
	contesting
)

// Screen shows one of the kept evaluations' list, the form for a new one, its progress, a report, the studies or the contests.
type Screen struct {
	ctx    context.Context
	desk   *desk.Desk
	engine Evaluator

	wanted mode
	shelf  shelf
	form   *form
	job    *job
	reader *reader

	exporter export.Prompt

	studies  *rate.Screen
	contests *contests.Screen
	// before is the mode that leaving either goes back to.
	before mode
}

// New returns the screen. Its evaluations end with ctx.
func New(ctx context.Context, d *desk.Desk, engine Evaluator) *Screen {
	return &Screen{ctx: ctx, desk: d, engine: engine, shelf: shelf{store: d.Store}, form: newForm(d), reader: &reader{}, studies: rate.New(d), contests: contests.New(d)}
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
	elsewhere := []keys.Binding{
		{Keys: "c", Brief: "contests", Help: "Show the contests, with quality plotted against compliance", Do: keys.Start(s.toContests)},
		{Keys: "b", Brief: "blind rating", Help: "Make, rate or merge blind studies", Do: keys.Start(s.toStudies)},
	}
	// A contest may have kept evaluations meanwhile.
	comeBack := keys.Start(func() tea.Cmd { s.wanted = s.before; return s.shelf.list })
	form := s.form.sheet.Keys("Evaluate", now == settingUp, keys.Start(s.start), back, "Go back to the kept evaluations")
	form[0].Bindings = append(form[0].Bindings, elsewhere...)
	exportKey := s.exportKey()
	return s.exporter.Keys("Evaluate", slices.Concat(
		s.shelf.keys(now == listing, keys.Start(func() tea.Cmd { return s.shelf.open(s.desk.CorpusPath) }), toForm, exportKey, elsewhere),
		form,
		[]keys.Table{
			{Title: "Evaluate: running", Active: now == running, Bindings: []keys.Binding{
				{Keys: "esc", Brief: "cancel", Help: "Cancel the evaluation", Do: keys.Start(s.cancel)},
			}},
			s.reader.keys(now == reading, toList, toForm, exportKey, elsewhere),
		},
		s.contests.Keys(now == contesting, comeBack, &s.exporter),
		s.studies.Keys(now == studying, comeBack))...)
}

// exportKey takes the evaluation that is open, or else the one that is chosen.
func (s *Screen) exportKey() keys.Binding {
	none := s.wanted != reading && (len(s.shelf.kept) == 0 || s.shelf.kept[s.shelf.chosen].Err != nil)
	return s.exporter.Key("Export the evaluation", none, func() export.Subject {
		if s.wanted == reading {
			found := s.reader.systems[0]
			return export.Evaluation(filepath.Base(cmp.Or(found.Kept, "evaluation")), func() (report.Report, error) { return found, nil })
		}
		store, name := s.desk.Store, s.shelf.kept[s.shelf.chosen].Name
		return export.Evaluation(name, func() (report.Report, error) { return report.Load(store, name) })
	})
}

// toStudies takes along the evaluation that is open, or else the one that is chosen.
func (s *Screen) toStudies() tea.Cmd {
	var name string
	if s.wanted == reading && s.reader.systems[0].Kept != "" {
		name = filepath.Base(s.reader.systems[0].Kept)
	} else if s.wanted != reading && len(s.shelf.kept) > 0 {
		name = s.shelf.kept[s.shelf.chosen].Name
	}
	s.wanted, s.before = studying, s.wanted
	return s.studies.Enter(name)
}

func (s *Screen) toContests() tea.Cmd {
	s.wanted, s.before = contesting, s.wanted
	return s.contests.Enter()
}

// Update takes the results of work under way, and text for the form.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	if cmd, taken := s.exporter.Update(msg); taken {
		return cmd
	}
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case desk.Shown:
		s.shelf.doomed = ""
		if s.desk.Tab == desk.Evaluate {
			cmd = tea.Batch(s.shelf.list, s.followContests())
		}
	case desk.Rescanned:
		cmd = s.followContests()
	case desk.Opened:
		if msg.In == desk.Evaluate {
			cmd = s.setUpFor(msg.Run)
		}
	case listed:
		s.shelf.take(msg)
	case removed:
		cmd = tea.Batch(s.shelf.list, desk.Send(desk.Notice(msg)))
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
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseWheelMsg:
		cmd = s.input(msg)
	default:
		cmd = tea.Batch(s.studies.Update(msg), s.contests.Update(msg))
	}
	s.form.refresh()
	return cmd
}

func (s *Screen) input(msg tea.Msg) tea.Cmd {
	switch s.mode() {
	case settingUp:
		s.form.sheet.Edit(msg)
	case studying:
		return s.studies.Update(msg)
	case contesting:
		return s.contests.Update(msg)
	}
	return nil
}

// followContests reads them again while they show, as often as the desk reads the runs.
func (s *Screen) followContests() tea.Cmd {
	if s.desk.Tab != desk.Evaluate || s.wanted != contesting {
		return nil
	}
	return s.contests.Follow()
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
	evaluation, wrong, problem := s.form.evaluation()
	if s.form.sheet.Refuse(wrong, problem); wrong == nil {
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
	asked := s.job.asked
	s.job = nil
	notice := desk.Notice{Text: "The evaluation is done. Press 5 to read it."}
	if outcome.err != nil {
		s.wanted, s.form.sheet.Problem = settingUp, outcome.err.Error()
		notice = desk.Notice{Text: "The evaluation failed. Press 5 to see why.", Failed: true}
	} else {
		s.wanted, s.reader, s.shelf.chosen = reading, newReader(outcome.report, asked), 0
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
		s.wanted, s.reader = reading, newReader(msg.report, reconstruct(msg.report, msg.corpus))
	}
	return nil
}

// View draws the mode that is open.
func (s *Screen) View(a draw.Area) []string { return s.exporter.Over(a, s.view) }

func (s *Screen) view(a draw.Area) []string {
	switch s.mode() {
	case settingUp:
		return s.form.view(a)
	case running:
		return s.job.view(a)
	case reading:
		return s.reader.view(a)
	case studying:
		return s.studies.View(a)
	case contesting:
		return s.contests.View(a)
	default:
		return s.shelf.view(a)
	}
}
