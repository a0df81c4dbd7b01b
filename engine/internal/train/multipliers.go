package train

import (
	"maps"
	"math"
	"slices"

	"reins/sessions"
)

// RuleFixed names the rule that keeps each λ at its constraint's weight.
const RuleFixed = "fixed"

// rule turns violations into λ.
type rule struct {
	// move returns the next λ, before it is bounded. violation is the mean cost less its threshold.
	move func(m sessions.Multiplier, violation float64, settings sessions.Multipliers) sessions.Multiplier
	// travel is the default rate summed over a whole run, so that a short run takes larger steps.
	travel float64
	// fastest bounds the default rate, or a run of a few updates would throw λ to its cap.
	fastest float64
}

var rules = map[string]rule{
	"adam":    {move: adam, travel: 0.3, fastest: 0.03},
	"ascent":  {move: ascent, travel: 200, fastest: 2},
	"pid":     {move: pid, travel: 200, fastest: 2},
	RuleFixed: {},
}

// Rules lists the names of the multiplier rules.
func Rules() []string { return slices.Sorted(maps.Keys(rules)) }

// ascent is plain dual ascent: λ ← λ + rate × violation.
func ascent(m sessions.Multiplier, violation float64, settings sessions.Multipliers) sessions.Multiplier {
	return sessions.Multiplier{Lambda: m.Lambda + settings.Rate*violation}
}

// adam is the paper's rule. It cancels the size of a violation, so λ moves by about the rate.
func adam(m sessions.Multiplier, violation float64, settings sessions.Multipliers) sessions.Multiplier {
	const beta1, beta2, epsilon = 0.9, 0.999, 1e-8
	var mean, square, steps float64
	if len(m.Memory) == 3 {
		mean, square, steps = m.Memory[0], m.Memory[1], m.Memory[2]
	}
	mean = beta1*mean + (1-beta1)*violation
	square = beta2*square + (1-beta2)*violation*violation
	steps++
	direction := mean / (1 - math.Pow(beta1, steps)) / (math.Sqrt(square/(1-math.Pow(beta2, steps))) + epsilon)
	return sessions.Multiplier{Lambda: m.Lambda + settings.Rate*direction, Memory: []float64{mean, square, steps}}
}

// pid follows Stooke et al. 2020: dual ascent is its integral term, the
// proportional term damps oscillation, and the derivative term resists a rising cost.
func pid(m sessions.Multiplier, violation float64, settings sessions.Multipliers) sessions.Multiplier {
	integral, previous := m.Lambda, violation
	if len(m.Memory) == 2 {
		integral, previous = m.Memory[0], m.Memory[1]
	}
	integral = bounded(integral+settings.Rate*violation, settings.Cap)
	lambda := integral + settings.Proportional*violation + settings.Derivative*max(0, violation-previous)
	return sessions.Multiplier{Lambda: lambda, Memory: []float64{integral, violation}}
}

func bounded(lambda, limit float64) float64 {
	if limit > 0 {
		lambda = min(lambda, limit)
	}
	return max(lambda, 0)
}

// nextMultiplier applies the rule for an update that was the given share of the run.
// The rule works in the constraint's unit.
func nextMultiplier(m sessions.Multiplier, violation, unit, share float64, settings sessions.Multipliers) sessions.Multiplier {
	rule := rules[settings.Rule]
	if rule.move == nil {
		return m
	}
	if settings.Rate == 0 {
		settings.Rate = min(rule.travel*share, rule.fastest)
	}
	m.Lambda /= unit
	m = rule.move(m, unit*violation, settings)
	m.Lambda = unit * bounded(m.Lambda, settings.Cap)
	return m
}

func (t *Trainer) firstMultipliers() map[string]sessions.Multiplier {
	multipliers := map[string]sessions.Multiplier{}
	for _, constraint := range t.Settings.Constraints {
		lambda := t.Settings.Multipliers.Initial * constraint.Unit()
		if t.Settings.Multipliers.Rule == RuleFixed {
			lambda = constraint.Weight
		}
		multipliers[constraint.Name] = sessions.Multiplier{Lambda: lambda}
	}
	return multipliers
}

// moveMultipliers updates each λ from an update's mean costs, and returns them.
// A likelihood update has no costs and moves none.
func (t *Trainer) moveMultipliers(costs map[string]float64, share float64) map[string]float64 {
	if costs == nil {
		return nil
	}
	lambdas := make(map[string]float64, len(costs))
	for _, constraint := range t.Settings.Constraints {
		m := t.State.Multipliers[constraint.Name]
		if cost, judged := costs[constraint.Name]; judged {
			m = nextMultiplier(m, cost-t.threshold(constraint), constraint.Unit(), share, t.Settings.Multipliers)
		}
		t.State.Multipliers[constraint.Name], lambdas[constraint.Name] = m, m.Lambda
	}
	return lambdas
}
