package constraints

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"reins/engine/control"
	"reins/sessions"
)

// Defaults is the engine's method of that name.
type Defaults func(model, recipe string, controls ...string) (sessions.Settings, error)

// Known lists every constraint that a run could have, as its recipe sets it, or else as the quick one does.
func Known(defaults Defaults, model, recipe string) ([]sessions.Constraint, error) {
	var known []sessions.Constraint
	for _, recipe := range []string{recipe, "quick"} {
		settings, err := defaults(model, recipe, control.Controls()...)
		if err != nil {
			return nil, err
		}
		for _, constraint := range settings.Constraints {
			if index(known, constraint.Name) < 0 {
				known = append(known, constraint)
			}
		}
	}
	return known, nil
}

// Edit changes a list of constraints.
type Edit struct {
	// Set holds NAME to add a constraint, or NAME=THRESHOLD to give it that threshold too.
	Set     []string
	Without []string
}

// Apply returns the edited list, taking what it adds from known.
func (e Edit) Apply(list, known []sessions.Constraint) ([]sessions.Constraint, error) {
	edited := slices.Clone(list)
	for _, setting := range e.Set {
		name, value, given := strings.Cut(setting, "=")
		if slices.Contains(e.Without, name) {
			return nil, fmt.Errorf("constraint %q is both asked for and left out", name)
		}
		if index(edited, name) < 0 {
			if index(known, name) < 0 {
				return nil, fmt.Errorf("there is no constraint %q: use %s", name, names(known))
			}
			edited = append(edited, known[index(known, name)])
		}
		if !given {
			continue
		}
		threshold, err := strconv.ParseFloat(value, 64)
		if err != nil || math.IsNaN(threshold) || math.IsInf(threshold, 0) {
			return nil, fmt.Errorf("the threshold of %s must be a number, not %q", name, value)
		}
		// A threshold that someone chose is never eased.
		constraint := &edited[index(edited, name)]
		constraint.Threshold, constraint.Improve = threshold, 0
	}
	for _, name := range e.Without {
		if index(list, name) < 0 {
			return nil, fmt.Errorf("there is no constraint %q to leave out: this run has %s", name, names(list))
		}
	}
	return slices.DeleteFunc(edited, func(c sessions.Constraint) bool { return slices.Contains(e.Without, c.Name) }), nil
}

func index(list []sessions.Constraint, name string) int {
	return slices.IndexFunc(list, func(c sessions.Constraint) bool { return c.Name == name })
}

func names(list []sessions.Constraint) string {
	if len(list) == 0 {
		return "none"
	}
	all := make([]string, len(list))
	for i, constraint := range list {
		all[i] = constraint.Name
	}
	return strings.Join(all, ", ")
}
