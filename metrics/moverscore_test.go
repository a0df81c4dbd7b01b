package metrics_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"reins/metrics"
)

// The expected values are from SciPy's linprog; see scripts/record_moverscore.py.
func TestEarthMoversDistanceEqualsLinearProgramming(t *testing.T) {
	content, err := os.ReadFile("testdata/transport.json")
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Cases []struct {
			From, To [][3]float32
			Distance float64
		}
	}
	if err := json.Unmarshal(content, &file); err != nil || len(file.Cases) == 0 {
		t.Fatal("no cases: ", err)
	}
	tokens := func(points [][3]float32) (weighted []metrics.WeightedToken) {
		for _, point := range points {
			weighted = append(weighted, metrics.WeightedToken{Vector: point[:2], Mass: float64(point[2])})
		}
		return weighted
	}
	for _, c := range file.Cases {
		from, to := tokens(c.From), tokens(c.To)
		if there, back := 1-metrics.MoverScore(from, to), 1-metrics.MoverScore(to, from); !near(there, c.Distance, 1e-9) || !near(back, c.Distance, 1e-9) {
			t.Errorf("%d × %d: got %v and back %v, want %v", len(from), len(to), there, back, c.Distance)
		}
	}
}

// cheapestAssignment tries every way to give each source a sink of its own.
func cheapestAssignment(cost [][]float64, sources, sinks []int) float64 {
	if len(sources) == 0 {
		return 0
	}
	best := math.Inf(1)
	for i, sink := range sinks {
		best = min(best, cost[sources[0]][sink]+cheapestAssignment(cost, sources[1:], slices.Delete(slices.Clone(sinks), i, i+1)))
	}
	return best
}

// Whole masses have a best plan that moves whole units.
func TestEarthMoversDistanceEqualsTheBestAssignmentOfUnits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const side = 5
		units := rapid.IntRange(0, 6).Draw(t, "units")
		owners := rapid.SliceOfN(rapid.IntRange(0, side-1), units, units)
		sources, sinks := owners.Draw(t, "sources"), owners.Draw(t, "sinks")
		cost := rapid.SliceOfN(rapid.SliceOfN(rapid.Float64Range(-1, 3), side, side), side, side).Draw(t, "cost")
		from, to := make([]float64, side), make([]float64, side)
		for i := range units {
			from[sources[i]] += 0.1
			to[sinks[i]] += 0.1
		}
		if got, want := metrics.EarthMoversDistance(from, to, cost), cheapestAssignment(cost, sources, sinks)/10; !near(got, want, 1e-9) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestMoverScoreWithoutMassOrTokens(t *testing.T) {
	east, north := metrics.WeightedToken{Vector: []float32{1, 0}}, metrics.WeightedToken{Vector: []float32{0, 1}}
	both := []metrics.WeightedToken{east, north}
	if got := metrics.MoverScore(both, both[:1]); !near(got, 1-math.Sqrt2/2, 1e-12) {
		t.Errorf("massless tokens count unequally: %v", got)
	}
	if empty, orthogonal := metrics.MoverScore(nil, both), metrics.MoverScore(both[:1], both[1:]); !near(empty, orthogonal, 1e-12) {
		t.Errorf("an empty text scores %v, and an orthogonal one %v", empty, orthogonal)
	}
}

func TestIDFCountsATokenOnceInAText(t *testing.T) {
	var idf metrics.IDF
	for _, text := range [][]int{{1, 2, 2}, {1}, {3, 1}} {
		idf.Add(text)
	}
	for token, want := range map[int]float64{1: 0, 2: math.Log(2), 9: math.Log(4)} {
		if got := idf.Of(token); !near(got, want, 1e-12) {
			t.Errorf("token %d: got %v, want %v", token, got, want)
		}
	}
}
