package chart

import (
	"math"
	"slices"
	"sort"
)

// fanout is how many points, or summaries of the level below, one summary covers.
const fanout = 16

// Point is a value at a training step.
type Point struct {
	Step  int
	Value float64
}

// Curve is a series of any length, in under six bytes a point. It keeps
// summaries of 16, 256, 4096… points as they arrive, so that summing up any
// range of steps takes a few dozen additions. A nil Curve reads as empty.
type Curve struct {
	values []float32
	// stretches say where each run of consecutive steps begins.
	stretches []stretch
	// levels hold whole blocks only.
	levels [][]block
	// dropped are the steps whose value was not finite in single precision.
	dropped []int
}

type stretch struct{ step, index int }

// block sums up consecutive points. A log scale starts at leastPositive.
type block struct {
	sum                      float64
	low, high, leastPositive float32
}

var noBlock = block{low: float32(math.Inf(1)), high: float32(math.Inf(-1)), leastPositive: float32(math.Inf(1))}

func (b *block) add(values []float32) {
	for _, v := range values {
		b.sum += float64(v)
		if v < b.low {
			b.low = v
		}
		if v > b.high {
			b.high = v
		}
		if v > 0 && v < b.leastPositive {
			b.leastPositive = v
		}
	}
}

func (b *block) merge(blocks []block) {
	for _, other := range blocks {
		b.sum += other.sum
		b.low, b.high, b.leastPositive = min(b.low, other.low), max(b.high, other.high), min(b.leastPositive, other.leastPositive)
	}
}

// Add appends a point. It replaces those from its step on, so a curve never doubles back.
func (c *Curve) Add(step int, value float64) {
	if len(c.values) > 0 && step <= c.lastStep() {
		c.Rewind(step - 1)
	}
	if !(math.Abs(value) <= math.MaxFloat32) {
		c.dropped = append(c.dropped, step)
		return
	}
	if len(c.values) == 0 || step != c.lastStep()+1 {
		c.stretches = append(c.stretches, stretch{step, len(c.values)})
	}
	if c.values = append(c.values, float32(value)); len(c.values)%fanout == 0 {
		c.summarize()
	}
}

// summarize adds the block that the last point completed, and each above that this completes.
func (c *Curve) summarize() {
	b := noBlock
	b.add(c.values[len(c.values)-fanout:])
	for level := 0; ; level++ {
		if level == len(c.levels) {
			c.levels = append(c.levels, nil)
		}
		blocks := append(c.levels[level], b) //nolint:gocritic // It is stored on the next line.
		if c.levels[level] = blocks; len(blocks)%fanout != 0 {
			return
		}
		b = noBlock
		b.merge(blocks[len(blocks)-fanout:])
	}
}

// Rewind drops the points after a step.
func (c *Curve) Rewind(step int) {
	count := c.upTo(step)
	c.values = c.values[:count]
	c.stretches = c.stretches[:sort.Search(len(c.stretches), func(i int) bool { return c.stretches[i].step > step })]
	c.dropped = slices.DeleteFunc(c.dropped, func(dropped int) bool { return dropped > step })
	for level := range c.levels {
		count /= fanout
		c.levels[level] = c.levels[level][:count]
	}
}

// Len counts the points.
func (c *Curve) Len() int {
	if c == nil {
		return 0
	}
	return len(c.values)
}

func (c *Curve) lastStep() int {
	last := c.stretches[len(c.stretches)-1]
	return last.step + len(c.values) - 1 - last.index
}

// upTo counts the points at or before a step.
func (c *Curve) upTo(step int) int {
	if c == nil {
		return 0
	}
	next, end := sort.Search(len(c.stretches), func(i int) bool { return c.stretches[i].step > step }), len(c.values)
	if next == 0 {
		return 0
	}
	if next < len(c.stretches) {
		end = c.stretches[next].index
	}
	s := c.stretches[next-1]
	return s.index + min(step-s.step, end-s.index-1) + 1
}

// Point returns the i-th point.
func (c *Curve) Point(i int) Point {
	s := c.stretches[sort.Search(len(c.stretches), func(s int) bool { return c.stretches[s].index > i })-1]
	return Point{s.step + i - s.index, float64(c.values[i])}
}

// Steps spans the points.
func (c *Curve) Steps() Range {
	if c.Len() == 0 {
		return NoSteps
	}
	return Range{c.stretches[0].step, c.lastStep()}
}

// Latest returns the last point at or before a step.
func (c *Curve) Latest(step int) (Point, bool) {
	if count := c.upTo(step); count > 0 {
		return c.Point(count - 1), true
	}
	return Point{}, false
}

// At returns the value at exactly a step.
func (c *Curve) At(step int) (float64, bool) {
	point, ok := c.Latest(step)
	return point.Value, ok && point.Step == step
}

// Summary describes the points in a range of steps. Without any, only Count has a meaning.
type Summary struct {
	Count           int
	Mean, Low, High float64
	leastPositive   float64
}

// Summary sums up a range of steps.
func (c *Curve) Summary(steps Range) Summary {
	from, to := c.upTo(steps.First-1), c.upTo(steps.Last)
	if from >= to {
		return Summary{}
	}
	b := c.between(from, to)
	return Summary{to - from, b.sum / float64(to-from), float64(b.low), float64(b.high), float64(b.leastPositive)}
}

// between takes the ragged ends of a half-open range from each level, and the rest from the one above.
func (c *Curve) between(from, to int) block {
	b := noBlock
	take := func(level, from, to int) {
		if level < 0 {
			b.add(c.values[from:to])
		} else {
			b.merge(c.levels[level][from:to])
		}
	}
	for level := -1; ; level++ {
		first, end := (from+fanout-1)/fanout, to/fanout
		if first >= end {
			take(level, from, to)
			return b
		}
		take(level, from, first*fanout)
		take(level, end*fanout, to)
		from, to = first, end
	}
}

// Extreme returns the first step of the greatest value in a range, or else of the least.
func (c *Curve) Extreme(steps Range, greatest bool) (step int, ok bool) {
	from, to := c.upTo(steps.First-1), c.upTo(steps.Last)
	if from >= to {
		return 0, false
	}
	whole := c.between(from, to)
	reached := sort.Search(to-from, func(i int) bool {
		part := c.between(from, from+i+1)
		return greatest && part.high == whole.high || !greatest && part.low == whole.low
	})
	return c.Point(from + reached).Step, true
}

// smoothed is the mean of the window of steps that ends a range, or of the range if that is longer.
func (c *Curve) smoothed(steps Range, window int) float64 {
	return c.Summary(Range{min(steps.First, steps.Last-window+1), steps.Last}).Mean
}
