package steer

import (
	"fmt"
	"slices"

	"reins/tui/internal/draw"
	"reins/tui/internal/layout"
)

// guide says what the form does, and lists the run's changes so far, newest first.
func (o *opening) guide(a draw.Area) []string {
	const labelWidth = 12
	width := min(a.Inside().Width, 84)
	lines := append(append([]string{""}, draw.Wrap(o.form.about(), width)...), "", a.Accent.Bold(true).Render("Changes so far"))
	for _, edit := range slices.Backward(o.steering.Pending) {
		lines = append(lines, layout.Labelled(a.Warn.Render("waiting"), labelWidth, draw.Wrap(edit.String(), width-labelWidth))...)
	}
	for _, change := range slices.Backward(o.steering.Applied) {
		lines = append(lines, layout.Labelled(a.Muted.Render(fmt.Sprintf("step %d", change.Step)), labelWidth, draw.Wrap(change.String(), width-labelWidth))...)
	}
	if len(o.steering.Pending)+len(o.steering.Applied) == 0 {
		lines = append(lines, a.Muted.Render("None."))
	}
	return a.Pane(draw.Pane{Title: a.Muted.Render("Steering")}, lines...)
}
