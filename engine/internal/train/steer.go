package train

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"reins/engine/control"
	"reins/models/tensor"
	"reins/sessions"
)

// errEdited drops the update that a pause held up, so that it starts again under an edit.
var errEdited = errors.New("edited")

// catchUp comes before an update. It makes the edits and summarizes the pins that have been sent.
func (t *Trainer) catchUp(ctx context.Context, s *tensor.Scope) error {
	if err := t.steer(false); err != nil {
		return err
	}
	return t.writePins(ctx, s, 0)
}

// dueEdits returns those to make before the next update. One that a crash undid
// waits for its own step, and later ones wait behind it, unless the run is ending.
func (t *Trainer) dueEdits(ending bool) (due []sessions.Edit, steering sessions.Steering, err error) {
	if steering, err = t.Record.Run.Steering(); err != nil {
		return nil, steering, err
	}
	for _, undone := range steering.Applied[min(t.State.Edits, len(steering.Applied)):] {
		if undone.Step > t.State.Step && !ending {
			return due, steering, nil
		}
		due = append(due, undone.Edit)
	}
	return append(due, steering.Pending...), steering, nil
}

// steer makes the edits that are due. It comes after any validation of the
// step but the run's last, so that a step alone says where to make them again.
func (t *Trainer) steer(ending bool) error {
	var steering sessions.Steering
	due, err := Decide(t.Record.Group, func() (due []sessions.Edit, err error) {
		due, steering, err = t.dueEdits(ending)
		return due, err
	})
	if err != nil || len(due) == 0 {
		return err
	}
	var changes []sessions.Change
	for _, edit := range due {
		change, err := t.apply(edit)
		if err != nil {
			return fmt.Errorf("edit %d of run %s cannot be made: %s", t.State.Edits+1, t.Record.Run.Name, err.Error())
		}
		changes = append(changes, change)
	}
	if !t.Record.Group.Leads() {
		return nil
	}
	return t.recordChanges(changes, steering)
}

// recordChanges notes in the run's folder those that were made of its edits.
func (t *Trainer) recordChanges(changes []sessions.Change, steering sessions.Steering) error {
	if len(steering.Applied) < t.State.Edits {
		fresh := changes[len(changes)-len(steering.Pending):]
		if err := t.Record.Writer.RecordChanges(slices.Concat(steering.Applied, fresh)); err != nil {
			return err
		}
	}
	// Readers report a damaged line, and training can do without it.
	history, _ := t.Record.Run.Events()
	for _, change := range changes {
		if err := t.recordChange(change, history); err != nil {
			return err
		}
	}
	t.clock.savedStep = -1
	if !slices.ContainsFunc(changes, func(c sessions.Change) bool { return c.Constraint != "" }) {
		return nil
	}
	return t.keepAgain(history)
}

func (t *Trainer) apply(edit sessions.Edit) (sessions.Change, error) {
	settings, _, err := t.Settings.Apply(edit)
	if err != nil {
		return sessions.Change{}, err
	}
	// The old value to report is the one in force, which may have been eased.
	_, change, _ := t.Settings.WithThresholds(t.State.Thresholds).Apply(edit)
	t.Settings = settings
	t.State.Edits++
	change.Number, change.Step = t.State.Edits, t.State.Step

	switch i := slices.IndexFunc(settings.Constraints, func(c sessions.Constraint) bool { return c.Name == change.Constraint }); {
	case edit.Key == sessions.KeyBan:
		ban := settings.Constraints[i]
		t.Constraints = append(t.Constraints, control.Constraint{Name: ban.Name, Cost: control.Ban(ban.Phrase)})
		if t.phase.name == sessions.PhaseCMDP {
			if t.State.Multipliers == nil {
				t.State.Multipliers = map[string]sessions.Multiplier{}
			}
			t.State.Multipliers[ban.Name] = t.firstMultipliers()[ban.Name]
		}
	case i >= 0:
		t.Constraints[i].Threshold = settings.Constraints[i].Threshold
		// An event shares the map.
		t.State.Thresholds = maps.Clone(t.State.Thresholds)
		delete(t.State.Thresholds, change.Constraint)
	case edit.Key == sessions.KeyCap, edit.Key == sessions.KeyRule && change.Old != change.Value:
		t.carryMultipliers(edit.Key == sessions.KeyRule)
	}
	return change, nil
}

// carryMultipliers keeps each λ where it is, within the cap. A new rule starts
// from there without the old one's memory, and the fixed rule holds it there.
func (t *Trainer) carryMultipliers(newRule bool) {
	for _, constraint := range t.Settings.Constraints {
		m, begun := t.State.Multipliers[constraint.Name]
		if !begun {
			continue
		}
		if newRule {
			m.Memory = nil
		}
		if settings := t.Settings.Multipliers; settings.Rule != RuleFixed {
			m.Lambda = bounded(m.Lambda, settings.Cap*constraint.Unit())
		}
		t.State.Multipliers[constraint.Name] = m
	}
}

// recordChange logs a change, unless its event outlived the resume because it came at the checkpoint's own step.
func (t *Trainer) recordChange(change sessions.Change, history []sessions.Event) error {
	if slices.ContainsFunc(history, func(e sessions.Event) bool { return e.Edit != nil && e.Edit.Number == change.Number }) {
		return nil
	}
	event := t.stamped(sessions.Event{Kind: sessions.KindEdit, Edit: &change, Message: change.String()})
	if change.Key == sessions.ThresholdKey(change.Constraint) {
		threshold, _ := strconv.ParseFloat(change.Value, 64)
		event.Thresholds = map[string]float64{change.Constraint: threshold}
	}
	return t.Record.Append(event)
}

// keepAgain chooses anew among the validated checkpoints that still exist, by
// the constraints now in force. One that predates a ban cannot be judged by it.
func (t *Trainer) keepAgain(history []sessions.Event) error {
	checkpoints, err := t.Record.Run.Checkpoints()
	if err != nil {
		return err
	}
	var kept *sessions.Kept
	for _, event := range history {
		exists := func(c sessions.Checkpoint) bool { return c.Step == event.Step }
		if event.Kind == sessions.KindValidation && event.Reward != nil && slices.ContainsFunc(checkpoints, exists) {
			kept = better(kept, t.judge(event))
		}
	}
	if kept != nil {
		t.State.Kept = kept
	}
	return nil
}
