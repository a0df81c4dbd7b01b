package engine

import (
	"slices"

	"reins/engine/control"
	"reins/sessions"
)

// paperConstraints have the paper's thresholds, and the weights of its fixed-weight rival on CNN/DailyMail.
func paperConstraints(controls []string) []sessions.Constraint {
	return gatherConstraints(controls, map[string][]sessions.Constraint{
		control.Length: {{Name: control.Length, Weight: 0.4}, {Name: control.Trigram, Weight: 0.6}},
		control.Entity: {
			{Name: control.QA, Threshold: -0.9, Weight: 0.15}, {Name: control.Trigram, Weight: 0.4}, {Name: control.EntityRepetition, Weight: 0.5},
		},
		control.Abstractiveness: {
			{Name: control.Abstractiveness, Weight: 0.3}, {Name: control.Trigram, Weight: 0.5}, {Name: control.Conjunction, Weight: 0.3},
		},
	})
}

// quickConstraints are scaled so that one fault weighs about as much as a missed
// length bin, which costs 0.1. Unscaled, a broken ending costs 1, and the policy
// would miss its bin to finish its sentence.
func quickConstraints(controls []string) []sessions.Constraint {
	trigram := sessions.Constraint{Name: control.Trigram, Weight: 0.6}
	ending := sessions.Constraint{Name: control.Ending, Weight: 0.05, Scale: 0.05, Improve: 0.03}
	constraints := gatherConstraints(controls, map[string][]sessions.Constraint{
		control.Length: {{Name: control.Length, Weight: 0.4}, trigram, ending},
		control.Entity: {
			{Name: control.Appear, Weight: 0.4, Scale: 0.3},
			{Name: control.QA, Weight: 0.15, Scale: 0.1, Improve: 0.05},
			{Name: control.EntityRepetition, Weight: 0.5, Scale: 0.3},
			trigram, ending,
		},
		control.Abstractiveness: {
			{Name: control.Abstractiveness, Weight: 0.3, Scale: 0.2},
			{Name: control.Conjunction, Weight: 0.05, Scale: 0.05},
			{Name: control.RunOn, Weight: 0.1, Scale: 0.1},
			{Name: control.UnsupportedWords, Weight: 0.05, Scale: 0.05, Improve: 0.05},
			trigram, ending,
		},
	})
	known := control.Constraints()
	for i, constraint := range constraints {
		constraints[i].Threshold = known[slices.IndexFunc(known, func(c control.Constraint) bool { return c.Name == constraint.Name })].Threshold
	}
	return constraints
}

// gatherConstraints takes those of each control, and of two with one name the first.
func gatherConstraints(controls []string, byControl map[string][]sessions.Constraint) (constraints []sessions.Constraint) {
	for _, name := range controls {
		for _, constraint := range byControl[name] {
			if !slices.ContainsFunc(constraints, func(c sessions.Constraint) bool { return c.Name == constraint.Name }) {
				constraints = append(constraints, constraint)
			}
		}
	}
	return constraints
}
