package cli

import (
	"errors"
	"fmt"
	"time"

	"reins/sessions"
)

// trainingLog tells a person how training goes, and with --json gives every event.
type trainingLog struct {
	*app
	run *sessions.Run
	// phase and shownAt belong to the last update shown.
	phase   string
	shownAt time.Time
}

func (l *trainingLog) event(event sessions.Event) {
	if l.json {
		l.printJSON(newEventRow(event))
	}
	if event.Kind != sessions.KindUpdate {
		l.sayf("%s", describeEvent(event))
		return
	}
	if event.Phase == l.phase && l.now().Sub(l.shownAt) < lineInterval {
		return
	}
	l.phase, l.shownAt = event.Phase, l.now()
	line := describeEvent(event)
	if status, err := l.run.Status(); err == nil && status.SecondsLeft >= 1 {
		line += fmt.Sprintf("  (%s left)", duration(status.SecondsLeft))
	}
	l.sayf("%s", line)
}

// sayOutcome tells where a run without a trainer stands, and ends with what it keeps.
func (a *app) sayOutcome(run *sessions.Run) error {
	status, err := run.Status()
	if err != nil {
		return err
	}
	line := fmt.Sprintf("%s %s at step %d, after %s", run.Name, status.State, status.Step, duration(status.Seconds))
	if status.State != sessions.StateFinished {
		line += "; go on with reins train --resume " + run.Name
	}
	a.sayf("%s", line)
	last, err := run.Checkpoint("last")
	if errors.Is(err, sessions.ErrNoCheckpoint) {
		return nil
	}
	if err == nil {
		a.sayf("kept %s", describeKept(run.Name, last))
	}
	return err
}

// describeKept says which checkpoint stands for a run, and why.
func describeKept(name string, last sessions.Checkpoint) string {
	switch kept := last.Kept; {
	case kept == nil:
		return fmt.Sprintf("%s@%d: the latest checkpoint, since none has been validated", name, last.Step)
	case kept.Feasible:
		return fmt.Sprintf("%s@%d: the best validation reward (%.3f) among the checkpoints that meet every constraint",
			name, kept.Step, kept.Reward)
	default:
		return fmt.Sprintf("%s@%d: no checkpoint meets every constraint, and this is the nearest (%.3g over the thresholds, reward %.3f)",
			name, kept.Step, kept.Violation, kept.Reward)
	}
}
