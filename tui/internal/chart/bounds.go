package chart

import (
	"math"
	"strconv"
	"strings"
)

// bounds are the steps and values that a chart spans.
type bounds struct {
	first, last int
	low, high   float64
}

func (b *bounds) empty() bool { return b.first > b.last }

func (b *bounds) include(v float64) { b.low, b.high = min(b.low, v), max(b.high, v) }

// open gives a constant series a range to lie in.
func (b *bounds) open() {
	if b.halfSpan() > 0 {
		return
	}
	if margin := math.Abs(b.low) / 10; margin > 0 {
		b.low, b.high = max(b.low-margin, -math.MaxFloat64), min(b.high+margin, math.MaxFloat64)
	} else {
		b.high = 1
	}
}

// halfSpan is halved because the whole may overflow.
func (b *bounds) halfSpan() float64 { return b.high/2 - b.low/2 }

// height places a value between 0 at the bottom and 1 at the top.
func (b *bounds) height(v float64) float64 {
	return min(max((v/2-b.low/2)/b.halfSpan(), 0), 1)
}

// labels returns a text for each row from the top: its value on the first, the
// last and evenly spaced rows between, and nothing on the others.
func (b *bounds) labels(rows int) []string {
	labels := make([]string, rows)
	if rows < 2 {
		return labels
	}
	gaps := max((rows-1)/3, 1)
	for i := range gaps + 1 {
		row := (i*(rows-1) + gaps/2) / gaps
		down := float64(row) / float64(rows-1)
		labels[row] = b.format(b.high*(1-down) + b.low*down)
	}
	return labels
}

// format gives every label the same decimals, enough to tell them apart.
func (b *bounds) format(v float64) string {
	decimals := 1 - int(math.Floor(math.Log10(b.halfSpan())+math.Log10(2)))
	if decimals > 5 || max(-b.low, b.high) >= 1e6 {
		return strconv.FormatFloat(v, 'g', 3, 64)
	}
	label := strconv.FormatFloat(v, 'f', max(decimals, 0), 64)
	if strings.Trim(label, "-0.") == "" {
		return strings.TrimPrefix(label, "-")
	}
	return label
}
