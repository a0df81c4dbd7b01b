package audit

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reins/internal/expect"
)

func TestPercentilesAreByNearestRank(t *testing.T) {
	l := counts{2: 10, 7: 9, 40: 1}.lengths()
	expect.Equal(t, "figures", []int{l.Count, l.Min, l.Median, l.P95, l.Max}, []int{20, 2, 2, 7, 40})
	expect.Equal(t, "mean", l.Mean, 6.15)
}

func TestOneBookGoesInTheTail(t *testing.T) {
	expect.Equal(t, "bars", counts{3: 100, 12: 100, 90_000: 1}.lengths().Bars(4), []Bar{{0, 4, 100, false}, {5, 9, 0, false}, {10, 14, 100, false}, {15, 90_000, 1, true}})
}

func TestBarsHoldEveryTextOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := counts(rapid.MapOfN(rapid.IntRange(0, 100_000), rapid.IntRange(1, 500), 1, 30).Draw(t, "counts"))
		most := rapid.IntRange(2, 80).Draw(t, "most")
		bars, next := c.lengths().Bars(most), 0
		for _, bar := range bars {
			if bar.From != next || bar.Count != c.above(bar.From-1)-c.above(bar.To) {
				t.Fatalf("%+v in %+v", bar, bars)
			}
			next = bar.To + 1
		}
		if len(bars) > most || c.above(next-1) > 0 {
			t.Fatalf("got %+v", bars)
		}
	})
}

// The values are those of SciPy's binomtest(k, 100).proportion_ci(method="wilson").
func TestIntervalsAreWilsons(t *testing.T) {
	for count, want := range map[int][2]float64{0: {0, 0.036993}, 30: {0.218949, 0.395849}} {
		if got := (Sample{100, 1000}).share(count); math.Abs(got.Low-want[0])+math.Abs(got.High-want[1]) > 2e-6 {
			t.Errorf("got %+v, want %v", got, want)
		}
	}
}

func TestASampleKeepsToItsBytesAndDrawsFromTheWholeCorpus(t *testing.T) {
	r := newReservoir(1, 1000, 400*100)
	for i := range 10_000 {
		r.offer(pair{document: fmt.Sprintf("%-100d", i/5000)})
	}
	early := 0
	for _, held := range r.held {
		early += strings.Count(held.document, "0")
	}
	if len(r.held) != 400 || early < 170 || early > 230 {
		t.Errorf("%d of %d are from the first half", early, len(r.held))
	}
}
