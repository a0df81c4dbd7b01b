package train

import (
	"context"
	"errors"
	"io"
	"time"

	"reins/models"
	"reins/models/tensor"
	"reins/sessions"
)

const (
	// saveEvery leaves room for a slow micro-batch within two minutes.
	saveEvery = time.Minute
	pausePoll = 200 * time.Millisecond
	// updating is the activity of a trainer that is busy with nothing else.
	updating = ""
)

// ErrStopped says that training was told to stop, and has saved.
var ErrStopped = errors.New("stopped")

// verdict is what the leader decides at a check-in.
type verdict int

const (
	goOn verdict = iota
	keepWaiting
	startAgain
)

// checkIn comes between micro-batches, where the weights are those of the last
// whole update. The processes keep meeting during a pause, so none times out and a lost one is noticed.
func (t *Trainer) checkIn(ctx context.Context, s *tensor.Scope, activity string) error {
	tensor.Trim()
	for waited := false; ctx.Err() == nil; waited = true {
		next, err := Decide(t.Record.Group, func() (verdict, error) { return t.attend(ctx, s, activity, waited) })
		if err != nil || next == goOn {
			return err
		}
		if next == startAgain {
			return errEdited
		}
	}
	return ErrStopped
}

// attend obeys commands, saves when that is due, and waits out a moment of a pause.
func (t *Trainer) attend(ctx context.Context, s *tensor.Scope, activity string, waited bool) (verdict, error) {
	if err := t.Record.takeCommands(); err != nil {
		return goOn, err
	}
	if waited && activity == updating {
		if due, _, err := t.dueEdits(false); err != nil || len(due) > 0 {
			return startAgain, err
		}
	}
	paused := t.Record.paused
	if t.State.Step > t.clock.savedStep && (paused || time.Since(t.clock.savedAt) > saveEvery) {
		if err := t.save(s); err != nil {
			return goOn, err
		}
	}
	if !paused {
		return goOn, t.publish(sessions.StateTraining, activity)
	}
	if t.Record.Status.State != sessions.StatePaused {
		if err := t.publish(sessions.StatePaused, ""); err != nil {
			return keepWaiting, err
		}
	}
	asleep := time.Now()
	time.Sleep(pausePoll)
	err := t.writePins(ctx, s, 0)
	t.clock.origin = t.clock.origin.Add(time.Since(asleep))
	return keepWaiting, err
}

func (t *Trainer) save(s *tensor.Scope) error {
	if !t.Record.Group.Leads() {
		return nil
	}
	t.clock.savedAt, t.clock.savedStep = time.Now(), t.State.Step
	return t.Record.Writer.SaveCheckpoint(t.State,
		func(w io.Writer) error { return t.Model.Save(s, w, t.stored) },
		func(w io.Writer) error { return models.SaveOptimizer(s, w, t.phase.trained, t.phase.optimizer) })
}
