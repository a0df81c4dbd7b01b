package tui

import (
	"fmt"
	"strings"

	"reins/sessions"
	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
)

// farewell reads the runs afresh, since one may have ended in the last moment.
func (w *workbench) farewell() string {
	runs, _ := desk.ReadRuns(w.desk.Store, w.desk.Runs)
	var lines []string
	for _, run := range w.desk.WithLaunches(runs) {
		if run.Live() {
			lines = append(lines, standing(run), "  attach: reins, then press 3 (or 4 for every run)", "  stop:   reins runs stop "+run.Name)
		}
	}
	return strings.Join(lines, "\n")
}

func standing(run desk.Run) string {
	switch status := run.Status; {
	case status.State == sessions.StatePaused:
		return fmt.Sprintf("%s is paused at step %d, and its trainer is still waiting.", run.Name, status.Step)
	case status.State == sessions.StateTraining && status.SecondsLeft > 0:
		return fmt.Sprintf("%s is still training, with about %s left.", run.Name, draw.Duration(status.SecondsLeft))
	}
	return run.Name + " is still training."
}
