package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"reins/sessions"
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

func describeEvent(event sessions.Event) string {
	parts := []string{fmt.Sprintf("%-4s %5d", event.Phase, event.Step)}
	switch {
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
	for _, name := range slices.Sorted(maps.Keys(event.Costs)) {
		cost := fmt.Sprintf("%s %.3f", name, event.Costs[name])
		if lambda, ok := event.Lambdas[name]; ok {
			cost += fmt.Sprintf(" λ %.3g", lambda)
		}
		parts = append(parts, cost)
	}
	if event.Message != "" {
		parts = append(parts, event.Message)
	}
	return strings.Join(parts, "  ")
}
