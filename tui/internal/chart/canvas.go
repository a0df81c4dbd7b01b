package chart

import (
	"strings"

	"charm.land/lipgloss/v2"

	"reins/tui/internal/draw"
)

// canvas is the grid of cells inside a chart's axis. Later marks cover earlier ones.
type canvas struct {
	Plot
	theme *draw.Theme
	cells []cell
	// inks begin with none, for the blank cells.
	inks         []escapes
	muted, faint ink
}

type cell struct {
	mark rune
	ink  ink
}

// ink indexes a canvas's inks.
type ink int

// escapes turn a style on and off. Rendering each piece of line by itself would take most of a frame.
type escapes struct{ on, off string }

func newCanvas(theme *draw.Theme, plot Plot) *canvas {
	c := &canvas{Plot: plot, theme: theme, cells: make([]cell, plot.Width*plot.scale.rows), inks: make([]escapes, 1)}
	c.muted, c.faint = c.ink(theme.Muted), c.ink(theme.Faint)
	return c
}

func (c *canvas) ink(style lipgloss.Style) ink {
	const probe = "¤"
	on, off, _ := strings.Cut(style.Render(probe), probe)
	c.inks = append(c.inks, escapes{on, off})
	return ink(len(c.inks) - 1)
}

func (c *canvas) at(column, row int) *cell { return &c.cells[row*c.Width+column] }

func (c *canvas) rule(column, top, bottom int, mark cell) {
	for row := top; row <= bottom; row++ {
		*c.at(column, row) = mark
	}
}

func (c *canvas) write(line *strings.Builder, text string, with ink) {
	line.WriteString(c.inks[with].on)
	line.WriteString(text)
	line.WriteString(c.inks[with].off)
}

// writeRow styles each run of like cells once. Blanks go with any run.
func (c *canvas) writeRow(line *strings.Builder, row int) {
	var current ink
	for _, cell := range c.cells[row*c.Width : (row+1)*c.Width] {
		if cell.ink == 0 {
			line.WriteByte(' ')
			continue
		}
		if cell.ink != current {
			line.WriteString(c.inks[current].off)
			line.WriteString(c.inks[cell.ink].on)
			current = cell.ink
		}
		line.WriteRune(cell.mark)
	}
	line.WriteString(c.inks[current].off)
}
