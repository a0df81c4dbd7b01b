package tui

import (
	"testing"

	"github.com/charmbracelet/x/exp/golden"
)

// TestGolden compares whole screens with testdata. Rewrite those with -update, and read the difference.
func TestGolden(t *testing.T) {
	for _, c := range []struct {
		name          string
		width, height int
		step          int
		keys          string
	}{
		{"documents", 80, 24, 0, ""},
		{"compare", 80, 24, 120, "enter"},
		{"likelihood", 80, 24, 30, "3"},
		{"cmdp", 80, 24, 120, "3"},
		{"cmdp-wide", 200, 50, 120, "3"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var frame string
			scenario(t, func(d *driver) {
				if c.step > 0 {
					d.trained("len-a", c.step)
				}
				d.open(c.width, c.height)
				d.press(c.keys)
				frame = d.text()
			})
			golden.RequireEqual(t, frame)
		})
	}
}
