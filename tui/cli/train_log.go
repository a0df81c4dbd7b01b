package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"reins/sessions"
	"reins/tui/internal/constraints"
)

// trainingLog tells a person how training goes, and with --json gives every event.
type trainingLog struct {
	*app
	run *sessions.Run
	// phase and shownAt belong to the last update shown.
	phase   string
	shownAt time.Time
	// settings are those in force.
	settings sessions.Settings
}

// beginLog says what a run trains under.
func (a *app) beginLog(run *sessions.Run) *trainingLog {
	// Training reports a checkpoint or an edit that cannot be read.
	latest, _ := run.Checkpoint("last")
	settings, _ := run.SettingsAt(latest)
	log := &trainingLog{app: a, run: run, settings: settings.WithThresholds(latest.Thresholds)}
	parts := []string{"controls " + strings.Join(run.Settings.Controls, ",")}
	for _, constraint := range settings.Constraints {
		parts = append(parts, constraints.Describe(constraint, latest))
	}
	log.say(parts)
	return log
}

func (l *trainingLog) event(event sessions.Event) {
	if l.json {
		l.printJSON(newEventRow(event))
	}
	l.settings = l.settings.After(event)
	parts := describeEvent(event, l.settings.Constraints)
	if event.Kind != sessions.KindUpdate {
		l.say(parts)
		return
	}
	if event.Phase == l.phase && l.now().Sub(l.shownAt) < lineInterval {
		return
	}
	l.phase, l.shownAt = event.Phase, l.now()
	if status, err := l.run.Status(); err == nil && status.SecondsLeft >= 1 {
		parts = append(parts, fmt.Sprintf("(%s left)", duration(status.SecondsLeft)))
	}
	l.say(parts)
}

// say writes one line, or on a terminal as many as keep each part whole.
func (l *trainingLog) say(parts []string) {
	width, _ := terminalWidth(l.stderr)
	for _, line := range fold(parts, width) {
		l.sayf("%s", line)
	}
}

// fold joins parts into lines of a width, 0 being no limit. Later lines are indented past the step.
func fold(parts []string, width int) []string {
	lines := []string{parts[0]}
	for i, part := range parts[1:] {
		if longer := lines[len(lines)-1] + "  " + part; width == 0 || i == 0 || ansi.StringWidth(longer) < width {
			lines[len(lines)-1] = longer
		} else {
			lines = append(lines, strings.Repeat(" ", 12)+part)
		}
	}
	return lines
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
	case kept.Outdated:
		return fmt.Sprintf("%s@%d: the choice before a phrase was banned (reward %.3f), until the next validation", name, kept.Step, kept.Reward)
	case kept.Feasible:
		return fmt.Sprintf("%s@%d: the best validation reward (%.3f) among the checkpoints that meet every constraint",
			name, kept.Step, kept.Reward)
	default:
		return fmt.Sprintf("%s@%d: no checkpoint meets every constraint, and this is the nearest (%.3g over the thresholds, reward %.3f)",
			name, kept.Step, kept.Violation, kept.Reward)
	}
}
