// Package inspect shows the samples of one step, worst first, with the words
// that each constraint blames and the terms of each advantage.
//
// A host makes one with [New] and opens it with Show. While Open reports true,
// the host draws View and gives the keyboard to Keys. Update needs every message.
// Step is where the reader has got to, and Copyable the summary in focus.
package inspect

import (
	"cmp"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"reins/sessions"
	"reins/tui/internal/keys"
	"reins/tui/internal/widget"
)

// Inspector reads one step of a run at a time.
type Inspector struct {
	run  *sessions.Run
	open bool
	step int
	// loaded is true once there is a record to draw. That of the step before stays until the next is read.
	loaded bool
	record

	validation bool
	chosen     int
	list       widget.List
	scroll     widget.Scroll
}

// record is what a run holds of one step.
type record struct {
	at               int
	trained, checked []sessions.Sample
	// steps are all those that have samples.
	steps    []int
	settings sessions.Settings
	// mlSteps is how many steps are known to be of likelihood training.
	mlSteps int
	err     error
}

type read struct {
	by *Inspector
	record
}

// New returns a closed inspector.
func New(run *sessions.Run) *Inspector { return &Inspector{run: run} }

// Show opens the inspector at a step.
func (in *Inspector) Show(step int) tea.Cmd {
	in.loaded = in.loaded && in.open
	in.open, in.step = true, step
	run := in.run
	return func() tea.Msg { return read{in, readRecord(run, step)} }
}

// Open is true from Show until the reader goes back.
func (in *Inspector) Open() bool { return in.open }

// Step is the one last asked for, by Show or by the keys.
func (in *Inspector) Step() int { return in.step }

// Copyable returns the summary in focus, or "".
func (in *Inspector) Copyable() string {
	if samples := in.shown(); in.open && in.loaded && len(samples) > 0 {
		return samples[in.chosen].Summary
	}
	return ""
}

func readRecord(run *sessions.Run, step int) record {
	samples, samplesErr := run.SamplesAt(step)
	steps, stepsErr := run.SampledSteps()
	settings, settingsErr := run.InForce()
	r := record{at: step, steps: steps, settings: settings, err: cmp.Or(samplesErr, stepsErr, settingsErr)}
	for _, sample := range samples {
		if sample.Validation {
			r.checked = append(r.checked, sample)
		} else {
			r.trained = append(r.trained, sample)
		}
	}
	missesFirst := func(s sessions.Sample) int {
		if s.Met || len(s.Lambdas) > 0 {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(r.checked, func(a, b sessions.Sample) int {
		return cmp.Or(missesFirst(a)-missesFirst(b), cmp.Compare(a.Penalised(), b.Penalised()))
	})
	if last, err := run.Checkpoint("last"); err == nil {
		r.mlSteps = last.MLSteps
	}
	if status, err := run.Status(); err == nil && status.Phase == sessions.PhaseML {
		r.mlSteps = status.Step
	}
	return r
}

// Update takes what Show has read, and the mouse's wheel.
func (in *Inspector) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case read:
		if msg.by == in && msg.at == in.step {
			in.record, in.loaded = msg.record, true
			in.turn(len(in.trained) == 0 || in.validation && in.hasBoth())
		}
	case tea.MouseWheelMsg:
		if in.open {
			in.move(widget.Wheel(msg))
		}
	}
	return nil
}

// Keys returns the inspector's keys, which are active while it is open.
func (in *Inspector) Keys() keys.Table {
	count := len(in.shown())
	nearest, found := in.nearest()
	return keys.Table{Title: "Train: a step's samples", Active: in.open, Bindings: []keys.Binding{
		{Keys: "up down k j", Label: "↑↓", Brief: "sample", Help: "Choose a sample", Off: count < 2, Do: keys.Step(in.move)},
		{Keys: "enter", Brief: fmt.Sprintf("step %d", nearest), Help: "Go to the nearest step that has samples", Off: count > 0 || !found,
			Do: keys.Start(func() tea.Cmd { return in.Show(nearest) })},
		{Keys: "left right h l", Label: "←→", Brief: "step", Help: "Go to the previous or next step that has samples", Do: func(key string) tea.Cmd {
			step, _ := in.neighbour(keys.Direction(key))
			// At either end the step is read again, which finds any that have come since.
			return in.Show(step)
		}},
		{Keys: "v", Help: "Switch between the update's samples and the validation's", Off: !in.hasBoth(),
			Do: keys.Call(func() { in.turn(!in.validation) })},
		{Keys: "pgup pgdown", Help: "Scroll a long sample", Off: count == 0, Do: keys.Step(in.scroll.Page)},
		{Keys: "esc", Brief: "back", Help: "Go back to the curves", Do: keys.Call(func() { in.open = false })},
	}}
}

func (in *Inspector) shown() []sessions.Sample {
	if in.validation {
		return in.checked
	}
	return in.trained
}

func (in *Inspector) hasBoth() bool { return len(in.trained) > 0 && len(in.checked) > 0 }

func (in *Inspector) turn(validation bool) {
	in.validation, in.chosen = validation, 0
	in.scroll.Reset()
}

func (in *Inspector) move(by int) {
	in.chosen = widget.Clamp(in.chosen+by, len(in.shown()))
	in.scroll.Reset()
}

// neighbour finds the step with samples before this one (-1) or after it (+1), or else returns this one.
func (in *Inspector) neighbour(by int) (step int, ok bool) {
	i, here := slices.BinarySearch(in.steps, in.step)
	if here || by < 0 {
		i += by
	}
	if i < 0 || i >= len(in.steps) {
		return in.step, false
	}
	return in.steps[i], true
}

func (in *Inspector) nearest() (step int, ok bool) {
	before, hasBefore := in.neighbour(-1)
	after, hasAfter := in.neighbour(1)
	if hasBefore && (!hasAfter || in.step-before <= after-in.step) {
		return before, true
	}
	return after, hasAfter
}

func (in *Inspector) whyNone() string {
	switch parent := in.settings.Parent; {
	case parent.Name != "" && in.at <= parent.Step:
		return fmt.Sprintf("This run was forked from %s at step %d, and the earlier samples are that run's.", parent.Name, parent.Step)
	case in.at <= in.mlSteps:
		return "Likelihood training learns from the references, and writes summaries only at its validations."
	case len(in.steps) == 0 || in.at > in.steps[len(in.steps)-1]:
		return "None has been stored for this step or any after it."
	}
	return "They were thinned out: a long run stores the samples of only some updates."
}

func (in *Inspector) whereSome() string {
	if step, ok := in.nearest(); ok {
		return fmt.Sprintf("The nearest step that has some is %d. Press enter to go there.", step)
	}
	return "They come with each validation, and with CMDP updates."
}
