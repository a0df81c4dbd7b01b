package chart

import "math"

// Range is the steps from First to Last, both included.
type Range struct{ First, Last int }

// NoSteps is the empty range, which adds nothing to a union.
var NoSteps = Range{math.MaxInt, math.MinInt}

// Empty reports whether the range has no step.
func (r Range) Empty() bool { return r.First > r.Last }

// Has reports whether a step lies in the range.
func (r Range) Has(step int) bool { return r.First <= step && step <= r.Last }

// Span is the distance from the first step to the last.
func (r Range) Span() int { return r.Last - r.First }

// Union spans both ranges.
func (r Range) Union(other Range) Range {
	return Range{min(r.First, other.First), max(r.Last, other.Last)}
}

func (r Range) clamp(step int) int { return min(max(step, r.First), r.Last) }

// leastSpan is as far as zooming in goes.
const leastSpan = 4

// Window is the steps that several charts show, and their one cursor. It
// follows the end of a growing record until the reader moves away.
type Window struct {
	// usual shows until the reader zooms, and limits is as far as zooming out goes.
	usual, limits Range
	// span is 0 unless the reader has zoomed.
	span int
	// held shows while holding, however the record grows.
	held    Range
	holding bool

	cursor   int
	pointing bool
}

// Cover tells the window how far the record reaches.
func (w *Window) Cover(usual, limits Range) {
	if usual.Empty() {
		*w = Window{}
		return
	}
	w.usual, w.limits, w.cursor = usual, limits, limits.clamp(w.cursor)
	if w.holding {
		w.held = w.place(w.held.First, w.held.Span())
	}
}

// place returns the range of a span that starts as near to first as the limits allow.
func (w *Window) place(first, span int) Range {
	span = min(span, w.limits.Span())
	first = min(max(first, w.limits.First), w.limits.Last-span)
	return Range{first, first + span}
}

// Steps returns the steps in view.
func (w *Window) Steps() Range {
	switch {
	case w.holding:
		return w.held
	case w.span > 0:
		return w.place(w.limits.Last, w.span)
	}
	return w.usual
}

// Cursor returns the cursor's step, if there is a cursor.
func (w *Window) Cursor() (step int, ok bool) { return w.cursor, w.pointing }

// Following reports whether new steps come into view.
func (w *Window) Following() bool { return !w.holding }

// Moved reports whether Reset would change anything.
func (w *Window) Moved() bool { return w.holding || w.span > 0 }

// Reset takes away the cursor and the zoom.
func (w *Window) Reset() { *w = Window{usual: w.usual, limits: w.limits} }

// Follow takes away the cursor, and keeps to the end at the present zoom.
func (w *Window) Follow() { w.holding, w.pointing = false, false }

// Start puts the cursor on the first of the usual steps.
func (w *Window) Start() { w.Point(w.usual.First) }

// Point puts the cursor on the nearest step there is, and brings it into view.
func (w *Window) Point(step int) {
	shown := w.Steps()
	w.cursor, w.pointing = w.limits.clamp(step), true
	w.held, w.holding = w.place(shown.First+w.cursor-shown.clamp(w.cursor), shown.Span()), true
}

// Zoom multiplies the span by a factor, and leaves the anchor where it is on the screen.
func (w *Window) Zoom(factor float64, anchor int) {
	shown := w.Steps()
	span := int(math.Round(float64(shown.Span()) * factor))
	switch usual := w.usual.Span(); {
	case shown.Span() < usual && span >= usual:
		// Zooming out rests at the usual steps before it goes on to the limits.
		w.span, w.held, w.holding = 0, w.usual, w.pointing
	case factor > 1 && shown == w.limits:
	default:
		w.span = max(span, leastSpan)
		before := float64(shown.clamp(anchor)-shown.First) / float64(max(shown.Span(), 1))
		w.show(w.place(shown.clamp(anchor)-int(math.Round(before*float64(w.span))), w.span))
	}
	w.cursor = w.Steps().clamp(w.cursor)
}

// Pan moves the view by some steps. The cursor is pushed along by its edge.
func (w *Window) Pan(steps int) {
	shown := w.Steps()
	if moved := w.place(shown.First+steps, shown.Span()); moved != shown {
		w.span = shown.Span()
		w.show(moved)
		w.cursor = moved.clamp(w.cursor)
	}
}

func (w *Window) show(steps Range) {
	w.held, w.holding = steps, w.pointing || steps.Last < w.limits.Last
}
