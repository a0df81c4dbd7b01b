package export

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"reins/engine/report"
	"reins/metrics"
)

// Table gives its cells on demand, so that a long one costs nothing in a format that leaves it out.
type Table struct {
	// Name is what the table is chosen by.
	Name, Title string
	// About follows the title, to say how the table is read.
	About   string
	Rows    int
	Columns []Column
	// Records marks a table for programs. CSV and JSON Lines take the first such, and the other formats pass over them.
	Records bool
}

// Column is known to programs by its Key, and to people by its Title.
type Column struct {
	Key, Title string
	Cell       func(row int) Cell
}

// Field is a Column of a table whose rows are of type T.
type Field[T any] struct {
	Key, Title string
	Cell       func(T) Cell
}

// Of returns the table with a row for each item, and the fields as further columns.
func Of[T any](t Table, items []T, fields ...Field[T]) Table {
	t.Rows = len(items)
	for _, f := range fields {
		t.Columns = append(t.Columns, Column{Key: f.Key, Title: f.Title, Cell: func(row int) Cell { return f.Cell(items[row]) }})
	}
	return t
}

// any reports whether some cell of a column passes a test.
func (t Table) any(column Column, test func(Cell) bool) bool {
	for row := range t.Rows {
		if test(column.Cell(row)) {
			return true
		}
	}
	return false
}

// numeric reports whether a column is set flush right.
func (t Table) numeric(column Column) bool {
	return t.any(column, func(c Cell) bool { return c.kind == numberCell })
}

// prose reports whether a column holds sentences.
func (t Table) prose(column Column) bool {
	return t.any(column, func(c Cell) bool { return c.kind == proseCell })
}

// filled leaves out the columns that are blank throughout.
func (t Table) filled() Table {
	t.Columns = slices.DeleteFunc(slices.Clone(t.Columns), func(column Column) bool {
		return t.Rows > 0 && !t.any(column, func(c Cell) bool { return c.kind != blankCell })
	})
	return t
}

type cellKind int

const (
	blankCell cellKind = iota
	textCell
	proseCell
	numberCell
	flagCell
)

// Cell is a typed value. The zero Cell is blank.
type Cell struct {
	kind cellKind
	text string
	yes  bool

	number float64
	// decimals are those shown to people, or if negative, significant digits. Programs get every digit.
	decimals  int
	interval  bool
	low, high float64
	tested    bool
	p         float64
}

// Text is a name or a label. An empty one is blank.
func Text(text string) Cell {
	if text == "" {
		return Cell{}
	}
	return Cell{kind: textCell, text: text}
}

// Prose is sentences, which are wrapped and keep their line breaks.
func Prose(text string) Cell { return Cell{kind: proseCell, text: text} }

// Flag is yes or no.
func Flag(yes bool) Cell { return Cell{kind: flagCell, yes: yes} }

// Count is a whole number.
func Count(n int) Cell { return Number(float64(n), 0) }

// Number is shown with so many decimals.
func Number(value float64, decimals int) Cell {
	return Cell{kind: numberCell, number: value, decimals: decimals}
}

// Estimate is a mean with its interval.
func Estimate(e metrics.Estimate, decimals int) Cell {
	return Cell{kind: numberCell, number: e.Mean, decimals: decimals, interval: true, low: e.Low, high: e.High}
}

// Tested adds the p-value of a number's difference from another, which stars it if that is significant.
func (c Cell) Tested(p float64) Cell {
	c.tested, c.p = true, p
	return c
}

// rounded is a number of any size, shown to three significant digits.
func rounded(value float64) Cell { return Number(value, -3) }

func optional(value *float64, decimals int) Cell {
	if value == nil {
		return Cell{}
	}
	return Number(*value, decimals)
}

func lookUp(values map[string]float64, name string, decimals int) Cell {
	if value, has := values[name]; has {
		return Number(value, decimals)
	}
	return Cell{}
}

// nonZero is blank for 0, which in a request means that nothing was asked.
func nonZero(n int) Cell {
	if n == 0 {
		return Cell{}
	}
	return Count(n)
}

func list(items []string) Cell { return Text(strings.Join(items, "; ")) }

func (c Cell) starred() bool { return c.tested && c.p < report.Significance }

// shown is the value for people, without its interval or star, and not yet escaped.
func (c Cell) shown() string {
	switch {
	case c.kind == numberCell:
		return c.digits(c.number)
	case c.kind == flagCell && c.yes:
		return "yes"
	case c.kind == flagCell:
		return "no"
	}
	return c.text
}

// bounds is the interval for people, or "".
func (c Cell) bounds() string {
	if !c.interval {
		return ""
	}
	return "[" + c.digits(c.low) + ", " + c.digits(c.high) + "]"
}

func (c Cell) digits(value float64) string {
	var text string
	switch {
	case math.IsInf(value, 0):
		text = strings.NewReplacer("+", "", "Inf", "∞").Replace(strconv.FormatFloat(value, 'g', -1, 64))
	case c.decimals < 0:
		text = strconv.FormatFloat(value, 'g', -c.decimals, 64)
	case math.Abs(value) >= 1e12:
		text = strconv.FormatFloat(value, 'g', 3, 64)
	default:
		text = strconv.FormatFloat(value, 'f', c.decimals, 64)
	}
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return strings.ReplaceAll(text, "-", "−")
}

func finite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }
