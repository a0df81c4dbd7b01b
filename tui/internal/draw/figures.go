package draw

import (
	"fmt"
	"math"
	"strconv"
)

// Figure writes a measurement in about five characters.
func Figure(v float64) string {
	switch size := math.Abs(v); {
	case size == 0:
		return "0"
	case size < 0.0001 || size >= 100_000:
		return fmt.Sprintf("%.1e", v)
	case size < 0.01:
		return fmt.Sprintf("%.2g", v)
	case size < 1:
		return fmt.Sprintf("%.3f", v)
	case size < 100:
		return fmt.Sprintf("%.2f", v)
	}
	return fmt.Sprintf("%.0f", v)
}

// Fixed writes a number with so many decimals.
func Fixed(value float64, decimals int) string { return strconv.FormatFloat(value, 'f', decimals, 64) }

// Optional is Fixed, or a dash for nil.
func Optional(value *float64, decimals int) string {
	if value == nil {
		return "–"
	}
	return Fixed(*value, decimals)
}

// Duration writes a number of seconds as 45s, 6m or 1h05m.
func Duration(seconds float64) string {
	whole := int(math.Round(max(seconds, 0)))
	minutes := (whole + 30) / 60
	switch {
	case whole < 100:
		return fmt.Sprintf("%ds", whole)
	case minutes < 60:
		return fmt.Sprintf("%dm", minutes)
	}
	return fmt.Sprintf("%dh%02dm", minutes/60, minutes%60)
}

// Percent writes a part of 1, rounding down so that only the whole is 100%.
func Percent(part float64) string { return fmt.Sprintf("%d%%", int(part*100+1e-9)) }

// Count writes a number with its noun, which takes an s in the plural.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
