// Package compare is the screen that writes one document's summaries for
// several lengths, side by side.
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
}

// Screen shows the job for the chosen document, model and lengths, and starts
// another whenever one of those changes.
type Screen struct {
	ctx    context.Context
	desk   *desk.Desk
	engine Summarizer

	// model is what is asked for. It follows opened until the reader picks one.
	model, opened string
	picked        bool
	requests      []control.Request
	strict        bool

	job *job

	focus int
	// zoomed gives the focused column the whole width, and reading gives the source the keys.
	zoomed, reading bool
	shownColumns    widget.List
	sourceScroll    widget.Scroll

	picker *picker
	asking *question
}

// New returns the screen. Its jobs end with ctx.
func New(ctx context.Context, d *desk.Desk, engine Summarizer) *Screen {
	return &Screen{ctx: ctx, desk: d, engine: engine, requests: defaultBins()}
}

// Update takes news of the job and text for an open field.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case news:
		if msg.job == s.job {
			return s.job.receive(msg.state)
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
	wanted := order{model: s.model, document: document, requests: s.requests, strict: s.strict}
	if s.job != nil && s.job.same(wanted) {
		return nil
	}
	s.discard()
	s.sourceScroll.Reset()
	var cmd tea.Cmd
	s.job, cmd = start(s.ctx, s.engine, wanted)
	return cmd
}

func (s *Screen) discard() {
	if s.job != nil {
		s.job.stop()
		s.job = nil
	}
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
