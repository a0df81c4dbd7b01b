package cli

import (
	"fmt"
	"maps"
	"slices"

	"reins/sessions"
	"reins/tui/internal/constraints"
)

// eventRow is an event whose reward, costs and lambdas are always there, so
// that a script can treat the two phases alike.
type eventRow struct {
	sessions.Event
	Reward  *float64           `json:"reward"`
	Costs   map[string]float64 `json:"costs"`
	Lambdas map[string]float64 `json:"lambdas"`
}

func newEventRow(event sessions.Event) eventRow {
	row := eventRow{Event: event, Reward: event.Reward, Costs: map[string]float64{}, Lambdas: map[string]float64{}}
	maps.Copy(row.Costs, event.Costs)
	maps.Copy(row.Lambdas, event.Lambdas)
	return row
}

// describeEvent gives the parts of an event's line. It marks the costs of a
// validation that are over the thresholds in force.
func describeEvent(event sessions.Event, limits []sessions.Constraint) []string {
	parts := []string{fmt.Sprintf("%-4s %5d", event.Phase, event.Step)}
	switch {
	case event.Kind == sessions.KindEdit:
		return append(parts, event.Message)
	case event.Kind == sessions.KindUpdate && event.Skipped:
		parts = append(parts, "skipped: the loss or gradient was not finite")
	case event.Kind == sessions.KindUpdate:
		parts = append(parts, fmt.Sprintf("loss %.3f", event.Loss))
	case event.Kind == sessions.KindValidation:
		parts = append(parts, "validation")
	case event.Kind == sessions.KindResume && event.Message == "":
		parts = append(parts, "resumed")
	}
	if event.Reward != nil {
		parts = append(parts, fmt.Sprintf("reward %.3f", *event.Reward))
	}
	if event.BinPercent != nil {
		parts = append(parts, fmt.Sprintf("met %.0f%%", *event.BinPercent))
	}
	for _, constraint := range limits {
		value, judged := event.Costs[constraint.Name]
		if !judged {
			continue
		}
		cost := fmt.Sprintf("%s %.3f", constraint.Name, value)
		if lambda, ok := event.Lambdas[constraint.Name]; ok {
			cost += fmt.Sprintf(" λ %.3g", lambda)
		}
		if event.Kind == sessions.KindValidation && value > constraint.Threshold {
			cost += " > " + constraints.Number(constraint.Threshold)
		}
		parts = append(parts, cost)
	}
	for _, name := range slices.Sorted(maps.Keys(event.Thresholds)) {
		parts = append(parts, fmt.Sprintf("%s eased to %s", name, constraints.Number(event.Thresholds[name])))
	}
	if event.Message != "" {
		parts = append(parts, event.Message)
	}
	return parts
}
