// Package compare is the screen that writes one document's summaries for
// several requests, side by side.
package compare

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"reins/engine/control"
	"reins/tui/internal/desk"
	"reins/tui/internal/widget"
)

// Summarizer is what the screen needs from the engine.
type Summarizer interface {
	Describe(model string) (control.Model, error)
	Summarize(context.Context, control.Job) ([][]control.Output, error)
	Entities(ctx context.Context, document string, progress func(control.Progress)) ([]string, error)
}

// Screen shows the job for the chosen document, model and requests, and starts
// another whenever one of those changes.
type Screen struct {
	ctx    context.Context
	desk   *desk.Desk
	engine Summarizer
	tagger *tagger

	// model is what is asked for. It follows opened until the reader picks one.
	model, opened string
	picked        bool
	strict        bool
	// chosen are the reader's columns, or nil for the model's defaults.
	chosen []control.Request
	// document is the text that any names in chosen were asked of.
	document string

	job *job

	focus int
	// zoomed gives the focused column the whole width, and reading gives the source the keys.
	zoomed, reading bool
	shownColumns    widget.List
	sourceScroll    widget.Scroll
	// revealed is the column whose marks the source last scrolled to.
	revealed revealed

	picker *picker
	asking *question
	editor *editor
}

// New returns the screen. Its jobs end with ctx.
func New(ctx context.Context, d *desk.Desk, engine Summarizer) *Screen {
	return &Screen{ctx: ctx, desk: d, engine: engine, tagger: &tagger{engine: engine}}
}

// Update takes news of the job and text for an open field.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case news:
		if msg.job == s.job {
			return s.job.receive(msg.state)
		}
	case searchNews:
		if s.editor != nil && msg.search == s.editor.search {
			return s.editor.receive(msg.found)
		}
	case desk.Opened:
		s.opened, s.picked, s.picker = msg.Run, false, nil
		s.model = s.defaultModel()
		if s.job != nil && s.job.model == s.model {
			s.discard() // the run may have a newer checkpoint
		}
	case desk.Shown:
		if s.desk.Tab == desk.Compare && !s.picked {
			s.model = ""
		}
	case tea.KeyPressMsg, tea.PasteMsg:
		if s.picker != nil {
			s.picker.edit(msg)
		} else if s.asking != nil && s.asking.Edit(msg) {
			s.asking.Problem = ""
		} else if s.editor.typing() && s.editor.typed.Edit(msg) {
			s.editor.problem = ""
		}
	}
	return s.sync()
}

// defaultModel is the run last opened, else the newest with a checkpoint, else the first pretrained model.
func (s *Screen) defaultModel() string {
	if run, ok := s.desk.Run(s.opened); ok && usable(run) {
		return run.Name
	}
	if i := slices.IndexFunc(s.desk.Runs, usable); i >= 0 {
		return s.desk.Runs[i].Name
	}
	return desk.Pretrained[0].Name
}

func usable(run desk.Run) bool { return run.Err == nil && len(run.Checkpoints) > 0 }

// sync starts a job if the screen shows and has none for what is now asked.
func (s *Screen) sync() tea.Cmd {
	document, ok := s.desk.Document()
	if s.desk.Tab != desk.Compare || !s.desk.Scanned {
		return nil
	}
	if !ok {
		s.discard()
		return nil
	}
	if s.model == "" {
		s.model = s.defaultModel()
	}
	if document.Text != s.document {
		s.document, s.chosen = document.Text, withoutNames(s.chosen)
	}
	wanted := order{model: s.model, document: document, requests: s.chosen, strict: s.strict}
	earlier := s.job
	if earlier != nil && earlier.same(wanted) {
		return nil
	}
	s.discard()
	s.sourceScroll.Reset()
	var cmd tea.Cmd
	s.job, cmd = start(s.ctx, s.engine, s.tagger, wanted)
	if earlier != nil && earlier.model == wanted.model {
		s.job.described = earlier.described // so that the keys on offer do not flicker
	}
	return cmd
}

func (s *Screen) discard() {
	s.closeEditor()
	if s.job != nil {
		s.job.stop()
		s.job = nil
	}
}

// requests are those of the columns that show, or are about to.
func (s *Screen) requests() []control.Request {
	var requests []control.Request
	for _, c := range s.columns() {
		requests = append(requests, c.Request)
	}
	switch {
	case requests != nil:
		return requests
	case s.chosen != nil:
		return slices.Clone(s.chosen)
	}
	return []control.Request{{}}
}

// choose sets the columns and the focus, unless the model cannot write them.
func (s *Screen) choose(requests []control.Request, focus int) error {
	if len(requests) > mostColumns {
		return errTooMany
	}
	if err := s.refusal(requests...); err != nil {
		return err
	}
	s.chosen, s.focus, s.zoomed = requests, focus, false
	return nil
}

// refusal is nil while the model is not known yet. The job checks again.
func (s *Screen) refusal(requests ...control.Request) error {
	if s.job == nil || s.job.described.Name == "" {
		return nil
	}
	return refusal(s.job.described, s.strict, requests)
}

func (s *Screen) columns() []column {
	if s.job == nil {
		return nil
	}
	return s.job.columns
}

// focused is kept within the columns, which may be fewer than when it was chosen.
func (s *Screen) focused() int { return widget.Clamp(s.focus, len(s.columns())) }

// scroll moves the source if it has the keys, and otherwise every column together.
func (s *Screen) scroll(move func(*widget.Scroll)) {
	if s.reading {
		move(&s.sourceScroll)
		return
	}
	for i := range s.columns() {
		move(&s.job.columns[i].scroll)
	}
}
