package inspect

import (
	"fmt"
	"math"
	"strings"

	"charm.land/lipgloss/v2"

	"reins/tui/internal/draw"
)

// widestBars is the most cells that the bars take, on both sides together.
const widestBars = 48

// term is one row of a signed bar chart.
type term struct {
	label, working string
	value          float64
	style          lipgloss.Style
}

// bars draws terms to one scale, to the left of an axis if they are negative.
func bars(a draw.Area, terms []term) []string {
	var labelWidth, workingWidth int
	var low, high float64
	for _, t := range terms {
		labelWidth, workingWidth = max(labelWidth, draw.Width(t.label)), max(workingWidth, draw.Width(t.working))
		low, high = min(low, t.value), max(high, t.value)
	}
	const numberWidth = 8
	labelWidth = min(labelWidth, a.Width/3)
	if labelWidth+numberWidth+workingWidth+12 > a.Width {
		workingWidth = 0
	}
	room := min(max(a.Width-labelWidth-numberWidth-workingWidth-5, 2), widestBars)
	// One cell of each side is held back for rounding up.
	cells := func(value float64) int {
		if value == 0 {
			return 0
		}
		return max(int(math.Round(math.Abs(value)/(high-low)*float64(room-2))), 1)
	}
	lines := make([]string, len(terms))
	for i, t := range terms {
		bar := t.style.Render(strings.Repeat("■", cells(t.value)))
		left, right := "", bar
		if t.value < 0 {
			left, right = bar, ""
		}
		lines[i] = draw.Fit(t.style.Render(t.label), labelWidth) + "  " + draw.Fit(a.Muted.Render(t.working), workingWidth) +
			draw.Right(signed(t.value), numberWidth) + "  " + draw.Right(left, cells(low)) + a.Faint.Render("│") + right
	}
	return lines
}

func signed(value float64) string {
	if value == 0 {
		return "0"
	}
	return fmt.Sprintf("%+.3f", value)
}
