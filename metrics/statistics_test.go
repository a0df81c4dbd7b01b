package metrics_test

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"reins/metrics"
)

func TestBootstrapAgreesWithTheNormalInterval(t *testing.T) {
	got := metrics.Bootstrap(slices.Repeat([]float64{0, 1}, 200), 1)
	const margin = 1.96 * 0.5 / 20
	if got.Mean != 0.5 || !near(got.Low, 0.5-margin, 0.006) || !near(got.High, 0.5+margin, 0.006) {
		t.Errorf("got %+v, want 0.5 ± %v", got, margin)
	}
}

func TestOnlyTheIntervalDependsOnTheSeed(t *testing.T) {
	values := []float64{0.11, 0.52, 0.33, 0.97, 0.26, 0.718, 0.404}
	first, again, other := metrics.Bootstrap(values, 1), metrics.Bootstrap(values, 1), metrics.Bootstrap(values, 2)
	if first != again || first == other || first.Mean != other.Mean {
		t.Errorf("got %+v, %+v and %+v", first, again, other)
	}
}

func TestEstimatesOfFewValuesAreValidJSON(t *testing.T) {
	for want, values := range map[string][]float64{`{"mean":0,"low":0,"high":0}`: nil, `{"mean":3,"low":3,"high":3}`: {3}} {
		if got, err := json.Marshal(metrics.Bootstrap(values, 1)); err != nil || string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestRandomizationApproachesTheExactTest(t *testing.T) {
	for _, c := range []struct {
		name            string
		a, b            []float64
		want, tolerance float64
	}{
		{"equal systems", []float64{1, 2}, []float64{1, 2}, 1, 0},
		{"four wins", []float64{2, 3, 4, 5}, []float64{1, 2, 3, 4}, 2.0 / 16, 0.01},
		{"ties that rounding splits", []float64{0.1, 0.2, 0, 0.4}, []float64{0, 0, 0.3, 0}, 10.0 / 16, 0.01},
		{"a hundred wins", slices.Repeat([]float64{1}, 100), make([]float64, 100), 1.0 / 20001, 0},
	} {
		if p, err := metrics.Randomization(c.a, c.b, 20000, 1); err != nil || !near(p, c.want, c.tolerance) {
			t.Errorf("%s: p = %v, %v; want %v", c.name, p, err, c.want)
		}
	}
}

func TestRandomizationRefusesWhatItCannotTest(t *testing.T) {
	one := []float64{1}
	for name, c := range map[string]struct {
		a, b   []float64
		trials int
	}{
		"unpaired":  {one, nil, 10},
		"no scores": {nil, nil, 10},
		"no trials": {one, one, 0},
		"NaN":       {one, []float64{math.NaN()}, 10},
	} {
		if p, err := metrics.Randomization(c.a, c.b, c.trials, 1); err == nil {
			t.Errorf("%s: p = %v", name, p)
		}
	}
}

func TestRandomizationIsTwoSided(t *testing.T) {
	scores := rapid.SliceOfN(rapid.Float64Range(0, 100), 8, 8)
	rapid.Check(t, func(t *rapid.T) {
		a, b, seed := scores.Draw(t, "a"), scores.Draw(t, "b"), rapid.Uint64().Draw(t, "seed")
		p, err := metrics.Randomization(a, b, 100, seed)
		swapped, _ := metrics.Randomization(b, a, 100, seed)
		if err != nil || p != swapped || p <= 0 || p > 1 {
			t.Errorf("p = %v, swapped %v, %v", p, swapped, err)
		}
	})
}
