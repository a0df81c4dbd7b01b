package chart_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"reins/tui/internal/chart"
)

func TestSummariesEqualThoseOfThePointsThemselves(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		var c chart.Curve
		var points []chart.Point
		step := 0
		for _, count := range rapid.SliceOfN(rapid.IntRange(0, 6000), 1, 3).Draw(t, "lives") {
			step = random.IntN(step + 1)
			c.Rewind(step)
			points = slices.DeleteFunc(points, func(p chart.Point) bool { return p.Step > step })
			for range count {
				step += 1 + random.IntN(50)/49*random.IntN(9)
				points = append(points, chart.Point{Step: step, Value: float64(random.IntN(2000) - 1000)})
				c.Add(step, points[len(points)-1].Value)
			}
		}
		byValue := func(a, b chart.Point) int { return cmp.Compare(a.Value, b.Value) }
		for range 10 {
			steps := chart.Range{First: random.IntN(step + 2), Last: random.IntN(step + 2)}
			within := slices.DeleteFunc(slices.Clone(points), func(p chart.Point) bool { return !steps.Has(p.Step) })
			got := c.Summary(steps)
			if got.Count != len(within) {
				t.Fatalf("%v has %d points, not %d", steps, len(within), got.Count)
			}
			if len(within) == 0 {
				continue
			}
			sum := 0.0
			for _, point := range within {
				sum += point.Value
			}
			low, high := slices.MinFunc(within, byValue), slices.MaxFunc(within, byValue)
			least, _ := c.Extreme(steps, false)
			greatest, _ := c.Extreme(steps, true)
			if got.Low != low.Value || got.High != high.Value || math.Abs(got.Mean*float64(got.Count)-sum) > 1e-6 || least != low.Step || greatest != high.Step {
				t.Fatalf("%v: got %+v at %d and %d, want %v and %v with sum %g", steps, got, least, greatest, low, high, sum)
			}
		}
	})
}

func TestAWindowStaysWithinItsLimitsAndKeepsItsCursorInView(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var w chart.Window
		limits := chart.Range{First: 1, Last: 50}
		w.Cover(chart.Range{First: 40, Last: 50}, limits)
		number := rapid.IntRange(-200, 400)
		t.Repeat(map[string]func(*rapid.T){
			"grow or rewind": func(t *rapid.T) {
				limits.Last = rapid.IntRange(40, 300).Draw(t, "last")
				w.Cover(chart.Range{First: 40, Last: limits.Last}, limits)
			},
			"zoom": func(t *rapid.T) {
				w.Zoom(rapid.SampledFrom([]float64{0.5, 0.7, 1.4, 2}).Draw(t, "factor"), number.Draw(t, "anchor"))
			},
			"pan":    func(t *rapid.T) { w.Pan(number.Draw(t, "steps")) },
			"point":  func(t *rapid.T) { w.Point(number.Draw(t, "step")) },
			"follow": func(*rapid.T) { w.Follow() },
			"": func(t *rapid.T) {
				steps := w.Steps()
				cursor, pointing := w.Cursor()
				if steps.Empty() || steps.Union(limits) != limits || pointing && !steps.Has(cursor) || w.Following() && steps.Last != limits.Last {
					t.Fatalf("%+v shows %v", w, steps)
				}
			},
		})
	})
}
