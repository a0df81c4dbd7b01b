package chart

import (
	"math"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/guptarohit/asciigraph"

	"reins/tui/internal/draw"
)

// canvas is the grid of cells inside a chart's axis. Later marks cover earlier ones.
type canvas struct {
	draw.Area
	bounds bounds
	cells  []cell
}

type cell struct {
	mark  string
	style *lipgloss.Style
}

func newCanvas(a draw.Area, b bounds) *canvas {
	return &canvas{Area: a, bounds: b, cells: make([]cell, a.Width*a.Height)}
}

func (c *canvas) row(v float64) int {
	return int(math.Round((1 - c.bounds.height(v)) * float64(c.Height-1)))
}

func (c *canvas) column(step int) int {
	steps := max(c.bounds.last-c.bounds.first, 1)
	return ((step-c.bounds.first)*(c.Width-1) + steps/2) / steps
}

func (c *canvas) set(column, row int, mark string, style *lipgloss.Style) {
	c.cells[row*c.Width+column] = cell{mark, style}
}

func (c *canvas) paint(chart Chart) {
	for _, step := range chart.Resumes {
		if step < c.bounds.first || step > c.bounds.last {
			continue
		}
		for row := range c.Height {
			c.set(c.column(step), row, ResumeMark, &c.Muted)
		}
	}
	if chart.Threshold != nil && finite(*chart.Threshold) {
		for column := range c.Width {
			c.set(column, c.row(*chart.Threshold), ThresholdMark, &c.Muted)
		}
	}
	for _, series := range chart.Series {
		buckets := c.reduce(series.Points)
		c.paintExtremes(buckets, &series.Style)
		for _, stretch := range stretches(buckets, series.Gaps) {
			c.paintLine(stretch, &series.Style)
		}
	}
	for _, check := range chart.Checks {
		if finite(check.Value) {
			c.set(c.column(check.Step), c.row(check.Value), CheckMark, &c.Strong)
		}
	}
}

// bucket sums up the points that fall in one column.
type bucket struct {
	count           int
	first, last     int
	mean, low, high float64
}

func (c *canvas) reduce(points []Point) []bucket {
	buckets := make([]bucket, c.Width)
	for _, point := range points {
		if !finite(point.Value) {
			continue
		}
		b, v := &buckets[c.column(point.Step)], point.Value
		if b.count++; b.count == 1 {
			b.low, b.high, b.first = v, v, point.Step
		}
		b.last = point.Step
		n := float64(b.count)
		b.mean, b.low, b.high = b.mean+(v/n-b.mean/n), min(b.low, v), max(b.high, v)
	}
	return buckets
}

// stretches divides the buckets, if there are to be gaps, wherever a step is
// missing between two columns. Each stretch keeps its columns' places.
func stretches(buckets []bucket, gaps bool) [][]bucket {
	if !gaps {
		return [][]bucket{buckets}
	}
	var all [][]bucket
	last := 0
	for column, b := range buckets {
		if b.count == 0 {
			continue
		}
		if len(all) == 0 || b.first > last+1 {
			all = append(all, make([]bucket, len(buckets)))
		}
		all[len(all)-1][column], last = b, b.last
	}
	return all
}

// paintExtremes dots what the mean hides, and joins a spike to its line.
func (c *canvas) paintExtremes(buckets []bucket, style *lipgloss.Style) {
	for column, b := range buckets {
		if b.count < 2 {
			continue
		}
		mean := c.row(b.mean)
		for _, value := range []float64{b.low, b.high} {
			// Less than a row from the mean, only rounding would set it apart.
			if math.Abs(c.bounds.height(value)-c.bounds.height(b.mean))*float64(c.Height-1) < 1 {
				continue
			}
			extreme := c.row(value)
			top, bottom := min(mean, extreme), max(mean, extreme)
			if bottom-top >= c.Height*3/4 {
				for row := top; row <= bottom; row++ {
					c.set(column, row, "│", style)
				}
			} else if c.cells[extreme*c.Width+column].style == nil {
				c.set(column, extreme, ExtremeMark, &c.Faint)
			}
		}
	}
}

func (c *canvas) paintLine(buckets []bucket, style *lipgloss.Style) {
	levels, start, end := c.levels(buckets)
	if start < 0 {
		return
	}
	if start == end {
		c.set(start, c.row(buckets[start].mean), "•", style)
		return
	}
	// asciigraph draws the move from one value to the next in each column, so the first is doubled.
	top := float64(c.Height - 1)
	plot := asciigraph.Plot(append([]float64{levels[start]}, levels[start:end+1]...),
		asciigraph.Height(c.Height-1), asciigraph.LowerBound(0), asciigraph.UpperBound(top))
	for row, line := range strings.Split(plot, "\n") {
		afterAxis := []rune(line[strings.IndexAny(line, "┤┼"):])[1:]
		for i, mark := range afterAxis {
			if mark != ' ' {
				c.set(start+i, row, string(mark), style)
			}
		}
	}
}

// levels gives each column from start to end its rows above the bottom,
// going straight across the columns that have no point.
func (c *canvas) levels(buckets []bucket) (levels []float64, start, end int) {
	levels, start, end = make([]float64, c.Width), -1, -1
	for column, b := range buckets {
		if b.count == 0 {
			continue
		}
		if start < 0 {
			start, end = column, column
		}
		from, to := c.bounds.height(buckets[end].mean), c.bounds.height(b.mean)
		for between := end + 1; between < column; between++ {
			along := float64(between-end) / float64(column-end)
			levels[between] = math.Round((from + along*(to-from)) * float64(c.Height-1))
		}
		levels[column], end = float64(c.Height-1-c.row(b.mean)), column
	}
	return levels, start, end
}

// line renders a row, styling each run of like cells once.
func (c *canvas) line(row int) string {
	var line, run strings.Builder
	cells := c.cells[row*c.Width : (row+1)*c.Width]
	for i, cell := range cells {
		if cell.style == nil {
			line.WriteByte(' ')
			continue
		}
		run.WriteString(cell.mark)
		if i == len(cells)-1 || cells[i+1].style != cell.style {
			line.WriteString(cell.style.Render(run.String()))
			run.Reset()
		}
	}
	return line.String()
}
