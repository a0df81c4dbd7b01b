package chart_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"reins/tui/internal/chart"
	"reins/tui/internal/draw"
)

func series(name string, values ...float64) chart.Series {
	s := chart.Series{Name: name}
	for i, value := range values {
		s.Points = append(s.Points, chart.Point{Step: i + 1, Value: value})
	}
	return s
}

func lines(c chart.Chart, width, height int) []string {
	block := c.Draw(draw.Area{Width: width, Height: height, Theme: draw.NewTheme(true)})
	for i, line := range block {
		block[i] = ansi.Strip(line)
	}
	return block
}

func TestAwkwardSeriesAreDrawnOrExplained(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range []struct {
		name   string
		values []float64
		want   string
	}{
		{"empty", nil, "nothing yet"},
		{"one point", []float64{3}, "•"},
		{"constant", []float64{3, 3, 3}, "│────────────────────"},
		{"zeros", []float64{0, 0}, "0.0┤────────────────────"},
		{"all NaN", []float64{nan, nan}, "no value is finite"},
		{"infinite", []float64{inf, -inf}, "no value is finite"},
		{"partly finite", []float64{1, nan, 2, inf}, "2 not finite"},
		{"huge", []float64{-math.MaxFloat64, math.MaxFloat64}, "1.8e+308┤"},
	} {
		got := strings.Join(lines(chart.Chart{Series: []chart.Series{series("", c.values...)}, Empty: "nothing yet"}, 40, 7), "\n")
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: no %q in\n%s", c.name, c.want, got)
		}
	}
}

func TestOneSpikeInAHundredThousandPointsShows(t *testing.T) {
	for _, spike := range []float64{9, -9} {
		values := make([]float64, 100_000)
		values[61_803] = spike
		block := lines(chart.Chart{Series: []chart.Series{series("", values...)}}, 40, 9)
		tip := block[1]
		if spike < 0 {
			tip = block[7]
		}
		if !strings.Contains(tip, "9.0┤") || strings.Count(tip, "│") != 3 {
			t.Errorf("the spike of %g is lost:\n%s", spike, strings.Join(block, "\n"))
		}
	}
}

func TestChecksAndThresholdLieAtTheirStepAndValue(t *testing.T) {
	got := strings.Join(lines(chart.Chart{
		Title:     "cost",
		Series:    []chart.Series{series("", 4, 4, 4, 3, 2, 2, 2, 2, 2, 2, 2, 2)},
		Checks:    []chart.Point{{Step: 1, Value: 3}, {Step: 12, Value: 0}},
		Threshold: new(1.0),
		Resumes:   []int{8},
	}, 20, 7), "\n")
	want := strings.TrimSpace(`
╭─ cost ──── 2.00 ─╮
│ 4.0┤───╮   ┊     │
│    │●  ╰╮  ┊     │
│    │    ╰─────── │
│    │┄┄┄┄┄┄┄┄┄┄┄┄ │
│ 0.0┤       ┊   ● │
╰─ ┄ 1 ───── 1–12 ─╯`)
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLinesThatEndTogetherAreEachNamed(t *testing.T) {
	got := strings.Join(lines(chart.Chart{Series: []chart.Series{series("one", 1, 0), series("two", 2, 0), series("three", 3, 0)}}, 40, 7), "\n")
	for _, name := range []string{"one", "two", "three"} {
		if !strings.Contains(got, name) {
			t.Errorf("%s is not named in\n%s", name, got)
		}
	}
}

func TestAnyValuesFillAnySizeExactly(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, math.NaN(), math.Inf(-1), math.MaxFloat64, math.SmallestNonzeroFloat64}))
	rapid.Check(t, func(t *rapid.T) {
		c := chart.Chart{Threshold: new(value.Draw(t, "threshold")), FromZero: rapid.Bool().Draw(t, "from zero"), Resumes: []int{0, 3, 999}}
		for _, values := range rapid.SliceOfN(rapid.SliceOf(value), 0, 4).Draw(t, "series") {
			c.Series = append(c.Series, series("name", values...))
		}
		width, height := rapid.IntRange(0, 60).Draw(t, "width"), rapid.IntRange(0, 15).Draw(t, "height")
		block := lines(c, width, height)
		if len(block) != height {
			t.Fatalf("%d lines", len(block))
		}
		for _, line := range block {
			if draw.Width(line) != width {
				t.Fatalf("%q is not %d wide", line, width)
			}
		}
	})
}

func TestAMissingStepIsAGap(t *testing.T) {
	cost := series("", 2, 2, 2, 0, 0, 0, 2, 0, 0, 2, 2, 2)
	cost.Points = slices.DeleteFunc(cost.Points, func(p chart.Point) bool { return p.Value == 0 })
	for gaps, want := range map[bool]string{true: "2.0┤───   •  ─── │", false: "2.0┤──────────── │"} {
		cost.Gaps = gaps
		if got := lines(chart.Chart{Series: []chart.Series{cost}, FromZero: true}, 20, 7); !strings.HasSuffix(got[1], want) {
			t.Errorf("no %q in\n%s", want, strings.Join(got, "\n"))
		}
	}
}
