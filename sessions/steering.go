package sessions

import (
	"errors"
	"fmt"
	"slices"
)

// Steering is the edits that a run has been sent, in order.
type Steering struct {
	// Applied have been made. After a crash, the trainer makes each again at its step.
	Applied []Change
	// Pending wait for the trainer.
	Pending []Edit
}

// Steering returns the run's edits.
func (r *Run) Steering() (Steering, error) {
	var applied []Change
	var sent []Edit
	// Both lists only grow, so read in this order the first is never ahead.
	if err := errors.Join(readJSON(r.path(changesFile), &applied), readJSON(r.path(editsFile), &sent)); err != nil {
		return Steering{}, err
	}
	if len(applied) > len(sent) {
		return Steering{}, fmt.Errorf("%s is damaged: it lacks edits that have been made", r.path(editsFile))
	}
	return Steering{Applied: applied, Pending: sent[len(applied):]}, nil
}

// Steer leaves edits for the run's trainer, whether or not it has one now. It
// takes all of them or none: the error is a *RefusedError if one makes no sense.
func (r *Run) Steer(edits ...Edit) error {
	return r.amend(func() error {
		last, err := r.lastCheckpointIfAny()
		if err != nil {
			return err
		}
		if last.Finished {
			return refuse("%s has finished, so it cannot be changed: fork it instead", r.Name)
		}
		if last.MLDone && slices.ContainsFunc(edits, hasKey(KeyMLRate)) {
			return refuse("likelihood training is over, so %s would change nothing: set %s", KeyMLRate, KeyCMDPRate)
		}
		var sent []Edit
		if err := readJSON(r.path(editsFile), &sent); err != nil {
			return err
		}
		settings := r.Settings
		for _, edit := range sent {
			if settings, _, err = settings.Apply(edit); err != nil {
				return fmt.Errorf("%s is damaged: %s", r.path(editsFile), err.Error())
			}
		}
		for _, edit := range settings.withRateForRule(edits) {
			var change Change
			if settings, change, err = settings.Apply(edit); err != nil {
				return err
			}
			sent = append(sent, change.Edit)
		}
		return writeJSON(r.path(editsFile), sent)
	})
}

// withRateForRule hands the choice of rate back to a new rule, unless the edits
// give one: a step that suits dual ascent is a hundred times too large for Adam.
func (s Settings) withRateForRule(edits []Edit) []Edit {
	newRule := slices.ContainsFunc(edits, func(e Edit) bool { return e.Key == KeyRule && e.Value != s.Multipliers.Rule })
	if !newRule || s.Multipliers.Rate == 0 || slices.ContainsFunc(edits, hasKey(KeyMultiplierRate)) {
		return edits
	}
	return append(slices.Clone(edits), Edit{KeyMultiplierRate, "0"})
}

func hasKey(key string) func(Edit) bool { return func(e Edit) bool { return e.Key == key } }

// RecordChanges replaces the list of the edits that have been made, and waits for the disk.
func (w *Writer) RecordChanges(applied []Change) error {
	return writeJSON(w.run.path(changesFile), applied)
}

// InForce returns the settings as they now stand: with thresholds eased, and
// the edits made that the trainer has taken. Settings.After does so for any step.
func (r *Run) InForce() (Settings, error) {
	last, checkpointErr := r.lastCheckpointIfAny()
	steering, steeringErr := r.Steering()
	settings, err := r.edited(r.Settings.WithThresholds(last.Thresholds), steering.Applied)
	return settings, errors.Join(checkpointErr, steeringErr, err)
}

// SettingsAt returns the settings with the edits that a checkpoint was trained
// under. Its eased thresholds stay apart, in the checkpoint.
func (r *Run) SettingsAt(c Checkpoint) (Settings, error) {
	steering, err := r.Steering()
	if err != nil {
		return r.Settings, err
	}
	if c.Edits < 0 || c.Edits > len(steering.Applied) {
		return r.Settings, fmt.Errorf("%s is damaged: it lacks edits that checkpoint %d was trained under", r.path(changesFile), c.Step)
	}
	return r.edited(r.Settings, steering.Applied[:c.Edits])
}

func (r *Run) edited(settings Settings, changes []Change) (_ Settings, err error) {
	for _, change := range changes {
		if settings, _, err = settings.Apply(change.Edit); err != nil {
			return settings, fmt.Errorf("%s is damaged: %s", r.path(changesFile), err.Error())
		}
	}
	return settings, nil
}

func (r *Run) lastCheckpointIfAny() (Checkpoint, error) {
	last, err := r.Checkpoint("last")
	if errors.Is(err, ErrNoCheckpoint) {
		return Checkpoint{}, nil
	}
	return last, err
}
