package stats

import (
	"math"
	"testing"
)

// unitsOf reads a string for each rater, with a digit for each unit and a dot for a missing rating.
func unitsOf(raters ...string) [][]float64 {
	units := make([][]float64, len(raters[0]))
	for _, ratings := range raters {
		for i, digit := range ratings {
			rating := float64(digit - '0')
			if digit == '.' {
				rating = math.NaN()
			}
			units[i] = append(units[i], rating)
		}
	}
	return units
}

// The values were recorded from version 0.9.0 of the Python package krippendorff.
func TestKrippendorffAgreesWithTheReference(t *testing.T) {
	for name, c := range map[string]struct {
		raters []string
		want   [3]float64
	}{
		"four raters with gaps": {
			[]string{"123321412...", "1233224125.3", ".3332342251.", "12332441251."},
			[3]float64{0.743421052631579, 0.8153875037548814, 0.8491071428571428},
		},
		"a value that nobody gave": {
			[]string{"5541.525.4", "45.25514.5", "5.5142.515"},
			[3]float64{-0.02923976608187151, 0.4009153318077803, 0.697594501718213},
		},
		"yes and no": {
			[]string{"0100000010", "1110010000"},
			[3]float64{0.09523809523809534, 0.09523809523809534, 0.09523809523809534},
		},
	} {
		for i, level := range []Level{Nominal, Ordinal, Interval} {
			if got, defined := Krippendorff(unitsOf(c.raters...), level); !defined || !near(got, c.want[i], 1e-12) {
				t.Errorf("%s, level %d: got %v, %t, want %v", name, level, got, defined, c.want[i])
			}
		}
	}
}

func TestKrippendorffIsUndefinedWithoutPairsThatVary(t *testing.T) {
	for _, units := range [][][]float64{nil, unitsOf("123"), unitsOf("1.", ".2"), unitsOf("551", "55.")} {
		if alpha, defined := Krippendorff(units, Interval); defined {
			t.Errorf("%v: got %v", units, alpha)
		}
	}
}
