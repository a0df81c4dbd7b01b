package form

import (
	"errors"
	"path/filepath"

	tea "charm.land/bubbletea/v2"

	"reins/sessions"
)

// submit lays the edited fields over fresh defaults, and creates the run.
func (f *Form) submit() tea.Cmd {
	wanted, name, constraints := f.wanted(), f.name.Value(), f.constraintEdit()
	edits, ok := f.edits()
	switch {
	case !ok:
		return nil
	case wanted.model == "":
		f.sheet.Refuse(f.other, "name the model to train")
		return nil
	case wanted.controls == "":
		f.sheet.Refuse(f.controls, "tick at least one control")
		return nil
	}
	f.creating, f.sheet.Problem = true, ""
	return func() tea.Msg {
		found, err := wanted.defaults(f.engine)
		if err != nil {
			return created{err: err}
		}
		settings := found.Settings
		settings.Name = name
		settings.Constraints, err = constraints.Apply(settings.Constraints, found.known)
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

// edits returns what the fields change in the settings, or else goes to the first that is wrong.
func (f *Form) edits() (edits []func(*sessions.Settings) error, ok bool) {
	for _, field := range f.corpora {
		if path := field.Value(); path != "" {
			edits = append(edits, func(s *sessions.Settings) error {
				absolute, err := filepath.Abs(path)
				s.Corpus.Paths = append(s.Corpus.Paths, absolute)
				return err
			})
		}
	}
	for _, field := range f.shownTuning() {
		if !field.Edited {
			continue
		}
		value := field.Value()
		if err := field.write(&sessions.Settings{}, value); err != nil {
			f.sheet.Refuse(field.Field, err.Error())
			return nil, false
		}
		edits = append(edits, func(s *sessions.Settings) error { return field.write(s, value) })
	}
	return edits, true
}
