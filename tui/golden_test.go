package tui

import (
	"testing"

	"github.com/charmbracelet/x/exp/golden"

	"reins/engine/control"
)

// TestGolden compares whole screens with testdata. Rewrite those with -update, and read the difference.
func TestGolden(t *testing.T) {
	for _, c := range []struct {
		name          string
		width, height int
		step          int
		keys          string
		controls      []string
	}{
		{"documents", 80, 24, 0, "", nil},
		{"compare", 80, 24, 120, "enter", nil},
		{"likelihood", 80, 24, 30, "3", nil},
		{"cmdp", 80, 24, 120, "3", nil},
		{"cmdp-wide", 200, 50, 120, "3", nil},
		{"nine-likelihood", 80, 24, 40, "3", control.Controls()},
		{"nine", 80, 24, 120, "3 down down down down", control.Controls()},
		{"nine-wide", 200, 50, 120, "3", control.Controls()},
	} {
		t.Run(c.name, func(t *testing.T) {
			var frame string
			scenario(t, func(d *driver) {
				if c.step > 0 {
					d.trained("len-a", c.step, c.controls...)
				}
				d.open(c.width, c.height)
				d.press(c.keys)
				frame = d.text()
			})
			golden.RequireEqual(t, frame)
		})
	}
}
