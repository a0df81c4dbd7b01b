// Package stats has the statistics of a study: how far its raters agree, and its power.
package stats

import (
	"maps"
	"math"
	"slices"
)

// Level says how far apart two ratings are.
type Level int

const (
	// Nominal ratings are the same or not.
	Nominal Level = iota
	// Ordinal ratings are as far apart as the number of ratings between them.
	Ordinal
	// Interval ratings are as far apart as their difference.
	Interval
)

// Krippendorff is the agreement among raters,
//
//	α = 1 − disagreement within units / disagreement among all ratings
//
// where each is a mean squared distance over pairs. A unit lists the ratings of
// one thing. A missing rating is left out or NaN, and a unit with fewer than two
// is passed over. α is undefined when the remaining ratings do not vary.
func Krippendorff(units [][]float64, level Level) (alpha float64, defined bool) {
	var tallies []tally
	all := tally{}
	for _, unit := range units {
		ratings := slices.DeleteFunc(slices.Clone(unit), math.IsNaN)
		if len(ratings) < 2 {
			continue
		}
		own := tally{}
		for _, rating := range ratings {
			own[rating]++
			all[rating]++
		}
		tallies = append(tallies, own)
	}
	if len(all) < 2 {
		return 0, false
	}
	distance, within := level.squaredDistance(all), 0.0
	for _, own := range tallies {
		within += own.disagreement(distance)
	}
	return 1 - within/all.disagreement(distance), true
}

// tally counts ratings by value.
type tally map[float64]float64

func (t tally) values() []float64 { return slices.Sorted(maps.Keys(t)) }

// disagreement sums, over the ratings, the mean distance to the others.
func (t tally) disagreement(distance func(a, b float64) float64) float64 {
	var sum, count float64
	values := t.values()
	for _, a := range values {
		count += t[a]
		for _, b := range values {
			sum += t[a] * t[b] * distance(a, b)
		}
	}
	return sum / (count - 1)
}

func (l Level) squaredDistance(all tally) func(a, b float64) float64 {
	switch l {
	case Nominal:
		return func(a, b float64) float64 {
			if a == b {
				return 0
			}
			return 1
		}
	case Ordinal:
		midrank, below := map[float64]float64{}, 0.0
		for _, value := range all.values() {
			midrank[value] = below + all[value]/2
			below += all[value]
		}
		return func(a, b float64) float64 { return square(midrank[a] - midrank[b]) }
	}
	return func(a, b float64) float64 { return square(a - b) }
}

func square(x float64) float64 { return x * x }
