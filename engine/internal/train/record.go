package train

import (
	"errors"
	"fmt"

	"reins/engine/control"
	"reins/sessions"
)

// Record is where a trainer reports. In a process that does not lead its group, it has no Writer and records nothing.
type Record struct {
	Run    *sessions.Run
	Writer *sessions.Writer
	Group  *Group
	// Watch, if set, sees each event once it is on disk.
	Watch func(sessions.Event)
	// Status is the latest one published.
	Status sessions.Status
	paused bool
}

// Append records an event.
func (r *Record) Append(event sessions.Event) error {
	if !r.Group.Leads() {
		return nil
	}
	if err := r.Writer.Append(event); err != nil {
		return err
	}
	if r.Watch != nil {
		r.Watch(event)
	}
	return nil
}

// Publish sets the run's state and what it is busy with.
func (r *Record) Publish(state sessions.State, activity string) error {
	if !r.Group.Leads() {
		return nil
	}
	r.Status.State, r.Status.Activity = state, activity
	return r.Writer.SetStatus(r.Status)
}

// Starting publishes the progress of loading, and reports whether a stop command
// has come. A failure to do either will recur, and be reported, in training.
func (r *Record) Starting(progress control.Progress) (stop bool) {
	if !r.Group.Leads() {
		return false
	}
	activity := progress.Activity
	if progress.Total > 0 {
		activity += fmt.Sprintf(", %d%%", 100*progress.Done/progress.Total)
	}
	if activity != r.Status.Activity {
		_ = r.Publish(sessions.StateStarting, activity)
	}
	return errors.Is(r.takeCommands(), ErrStopped)
}

// takeCommands notes a pause or its end, and returns ErrStopped for a stop.
func (r *Record) takeCommands() error {
	commands, err := r.Writer.Commands()
	for _, command := range commands {
		if command == sessions.CommandStop {
			return ErrStopped
		}
		r.paused = command == sessions.CommandPause
	}
	return err
}

// announce opens this stretch of the record. After a resume, readers drop what
// an earlier trainer logged beyond the checkpoint.
func (t *Trainer) announce() error {
	if t.Resumed {
		return t.report(sessions.Event{Kind: sessions.KindResume, Message: fmt.Sprintf("resumed from step %d", t.State.Step)}, nil)
	}
	if t.Unlabelled > 0 && !t.atFork() {
		return t.note(fmt.Sprintf("%d documents have no summary and are left out", t.Unlabelled))
	}
	return nil
}

func (t *Trainer) note(message string) error {
	return t.report(sessions.Event{Kind: sessions.KindNote, Message: message}, nil)
}

// report stamps an event with the run's position and records it, after its samples.
func (t *Trainer) report(event sessions.Event, samples []sessions.Sample) error {
	if !t.Record.Group.Leads() {
		return nil
	}
	event = t.stamped(event)
	if err := t.Record.Writer.AppendSamples(t.samplesOf(event, samples)); err != nil {
		return err
	}
	if err := t.Record.Append(event); err != nil {
		return err
	}
	return t.publish(sessions.StateTraining, "")
}

func (t *Trainer) stamped(event sessions.Event) sessions.Event {
	event.Phase, event.Step, event.Seconds = t.phase.name, t.State.Step, t.State.Seconds
	return event
}

func (t *Trainer) publish(state sessions.State, activity string) error {
	status := &t.Record.Status
	status.Phase, status.Step, status.Seconds = t.phase.name, t.State.Step, t.clock.seconds()
	done, left := t.outlook()
	// The closing validation may come after the last step or second.
	status.Done, status.SecondsLeft = min(done, 0.99), left
	return t.Record.Publish(state, activity)
}
