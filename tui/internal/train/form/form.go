// Package form sets up a run. Every field has a default, so that enter starts training.
package form

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"

	"reins/sessions"
	"reins/tui/internal/desk"
	"reins/tui/internal/widget"
)

// Creator is what the form needs from the engine.
type Creator interface {
	Defaults(model, recipe string, controls ...string) (sessions.Settings, error)
	CreateRun(sessions.Settings) (*sessions.Run, error)
}

// Form is the fields of a run that does not exist yet.
type Form struct {
	desk   *desk.Desk
	engine Creator

	name, corpus, model, other, recipe *field
	tuning                             []*field
	// focus is nil on the start button, where the number keys and q still work.
	focus *field

	// basis is what the defaults were last asked for.
	basis    basis
	defaults sessions.Settings
	creating bool
	problem  string
	list     widget.List
}

type basis struct{ model, recipe string }

type (
	defaultsFound struct {
		basis    basis
		settings sessions.Settings
		err      error
	}
	created struct {
		run *sessions.Run
		err error
	}
)

// New returns the form, which finds its defaults when it first shows.
func New(d *desk.Desk, engine Creator) *Form {
	return &Form{
		desk: d, engine: engine,
		name:   textField("name", "", "Names the run here and on the command line."),
		corpus: textField("corpus", "built-in sample", "A JSON Lines file or a folder of splits, with references. The sample shows how things work; a useful model needs more."),
		model:  modelField(),
		other:  textField("  which", "hub name or folder", "Such as google-t5/t5-base, or a folder with config.json and safetensors."),
		recipe: recipeField(),
		tuning: tuningFields(),
	}
}

func (f *Form) fields() []*field {
	fields := []*field{f.name, f.corpus, f.model}
	if f.model.value() == otherModel {
		fields = append(fields, f.other)
	}
	return append(append(fields, f.recipe), f.tuning...)
}

// Update takes the engine's answers, and text for the focused field.
func (f *Form) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case defaultsFound:
		if msg.basis == f.basis {
			f.adopt(msg.settings, msg.err)
		}
	case created:
		f.creating = false
		if msg.err != nil {
			f.problem = msg.err.Error()
			return nil
		}
		f.name.edited, f.focus = false, nil
		return tea.Batch(f.desk.Launch(msg.run), f.desk.Open(msg.run.Name, f.desk.Tab))
	case tea.KeyPressMsg, tea.PasteMsg:
		if f.focus != nil && f.focus.text != nil && f.focus.text.Edit(msg) {
			f.focus.edited, f.problem = true, ""
		}
		return nil
	}
	return f.refresh()
}

// refresh brings the fields that were left alone up to date.
func (f *Form) refresh() tea.Cmd {
	if !f.name.edited && f.focus != f.name {
		f.name.set(f.freeName())
	}
	if !f.corpus.edited && f.focus != f.corpus {
		f.corpus.set(f.desk.CorpusPath)
	}
	wanted := f.wanted()
	if f.desk.Tab != desk.Train || wanted == f.basis || wanted.model == "" || f.focus == f.other {
		return nil
	}
	f.basis = wanted
	return func() tea.Msg {
		settings, err := f.engine.Defaults(wanted.model, wanted.recipe)
		return defaultsFound{wanted, settings, err}
	}
}

func (f *Form) wanted() basis {
	if f.model.value() == otherModel {
		return basis{f.other.text.Path(), f.recipe.value()}
	}
	return basis{f.model.value(), f.recipe.value()}
}

func (f *Form) adopt(defaults sessions.Settings, err error) {
	if err != nil {
		f.problem = err.Error()
		return
	}
	f.defaults = defaults
	for _, field := range f.tuning {
		if !field.edited {
			field.set(field.read(defaults))
		}
	}
}

func (f *Form) freeName() string {
	for n := len(f.desk.Runs) + 1; ; n++ {
		name := fmt.Sprintf("run-%d", n)
		if _, taken := f.desk.Run(name); !taken {
			return name
		}
	}
}

// move steps the focus through the fields and the start button, in a ring.
func (f *Form) move(by int) tea.Cmd {
	ring := append(f.fields(), nil)
	f.focus = ring[widget.Cycle(slices.Index(ring, f.focus)+by, len(ring))]
	return f.refresh()
}

func (f *Form) change(by int) tea.Cmd {
	f.focus.chosen = widget.Cycle(f.focus.chosen+by, len(f.focus.options))
	f.focus.edited, f.problem = true, ""
	return f.refresh()
}

// submit lays the edited fields over fresh defaults, and creates the run.
func (f *Form) submit() tea.Cmd {
	wanted, name, corpus := f.wanted(), f.name.value(), f.corpus.text.Path()
	if wanted.model == "" {
		f.focus, f.problem = f.other, "name the model to train"
		return nil
	}
	var edits []func(*sessions.Settings) error
	for _, field := range f.tuning {
		if !field.edited {
			continue
		}
		value := field.value()
		if err := field.write(&sessions.Settings{}, value); err != nil {
			f.focus, f.problem = field, err.Error()
			return nil
		}
		edits = append(edits, func(s *sessions.Settings) error { return field.write(s, value) })
	}
	f.creating, f.problem = true, ""
	return func() tea.Msg {
		settings, err := f.engine.Defaults(wanted.model, wanted.recipe)
		if err != nil {
			return created{err: err}
		}
		settings.Name = name
		if corpus != "" {
			corpus, err = filepath.Abs(corpus)
			settings.Corpus.Paths = []string{corpus}
		}
		for _, edit := range edits {
			err = errors.Join(err, edit(&settings))
		}
		if err != nil {
			return created{err: err}
		}
		run, err := f.engine.CreateRun(settings)
		return created{run, err}
	}
}
