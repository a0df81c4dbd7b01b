package compare

import (
	"fmt"

	"reins/engine/control"
	"reins/tui/internal/widget"
)

// setting is a row whose value is stepped through.
type setting struct {
	name  string
	value func() string
	step  func(by int)
}

const notAsked = "any"

func lengthSettings(r *control.Request, bins control.Bins) []setting {
	const wordStep, mostSteps = 5, 40
	return []setting{{
		name: "length bin",
		value: func() string {
			if r.Length == 0 {
				return notAsked
			}
			return fmt.Sprintf("%d: %s words", r.Length, bins.Window(*r))
		},
		step: func(by int) { r.Length, r.Words = widget.Cycle(r.Length+by, bins.Count()+1), 0 },
	}, {
		name: "or words",
		value: func() string {
			if r.Words == 0 {
				return notAsked
			}
			return fmt.Sprint(r.Words)
		},
		step: func(by int) { r.Length, r.Words = 0, wordStep*widget.Cycle(r.Words/wordStep+by, mostSteps+1) },
	}}
}

func abstractivenessSetting(r *control.Request) setting {
	return setting{
		name: control.Abstractiveness,
		value: func() string {
			return [...]string{notAsked, "1: copies most", "2: copies some", "3: copies least"}[r.Abstractiveness]
		},
		step: func(by int) { r.Abstractiveness = widget.Cycle(r.Abstractiveness+by, control.AbstractivenessBins+1) },
	}
}
