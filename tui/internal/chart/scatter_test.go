package chart

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"reins/tui/internal/draw"
)

func drawDots(width, height int, dots ...Dot) string {
	lines := Scatter{Dots: dots, Empty: "no dots"}.Draw(draw.Area{Width: width, Height: height, Theme: draw.NewTheme(true)})
	return ansi.Strip(strings.Join(lines, "\n"))
}

func dotAt(name string, x, y float64) Dot {
	return Dot{Name: name, Mark: "●", X: x, Y: y, Low: y - 1, High: y + 1}
}

func TestEveryDotOfACrowdIsNamedOnce(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		dots := []Dot{dotAt("<far>", 10, 20)}
		for i := range 9 {
			dots = append(dots, dotAt(fmt.Sprintf("<name %d>", i), 100-float64(random.IntN(3)*random.IntN(20)), 30+float64(random.IntN(10))))
		}
		plot := drawDots(80, 18, dots...)
		for _, dot := range dots {
			if strings.Count(plot, dot.Name) != 1 {
				t.Fatalf("%s is not named once in\n%s", dot.Name, plot)
			}
		}
	}
}

func TestDotsThatCoincideShareAMarkAndALeader(t *testing.T) {
	plot := drawDots(60, 12, dotAt("a", 100, 30), dotAt("b", 100, 30), dotAt("c", 100, 30), dotAt("far", 0, 20))
	if !strings.Contains(plot, "b ◉ a") || !strings.Contains(plot, "╭ c") && !strings.Contains(plot, "╰ c") {
		t.Fatalf("drew\n%s", plot)
	}
}

func TestAScatterPlotTakesAnyValues(t *testing.T) {
	for value, want := range map[float64]string{0: "only", 100: "only", -1e-9: "only", math.MaxFloat64: "only", math.Inf(1): "no dots"} {
		if plot := drawDots(60, 12, dotAt("only", value, value)); !strings.Contains(plot, want) {
			t.Errorf("for %g drew\n%s", value, plot)
		}
	}
}
