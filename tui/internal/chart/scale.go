package chart

import (
	"math"
	"strconv"
	"strings"
)

// floorLabel marks the row that a log scale sets aside for the values that it cannot place.
const floorLabel = "≤0"

// scale places values on rows. On a log scale, low and high are logarithms.
type scale struct {
	low, high float64
	log       bool
	// floor is true when a log scale has a value at or below 0.
	floor bool
	rows  int
}

func newScale(log bool, rows int) scale {
	return scale{low: math.Inf(1), high: math.Inf(-1), log: log, rows: rows}
}

func (s *scale) empty() bool { return s.low > s.high }

func (s *scale) include(v float64) {
	switch {
	case !finite(v):
		return
	case s.log && v <= 0:
		s.floor = true
		return
	case s.log:
		v = math.Log10(v)
	}
	s.low, s.high = min(s.low, v), max(s.high, v)
}

func (s *scale) includeAll(points Summary) {
	if points.Count > 0 {
		s.include(points.Low)
		s.include(points.High)
		s.include(points.leastPositive)
	}
}

// open gives a constant series a range to lie in.
func (s *scale) open() {
	switch margin := math.Abs(s.low) / 10; {
	case s.halfSpan() > 0:
	case s.log:
		s.low, s.high = s.low-1, s.high+1
	case margin > 0:
		s.low, s.high = max(s.low-margin, -math.MaxFloat64), min(s.high+margin, math.MaxFloat64)
	default:
		s.high = 1
	}
}

// halfSpan is halved because the whole may overflow.
func (s *scale) halfSpan() float64 { return s.high/2 - s.low/2 }

// base is the level of the least value that has a place.
func (s *scale) base() int {
	if s.floor {
		return 1
	}
	return 0
}

// level is how many rows above the bottom a value lies.
func (s *scale) level(v float64) float64 {
	if s.log {
		if v <= 0 {
			return 0
		}
		v = math.Log10(v)
	}
	height := min(max((v/2-s.low/2)/s.halfSpan(), 0), 1)
	return float64(s.base()) + height*float64(s.rows-1-s.base())
}

func (s *scale) row(v float64) int { return s.rows - 1 - int(math.Round(s.level(v))) }

// labels returns a text for each row from the top: its value on the first, the
// last and evenly spaced rows between, and nothing on the others.
func (s *scale) labels() []string {
	labels, last := make([]string, s.rows), s.rows-1-s.base()
	if s.rows < 2 {
		return labels
	}
	gaps := max(last/3, 1)
	for i := range gaps + 1 {
		row := (i*last + gaps/2) / gaps
		down := float64(row) / float64(max(last, 1))
		labels[row] = s.format(s.high*(1-down) + s.low*down)
	}
	if s.floor {
		labels[s.rows-1] = floorLabel
	}
	return labels
}

// format gives every label of a linear scale the same decimals, enough to tell them apart.
func (s *scale) format(v float64) string {
	// The slack keeps a span such as 0.1 from gaining a decimal in single precision.
	decimals := 1 - int(math.Floor(math.Log10(s.halfSpan())+math.Log10(2)+1e-5))
	if s.log {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(math.Pow(10, v), 'g', min(max(decimals+1, 2), 7), 64), 64)
		return strconv.FormatFloat(rounded, 'g', -1, 64)
	}
	if decimals > 5 || max(-s.low, s.high) >= 1e6 {
		return strconv.FormatFloat(v, 'g', 3, 64)
	}
	label := strconv.FormatFloat(v, 'f', max(decimals, 0), 64)
	if strings.Trim(label, "-0.") == "" {
		return strings.TrimPrefix(label, "-")
	}
	return label
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// round widens a linear scale to round values, about so many gaps apart or fewer, and returns those.
func (s *scale) round(gaps int) (values []float64) {
	// Alone, a value such as 100% is shown against 0.
	if s.halfSpan() == 0 {
		s.include(0)
	}
	s.open()
	least := s.halfSpan() / float64(gaps) * 2
	step := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= least {
			step *= factor
			break
		}
	}
	first, last := math.Floor(s.low/step), math.Ceil(s.high/step)
	if !finite(first*step) || !finite(last*step) || first == last {
		return nil
	}
	s.low, s.high = first*step, last*step
	for i := range int(last-first) + 1 {
		values = append(values, (first+float64(i))*step)
	}
	return values
}

// roundLabels is labels with round values, each on its nearest row. Rows are too few to widen the scale for them.
func (s *scale) roundLabels() []string {
	labels, wider := make([]string, s.rows), *s
	for _, value := range wider.round(max(s.rows/2, 3)) {
		if s.low <= value && value <= s.high {
			labels[s.row(value)] = roundLabel(value)
		}
	}
	return labels
}
