package train

import (
	"math"
	"testing"

	"reins/sessions"
)

func TestMultiplierRules(t *testing.T) {
	type settings = sessions.Multipliers
	for name, c := range map[string]struct {
		settings         settings
		violations, want []float64
	}{
		"ascent, cost 35 against 25":  {settings{Rule: "ascent", Initial: 1, Rate: 0.1}, []float64{35 - 25}, []float64{2}},
		"ascent falls to 0 and stays": {settings{Rule: "ascent", Initial: 1, Rate: 0.1}, []float64{-6, -6, -6, 1}, []float64{0.4, 0, 0, 0.1}},
		"ascent leaves its cap":       {settings{Rule: "ascent", Initial: 1, Rate: 1, Cap: 2}, []float64{5, 5, -0.5}, []float64{2, 2, 1.5}},
		"adam ramps at its rate":      {settings{Rule: "adam", Initial: 0.01, Rate: 0.1}, []float64{0.3, 0.3, 0.3}, []float64{0.11, 0.21, 0.31}},
		"adam ignores the size":       {settings{Rule: "adam", Initial: 0.01, Rate: 0.1}, []float64{30, 30}, []float64{0.11, 0.21}},
		"adam falls, to 0":            {settings{Rule: "adam", Initial: 0.15, Rate: 0.1}, []float64{-1, -1}, []float64{0.05, 0}},
		"adam rests at a threshold":   {settings{Rule: "adam", Initial: 0.01, Rate: 0.1}, []float64{0}, []float64{0.01}},
		"adam remembers":              {settings{Rule: "adam", Rate: 1}, []float64{1, -1}, []float64{1, 1 - 1.0/19}},
		"pid resists only a rise": {
			settings{Rule: "pid", Initial: 1, Rate: 0.1, Proportional: 0.5, Derivative: 2},
			[]float64{1, 2, 1}, []float64{1.1 + 0.5, 1.3 + 1 + 2, 1.4 + 0.5},
		},
		"pid does not wind up": {settings{Rule: "pid", Rate: 1, Proportional: 1, Cap: 2}, []float64{9, 9, -0.5}, []float64{2, 2, 1}},
		"fixed":                {settings{Rule: "fixed", Initial: 0.4, Rate: 1}, []float64{5, -5}, []float64{0.4, 0.4}},
	} {
		m := sessions.Multiplier{Lambda: c.settings.Initial}
		for i, violation := range c.violations {
			if m = nextMultiplier(m, violation, 1, 0.01, c.settings); !(math.Abs(m.Lambda-c.want[i]) < 1e-6) {
				t.Errorf("%s: λ is %v after update %d, want %v", name, m.Lambda, i+1, c.want[i])
			}
		}
	}
}

// The paper's λ ends near 0.33, after some 36,000 updates at a rate of 1e-5.
func TestAdamsDefaultRateTravelsAsFarInAnyRun(t *testing.T) {
	for _, updates := range []int{200, 20000} {
		m := sessions.Multiplier{Lambda: 0.01}
		for range updates {
			m = nextMultiplier(m, 0.05, 1, 1/float64(updates), sessions.Multipliers{Rule: "adam"})
		}
		if math.Abs(m.Lambda-0.31) > 1e-3 {
			t.Errorf("λ is %v after %d updates, want 0.31", m.Lambda, updates)
		}
	}
}

func TestAScaledConstraintMovesAndIsCappedInItsOwnUnit(t *testing.T) {
	settings := sessions.Multipliers{Rule: "ascent", Rate: 1, Cap: 4}
	m := sessions.Multiplier{Lambda: 1}
	for _, want := range []float64{1.75, 2} {
		if m = nextMultiplier(m, 3, 0.5, 0.01, settings); m.Lambda != want {
			t.Errorf("λ is %v, want %v", m.Lambda, want)
		}
	}
}
