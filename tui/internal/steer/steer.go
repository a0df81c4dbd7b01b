// Package steer holds the forms that change a run: its thresholds, rule and
// rates; a ban on a phrase; and a fork from a checkpoint.
//
// A host makes one [Forms] with [New], and opens a form with Set, Ban or Fork.
// While Open reports true, the host draws View and gives the keyboard to Keys.
// Update needs every message, typing included. A form closes itself when its
// work is done; a fork then launches the child and opens it in Train.
// Command is the command line that does what the open form would.
package steer

import (
	"cmp"
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"reins/sessions"
	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
	"reins/tui/internal/keys"
	"reins/tui/internal/plain"
	"reins/tui/internal/sheet"
	"reins/tui/internal/shell"
)

// Forker makes a run that goes on from another's checkpoint.
type Forker interface {
	Fork(sessions.Fork) (*sessions.Run, error)
}

// form is one of the three.
type form interface {
	title() string
	button() string
	fields() []*sheet.Field
	// about says what submitting will do.
	about() string
	command() []string
	// submit returns the work to do off the drawing goroutine, or else a *fieldError.
	submit() (func() outcome, error)
}

// fieldError is a mistake in one field.
type fieldError struct {
	field *sheet.Field
	error
}

// outcome is what came of a form's work.
type outcome struct {
	notice string
	child  *sessions.Run
	err    error
}

// standing is a run as a form finds it.
type standing struct {
	desk.Run
	// settings are those in force, once any pending edits are made.
	settings sessions.Settings
	steering sessions.Steering
}

type (
	opened struct {
		opening *opening
		form    form
		standing
		err error
	}
	done struct {
		opening *opening
		outcome
	}
)

// opening is one use of a form. It has none until the run has been read.
type opening struct {
	form     form
	steering sessions.Steering
	sheet    sheet.Sheet
	working  bool
	err      error
}

// Forms shows one form at a time.
type Forms struct {
	desk   *desk.Desk
	forker Forker
	// open is nil while no form shows, and submitted the opening whose outcome is awaited.
	open, submitted *opening
}

// New returns the forms, all closed.
func New(d *desk.Desk, forker Forker) *Forms { return &Forms{desk: d, forker: forker} }

// Set opens the form for thresholds, the multiplier rule, the rates and the cap.
func (f *Forms) Set(run desk.Run) tea.Cmd { return f.show(run, newSetForm) }

// Ban opens the form that bans a phrase, offering one unless it is empty.
func (f *Forms) Ban(run desk.Run, phrase string) tea.Cmd {
	return f.show(run, func(s standing) (form, error) { return newBanForm(s, phrase) })
}

// Fork opens the form that forks the run, at the checkpoint nearest to a step, or for 0 the latest.
func (f *Forms) Fork(run desk.Run, step int) tea.Cmd {
	taken := slices.Clone(f.desk.Runs)
	return f.show(run, func(s standing) (form, error) { return newForkForm(s, step, taken, f.forker) })
}

// Open is true while a form shows.
func (f *Forms) Open() bool { return f.open != nil }

// Command returns the arguments, from "reins" on, that do what the open form would, or nil.
func (f *Forms) Command() []string {
	if f.open == nil || f.open.form == nil {
		return nil
	}
	return f.open.form.command()
}

func (f *Forms) show(run desk.Run, build func(standing) (form, error)) tea.Cmd {
	open := &opening{}
	f.open = open
	return func() tea.Msg {
		s := standing{Run: run}
		var settingsErr, steeringErr error
		s.settings, settingsErr = run.InForce()
		s.steering, steeringErr = run.Steering()
		for _, edit := range s.steering.Pending {
			// One that cannot be made changes nothing.
			s.settings, _, _ = s.settings.Apply(edit)
		}
		built, err := build(s)
		return opened{open, built, s, cmp.Or(settingsErr, steeringErr, err)}
	}
}

// Update takes typing, and what the forms have read or done.
func (f *Forms) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case opened:
		open := msg.opening
		if open.err = msg.err; open.err == nil {
			open.form, open.steering = msg.form, msg.steering
			open.sheet = sheet.Sheet{Fields: msg.form.fields, Button: msg.form.button(), Focus: msg.form.fields()[0], Changed: func() tea.Cmd { return nil }}
		}
	case done:
		if msg.opening == f.submitted {
			return f.finish(msg.opening, msg.outcome)
		}
	case tea.KeyPressMsg, tea.PasteMsg:
		if f.open != nil && !f.open.working {
			f.open.sheet.Edit(msg)
		}
	}
	return nil
}

func (f *Forms) submit(string) tea.Cmd {
	open := f.open
	work, err := open.form.submit()
	if err != nil {
		open.refuse(err)
		return nil
	}
	open.working, open.sheet.Problem, f.submitted = true, "", open
	return func() tea.Msg { return done{open, work()} }
}

func (o *opening) refuse(err error) {
	field := o.sheet.Focus
	if mistake, ok := errors.AsType[*fieldError](err); ok {
		field = mistake.field
	}
	o.sheet.Refuse(field, err.Error())
}

func (f *Forms) finish(open *opening, result outcome) tea.Cmd {
	open.working, f.submitted = false, nil
	if result.err != nil {
		open.refuse(result.err)
		return nil
	}
	f.open = nil
	if result.child != nil {
		return tea.Batch(f.desk.Launch(result.child), f.desk.Open(result.child.Name, desk.Train))
	}
	return desk.Send(desk.Changed{Notice: desk.Notice{Text: result.notice}})
}

// Keys returns the keys of the form, or of its text field while one has the focus.
func (f *Forms) Keys() keys.Table {
	open := cmp.Or(f.open, &opening{})
	tables := open.sheet.Keys("Train: steering", true, f.submit, nil, "")
	table := tables[slices.IndexFunc(tables, func(t keys.Table) bool { return t.Active })]
	table.Active = f.Open()
	for i := range table.Bindings {
		binding := &table.Bindings[i]
		switch binding.Keys {
		case "enter":
			binding.Brief, binding.Help = "apply", "Make the change, the ban or the fork"
		case "esc":
			// These forms are too small to need a way out of a field as well.
			*binding = keys.Binding{Keys: "esc", Brief: "back", Help: "Close the form", Do: keys.Call(func() { f.open = nil })}
		}
		binding.Off = binding.Off || open.working || open.form == nil && binding.Keys != "esc"
	}
	table.Bindings = slices.DeleteFunc(table.Bindings, func(b keys.Binding) bool { return b.Keys == "space" })
	return table
}

// View draws the open form.
func (f *Forms) View(a draw.Area) []string {
	switch open := f.open; {
	case open == nil:
		return a.Fill()
	case open.err != nil:
		return a.Pane(draw.Pane{}, a.Inside().Message(a.Bad, "✗ That cannot be done", open.err.Error())...)
	case open.form == nil:
		return a.Pane(draw.Pane{}, a.Inside().Message(a.Accent, "reading the run…")...)
	}
	return f.open.sheet.View(a, plain.Line(f.open.form.title()), f.open.remark, f.open.guide)
}

func (o *opening) remark(a draw.Area) []string {
	var lines []string
	if o.working {
		return []string{a.Accent.Render("working…")}
	}
	if o.sheet.Focus == nil {
		lines = draw.Paragraph(a.Muted, o.form.about(), a.Width)
	}
	if command := o.form.command(); command != nil {
		lines = append(lines, draw.Paragraph(a.Accent, "$ "+shell.Line(command), a.Width)...)
	}
	return lines
}
