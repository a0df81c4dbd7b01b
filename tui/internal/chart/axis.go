package chart

import (
	"strconv"
	"strings"

	"reins/tui/internal/draw"
)

// axisHeight is the rows of a horizontal axis: its line, and its labels.
const axisHeight = 2

type tick struct {
	column int
	label  string
}

func (p Plot) ticks(steps []int) (ticks []tick) {
	for _, step := range steps {
		if p.Steps.Has(step) {
			ticks = append(ticks, tick{p.column(step), strconv.Itoa(step)})
		}
	}
	return ticks
}

func axisPiece(label string) string {
	if label == "" {
		return "│"
	}
	return "┤"
}

// axis draws the line under a plot, and as many of its ticks' labels as do not touch.
func axis(t *draw.Theme, indent, width int, ticks []tick) []string {
	line, labels := []rune("╰"+strings.Repeat("─", width)), ""
	for _, tick := range ticks {
		line[1+tick.column] = '┬'
		start := min(indent+1+tick.column-(len(tick.label)-1)/2, indent+1+width-len(tick.label))
		if start > len(labels) {
			labels += strings.Repeat(" ", start-len(labels)) + tick.label
		}
	}
	return []string{strings.Repeat(" ", indent) + t.Faint.Render(string(line)), t.Muted.Render(labels)}
}

// roundLabel hides the error in a multiple of a decimal step.
func roundLabel(value float64) string { return strconv.FormatFloat(value, 'g', 6, 64) }
