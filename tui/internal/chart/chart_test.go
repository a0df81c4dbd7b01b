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
	s := chart.Series{Name: name, Curve: &chart.Curve{}}
	for i, value := range values {
		s.Curve.Add(i+1, value)
	}
	return s
}

func curve(points ...chart.Point) *chart.Curve {
	c := &chart.Curve{}
	for _, point := range points {
		c.Add(point.Step, point.Value)
	}
	return c
}

func area(width, height int) draw.Area {
	return draw.Area{Width: width, Height: height, Theme: draw.NewTheme(true)}
}

func looksLike(t *testing.T, c chart.Chart, want string) {
	t.Helper()
	rows := strings.Split(strings.TrimSpace(want), "\n")
	if got := lines(c, draw.Width(rows[0]), len(rows)); !slices.Equal(got, rows) {
		t.Errorf("got\n%s\nwant%s", strings.Join(got, "\n"), want)
	}
}

func lines(c chart.Chart, width, height int) []string {
	block, _ := c.Draw(area(width, height))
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
		{"huge", []float64{-math.MaxFloat32, math.MaxFloat32}, "3.4e+38┤"},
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

func TestChecksMarksAndThresholdsLieAtTheirStepAndValue(t *testing.T) {
	cost := series("", 4, 4, 4, 3, 2, 2, 2, 2, 2, 2, 2, 2)
	cost.Checks = curve(chart.Point{Step: 1, Value: 3}, chart.Point{Step: 12, Value: 0})
	looksLike(t, chart.Chart{
		Title: "cost", Series: []chart.Series{cost}, Marks: []chart.Mark{{Step: 8, Sign: 'E'}},
		Thresholds: []chart.Point{{Step: 0, Value: 1}, {Step: 9, Value: 3}}, ThresholdLabel: "3",
	}, `
╭─ cost ──── 2.00 ─╮
│ 4.0┤───╮   E     │
│    │●  ╰╮  ┊┄┄┄┄ │
│    │    ╰─────── │
│    │┄┄┄┄┄┄┄┊     │
│ 0.0┤       ┊   ● │
╰─ ┄ 3 ───── 1–12 ─╯`)
}

func TestTheCursorReadsEveryOverlaidLine(t *testing.T) {
	first, second := series("─", 0, 0, 0, 0, 1, 1, 1, 1), series("═", 4, 4, 3, 3, 3, 3)
	second.Stroke = 1
	looksLike(t, chart.Chart{Series: []chart.Series{first, second}, Cursor: new(3)}, `
╭──────────────────────╮
│ 4.0┤══╗              │
│    │  ╚══   ═ 3.00   │
│    │  ▼              │
│    │  │╭───          │
│ 0.0┤───╯    ─ 0      │
╰──────────────── 1–8 ─╯`)
}

func TestALogScaleSetsARowAsideForZeroAndBelow(t *testing.T) {
	looksLike(t, chart.Chart{Log: true, Series: []chart.Series{series("", 1000, 1000, 100, 100, 10, 10, 1, 1, 0, 0, -5)}}, `
╭─────────── -5.00 ─╮
│ 1000┤──╮          │
│     │  ╰─╮        │
│     │    ╰──╮     │
│    1┤       ╰─╮   │
│   ≤0┤         ╰── │
╰─ log ────── 1–11 ─╯`)
	if got := lines(chart.Chart{Log: true, Series: []chart.Series{series("", 0, -1)}}, 50, 5); !strings.Contains(got[2], "nothing above 0") {
		t.Errorf("not explained:\n%s", strings.Join(got, "\n"))
	}
}

func TestSmoothingIsDrawnOverTheRawLine(t *testing.T) {
	looksLike(t, chart.Chart{Smoothing: 4, Series: []chart.Series{series("", 0, 0, 0, 0, 4, 4, 4, 4, 4, 4, 0, 0)}}, `
╭──── 0 mean 2.00 ─╮
│ 4.0┤    ···╭──╮  │
│    │    · ╭╯  ╰╮ │
│    │    ·╭╯   ·╰ │
│    │    ╭╯    ·  │
│ 0.0┤────╯     ·· │
╰─────────── 1–12 ─╯`)
}

func TestAClickOnASpikeFindsItsStep(t *testing.T) {
	values := make([]float64, 100_000)
	values[61_802] = 9
	c := chart.Chart{Series: []chart.Series{series("", values...)}}
	_, plot := c.Draw(area(40, 9))
	x := slices.Index([]rune(lines(c, 40, 9)[1])[1:], '│') + 1
	if tip, foot := plot.Pick(x, 1), plot.Pick(x, 7); tip != 61_803 || foot != plot.StepAt(x) {
		t.Errorf("the tip is step %d, and the foot step %d", tip, foot)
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
	value := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-9, 9), rapid.SampledFrom([]float64{0, math.NaN(), math.Inf(-1), math.MaxFloat64, math.SmallestNonzeroFloat64}))
	rapid.Check(t, func(t *rapid.T) {
		c := chart.Chart{
			Thresholds: []chart.Point{{Step: 2, Value: value.Draw(t, "threshold")}}, Marks: []chart.Mark{{Step: 3, Sign: 'R'}, {Step: 999, Sign: 'R'}},
			FromZero: rapid.Bool().Draw(t, "from zero"), Log: rapid.Bool().Draw(t, "log"), Smoothing: rapid.IntRange(0, 5).Draw(t, "smoothing"),
			Cursor: rapid.Ptr(rapid.IntRange(0, 30), true).Draw(t, "cursor"),
			Steps:  chart.Range{First: rapid.IntRange(0, 9).Draw(t, "first"), Last: rapid.IntRange(0, 200).Draw(t, "last")},
		}
		for i, values := range rapid.SliceOfN(rapid.SliceOf(value), 0, chart.Strokes).Draw(t, "series") {
			s := series("名前", values...)
			s.Stroke, s.Gaps, s.Checks = chart.Stroke(i), i%2 == 0, curve(chart.Point{Step: 5, Value: value.Draw(t, "check")})
			c.Series = append(c.Series, s)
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
	cost := series("", 2, 2, 2)
	for _, step := range []int{7, 10, 11, 12} {
		cost.Curve.Add(step, 2)
	}
	for gaps, want := range map[bool]string{true: "2.0┤───   •  ─── │", false: "2.0┤──────────── │"} {
		cost.Gaps = gaps
		if got := lines(chart.Chart{Series: []chart.Series{cost}, FromZero: true}, 20, 7); !strings.HasSuffix(got[1], want) {
			t.Errorf("no %q in\n%s", want, strings.Join(got, "\n"))
		}
	}
}
