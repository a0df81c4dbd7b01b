package steer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"reins/sessions"
	"reins/tui/internal/desk"
	"reins/tui/internal/sheet"
)

// forkForm starts a new run from a checkpoint.
type forkForm struct {
	standing
	forker Forker

	checkpoint, name, minutes, steps, changes, ban *sheet.Field
}

func newForkForm(s standing, step int, runs []desk.Run, forker Forker) (form, error) {
	if len(s.Checkpoints) == 0 {
		return nil, fmt.Errorf("%s has no checkpoint to fork from yet: pausing it saves one", s.Name)
	}
	const budget = "With neither minutes nor steps, the fork does what its parent had left, or as much CMDP training again."
	f := &forkForm{
		standing: s, forker: forker,
		checkpoint: sheet.Choice("checkpoint"),
		name:       sheet.Text("name", freeName(s.Name, runs), "The new run's name."),
		minutes:    sheet.Text("minutes", "–", "So many more minutes of CMDP training. "+budget),
		steps:      sheet.Text("or steps", "–", "So many more CMDP updates. "+budget),
		changes:    sheet.Text("changes", "none", "Any KEY=VALUE, separated by spaces. The parent now has "+presentValues(s.settings)+"."),
		ban:        sheet.Text("ban", "nothing", "A phrase for the fork to avoid."),
	}
	step = cmp.Or(step, s.Latest().Step)
	distance := func(i int) int { return max(s.Checkpoints[i].Step-step, step-s.Checkpoints[i].Step) }
	for i, c := range s.Checkpoints {
		f.checkpoint.Options = append(f.checkpoint.Options, sheet.Option{Name: strconv.Itoa(c.Step), About: s.describe(c)})
		if distance(i) < distance(f.checkpoint.Chosen) {
			f.checkpoint.Chosen = i
		}
	}
	return f, nil
}

// freeName numbers a parent's name, short enough to stay a valid one.
func freeName(parent string, runs []desk.Run) string {
	for n := 2; ; n++ {
		name := fmt.Sprintf("%s-%d", parent[:min(len(parent), 55)], n)
		if !slices.ContainsFunc(runs, func(r desk.Run) bool { return r.Name == name }) {
			return name
		}
	}
}

func presentValues(settings sessions.Settings) string {
	var values []string
	for _, edit := range settings.Editable() {
		edit.Value = rounded(edit.Value)
		values = append(values, edit.String())
	}
	return strings.Join(values, " ")
}

func (s standing) describe(c sessions.Checkpoint) string {
	about := fmt.Sprintf("After %d likelihood and %d CMDP updates.", c.MLSteps, c.Step-c.MLSteps)
	if kept := s.Kept(); kept != nil && kept.Step == c.Step {
		about += " The run keeps this one."
	}
	return about
}

func (f *forkForm) title() string  { return "Fork " + f.Name }
func (f *forkForm) button() string { return "Fork and start" }

func (f *forkForm) about() string {
	return "The fork starts from the checkpoint's weights, λ and settings, and takes the pins. Its parent goes on unchanged."
}

func (f *forkForm) fields() []*sheet.Field {
	return []*sheet.Field{f.checkpoint, f.name, f.minutes, f.steps, f.changes, f.ban}
}

func (f *forkForm) child() string { return cmp.Or(f.name.Value(), f.name.Text.Placeholder) }

func (f *forkForm) command() []string {
	command := append([]string{"reins", "runs", "fork", f.Name + "@" + f.checkpoint.Value()}, strings.Fields(f.changes.Value())...)
	if phrase := f.ban.Value(); phrase != "" {
		command = append(command, sessions.Edit{Key: sessions.KeyBan, Value: phrase}.String())
	}
	for _, flag := range [][]string{{"--name", f.child()}, {"--minutes", f.minutes.Value()}, {"--cmdp-steps", f.steps.Value()}} {
		if flag[1] != "" {
			command = append(command, flag...)
		}
	}
	return append(command, "--detach")
}

func (f *forkForm) submit() (func() outcome, error) {
	fork := sessions.Fork{Parent: f.Name, Checkpoint: f.checkpoint.Value(), Name: f.child()}
	var err error
	if text := f.minutes.Value(); text != "" {
		if fork.Minutes, err = strconv.ParseFloat(text, 64); err != nil || !(fork.Minutes > 0) || math.IsInf(fork.Minutes, 0) {
			return nil, &fieldError{f.minutes, fmt.Errorf("minutes must be a number above 0, not %q", text)}
		}
	}
	if text := f.steps.Value(); text != "" {
		if fork.CMDPSteps, err = strconv.Atoi(text); err != nil || fork.CMDPSteps <= 0 {
			return nil, &fieldError{f.steps, fmt.Errorf("steps must be a whole number above 0, not %q", text)}
		}
	}
	for text := range strings.FieldsSeq(f.changes.Value()) {
		edit, err := sessions.ParseEdit(text)
		if err == nil {
			_, _, err = f.settings.Apply(edit)
		}
		if err != nil {
			return nil, &fieldError{f.changes, err}
		}
		fork.Edits = append(fork.Edits, edit)
	}
	if phrase := f.ban.Value(); phrase != "" {
		fork.Edits = append(fork.Edits, sessions.Edit{Key: sessions.KeyBan, Value: phrase})
	}
	return func() outcome {
		child, err := f.forker.Fork(fork)
		if errors.Is(err, sessions.ErrExists) || errors.Is(err, sessions.ErrInvalidName) {
			err = &fieldError{f.name, err}
		}
		return outcome{child: child, err: err}
	}, nil
}
