package verdict

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"reins/sessions"
)

const threshold = 0.2

func settings() sessions.Settings {
	return sessions.Settings{
		Constraints: []sessions.Constraint{{Name: "ending", Threshold: threshold}},
		Multipliers: sessions.Multipliers{Rule: "ascent", Cap: 8},
	}
}

// noisy makes updates whose cost is the share of 16 samples that fail, each with the given chance.
func noisy(seed uint64, updates int, chance func(step float64) float64) Record {
	random, r := rand.New(rand.NewPCG(seed, 1)), Record{Settings: settings()}
	for step := 1; step <= updates; step++ {
		cost := 0.0
		for range 16 {
			if random.Float64() < chance(float64(step)) {
				cost += 1.0 / 16
			}
		}
		r.Updates = append(r.Updates, sessions.Event{Step: step, Costs: map[string]float64{"ending": cost}, Lambdas: map[string]float64{"ending": 2}})
	}
	return r
}

func steady(chance float64) func(float64) float64 { return func(float64) float64 { return chance } }

func TestNoisySeriesGetTheirKnownVerdicts(t *testing.T) {
	swing := func(step float64) float64 { return 0.22 + 0.18*math.Sin(step/10) }
	for _, c := range []struct {
		name    string
		updates int
		chance  func(float64) float64
		want    State
	}{
		{"below", 200, steady(0.1), Met},
		{"held at the threshold", 400, steady(threshold), Met},
		{"above", 200, steady(0.4), Stalled},
		{"falling", 100, func(step float64) float64 { return 0.7 - 0.003*step }, Improving},
		{"rising", 100, func(step float64) float64 { return 0.3 + 0.003*step }, Worsening},
		{"fell, then stuck", 400, func(step float64) float64 { return max(0.8-0.004*step, 0.4) }, Stalled},
		{"too early to tell", 15, steady(0.5), Unmet},
		{"swinging", 300, swing, Oscillating},
		{"swung, then settled", 450, func(step float64) float64 {
			if step > 300 {
				return 0.1
			}
			return swing(step)
		}, Met},
	} {
		got := map[State]int{}
		for seed := range uint64(100) {
			got[noisy(seed, c.updates, c.chance).Verdicts()[0].State]++
		}
		if t.Log(c.name, got); got[c.want] < 95 {
			t.Errorf("%s: want %q for 95 seeds in 100, got %v", c.name, c.want, got)
		}
	}
}

func TestNoiseAloneSeldomChangesAVerdict(t *testing.T) {
	for _, chance := range []float64{0.1, threshold, 0.35} {
		changes, looks := 0, 0
		for seed := range uint64(10) {
			whole, before := noisy(seed, 700, steady(chance)), Unmeasured
			for end := trendSpan; end <= len(whole.Updates); end += 4 {
				state := Record{Settings: whole.Settings, Updates: whole.Updates[:end]}.Verdicts()[0].State
				if state == Oscillating {
					t.Fatalf("chance %v, seed %d: noise passed for oscillation at step %d", chance, seed, end)
				}
				if before != Unmeasured && state != before {
					changes++
				}
				before, looks = state, looks+4
			}
		}
		if t.Logf("chance %v: %d changes in %d updates", chance, changes, looks); changes*200 > looks {
			t.Errorf("chance %v: the verdict changed more than once in 200 updates", chance)
		}
	}
}

func TestMetSaysSinceWhen(t *testing.T) {
	v := noisy(1, 300, func(step float64) float64 {
		if step < 100 {
			return 0.4
		}
		return 0.05
	}).Verdicts()[0]
	if v.State != Met || v.Since < 100 || v.Since > 100+levelSpan {
		t.Errorf("got %+v, want it met soon after step 100", v)
	}
	if v := noisy(1, 2*Window, steady(0)).Verdicts()[0]; v.Words != "met since step 501 or earlier" {
		t.Errorf("beyond the window: %q", v.Words)
	}
}

func TestALuckyFirstUpdateDoesNotOverturnAValidation(t *testing.T) {
	r := Record{
		Settings:    settings(),
		Validations: []sessions.Event{{Step: 9, Costs: map[string]float64{"ending": 0.5}}},
		Updates:     []sessions.Event{{Step: 10, Costs: map[string]float64{"ending": 0}}},
	}
	if v := r.Verdicts()[0]; v.State != Unmet {
		t.Errorf("got %+v", v)
	}
}

func TestTheCapIsNamedOnlyWhileViolated(t *testing.T) {
	judge := func(chance float64, rule string) Verdict {
		r := noisy(1, 50, steady(chance))
		r.Settings.Multipliers.Rule, r.Settings.Constraints[0].Scale = rule, 0.25
		return r.Verdicts()[0]
	}
	if v := judge(0.5, "ascent"); v.Words != "λ at its cap, constraint still violated" {
		t.Errorf("violated: %q", v.Words)
	}
	if judge(0.05, "ascent").State != Met || judge(0.5, "fixed").State == Capped {
		t.Error("a constraint that is met, or whose λ is fixed, was said to be at its cap")
	}
}

func TestDecodingIsSetBesideSamples(t *testing.T) {
	for _, c := range []struct {
		updates, checked int
		sampled, decoded float64
		want             string
	}{
		{200, 150, 0, 0.3, "met in samples, not when decoded; decoded 0.3 > 0.2 at step 150; samples 0 ≤ 0.2; λ 2"},
		{200, 150, 1, 0.1, "stalled in samples, met when decoded; samples 1 > 0.2; decoded 0.1 ≤ 0.2 at step 150; λ 2"},
		{0, 150, 0, 0.20001, "not met; decoded 0.20001 > 0.2 at step 150"},
		{0, 0, 0, 0, "not measured yet"},
	} {
		r := noisy(1, c.updates, steady(c.sampled))
		if c.checked > 0 {
			r.Validations = []sessions.Event{{Step: c.checked, Costs: map[string]float64{"ending": c.decoded}}}
		}
		v := r.Verdicts()[0]
		if got := strings.Join(append([]string{v.Words}, v.Details...), "; "); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}
