// Package rate is the part of Evaluate where blind studies are made, rated and summed up.
package rate

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
	"reins/tui/internal/keys"
	"reins/tui/internal/widget"
)

type mode int

const (
	listing mode = iota
	making
	signingIn
	rating
	reading
)

// Screen shows one of the list of studies, the form for a new one, the rater's form, the questions, or the results.
type Screen struct {
	desk *desk.Desk
	// evaluation is the kept one that a new study would be made from, or "".
	evaluation string

	mode    mode
	shelf   shelf
	form    *form
	signIn  *signIn
	booth   *booth
	results *results
	// asking, if not nil, asks for a path over the list or the results.
	asking *pathPrompt
	// task is the work that is waited for, if any.
	task *task
}

// task is work off the drawing goroutine. Its outcome is dropped if the reader has moved on.
type task struct{ activity string }

type finished struct {
	task  *task
	apply func() tea.Cmd
}

// New returns the screen.
func New(d *desk.Desk) *Screen {
	return &Screen{desk: d, form: newForm(source{}), signIn: newSignIn(), booth: &booth{}, results: &results{}}
}

// Enter turns to the list of studies, with the kept evaluation that a new one would be made from.
func (s *Screen) Enter(evaluation string) tea.Cmd {
	s.evaluation, s.asking = evaluation, nil
	return s.list("")
}

// start does work, and then what that returns on Bubble Tea's own goroutine.
func (s *Screen) start(activity string, work func() (apply func() tea.Cmd)) tea.Cmd {
	begun := &task{activity}
	s.task = begun
	return func() tea.Msg { return finished{begun, work()} }
}

func fail(err error) func() tea.Cmd { return func() tea.Cmd { return desk.Send(desk.Failure(err)) } }

// Keys returns the keys of each mode, of which none is active unless the screen is shown.
func (s *Screen) Keys(shown bool, leave keys.Action) []keys.Table {
	in := func(m mode) bool { return shown && s.mode == m && s.asking == nil && s.task == nil }
	toList := keys.Start(func() tea.Cmd { return s.list(s.shelf.current().Name) })
	const backHelp = "Go back to the studies"
	return slices.Concat(
		[]keys.Table{s.shelfKeys(in(listing), leave)},
		s.form.sheet.Keys("Studies: new", in(making), keys.Start(s.make), toList, backHelp),
		s.signIn.sheet.Keys("Studies: rater", in(signingIn), keys.Start(s.sit), toList, backHelp),
		[]keys.Table{
			s.booth.keys(in(rating), keys.Start(s.leaveBooth)),
			s.results.keys(in(reading), keys.Call(s.askForRatings), toList),
			s.askingKeys(shown && s.asking != nil && s.task == nil),
			{Title: "Studies: waiting", Active: shown && s.task != nil, Bindings: []keys.Binding{
				{Keys: "esc", Brief: "stop waiting", Help: "Stop waiting", Do: keys.Call(func() { s.task = nil })},
			}},
		})
}

// Update takes the outcomes of work, and input that no key table had a use for.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case finished:
		if msg.task == s.task {
			s.task = nil
			return msg.apply()
		}
	case tea.KeyPressMsg, tea.PasteMsg:
		return s.input(msg)
	case tea.MouseWheelMsg:
		switch s.mode {
		case rating:
			s.booth.scroll().Move(widget.Wheel(msg))
		case reading:
			s.results.scroll.Move(widget.Wheel(msg))
		}
	}
	return nil
}

func (s *Screen) input(msg tea.Msg) tea.Cmd {
	switch key, pressed := msg.(tea.KeyPressMsg); {
	case s.task != nil:
	case s.asking != nil:
		if s.asking.Edit(msg) {
			s.asking.Problem = ""
		}
	case s.mode == making:
		s.form.sheet.Edit(msg)
	case s.mode == signingIn:
		s.signIn.sheet.Edit(msg)
	case s.mode == rating && pressed:
		return s.booth.answer(key.Text)
	}
	return nil
}

// View draws the mode that is open.
func (s *Screen) View(a draw.Area) []string {
	switch {
	case s.task != nil:
		return a.Message(a.Accent, s.task.activity+"…")
	case s.asking != nil:
		return s.asking.Over(a, s.modeView)
	}
	return s.modeView(a)
}

func (s *Screen) modeView(a draw.Area) []string {
	switch s.mode {
	case making:
		return s.form.view(a)
	case signingIn:
		return s.signIn.view(a, s.shelf.current())
	case rating:
		return s.booth.view(a)
	case reading:
		return s.results.view(a)
	}
	return s.shelf.view(a, s.evaluation != "")
}

// Command offers nothing to a rater.
func (s *Screen) Command() []string {
	switch s.mode {
	case listing:
		return []string{"reins", "study", "list"}
	case making:
		return s.form.command()
	case reading:
		return s.results.command()
	}
	return nil
}

// Copyable is the path of the file to send to raters, or the summary that is being rated.
func (s *Screen) Copyable() string {
	switch chosen := s.shelf.current(); {
	case s.mode == rating && !s.booth.atEnd():
		step := s.booth.step()
		return step.Item.Summaries[step.Summary].Text
	case s.mode == rating:
		return s.booth.sitting.File()
	case s.mode == listing && chosen.Study != nil:
		return chosen.File()
	}
	return ""
}
