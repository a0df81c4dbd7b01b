package nn

import (
	"slices"

	"reins/models/policy"
)

// countdownKnots are the counts with a learned vector of their own. Others
// interpolate: exact near the end, where a word matters, and coarse far from it.
// Checkpoints depend on this list and on countdownGain.
var countdownKnots = [...]int{-4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 26, 34, 48, 72}

const (
	// A countdown's features are the knots of each edge, then whether stopping
	// now would be too early, and whether another word would be too late.
	countdownFeatures = 2*len(countdownKnots) + 2
	// countdownGain makes the new weights learn faster than the adapter.
	countdownGain = 4
)

func describeCountdown(input policy.Input, features []float32) {
	countdown := input.Countdown
	if !countdown.On {
		return
	}
	const knots = len(countdownKnots)
	interpolate(features[:knots], countdown.ToMin)
	interpolate(features[knots:2*knots], countdown.ToMax)
	if countdown.ToMin > 0 {
		features[2*knots] = countdownGain
	}
	if countdown.ToMax <= 0 {
		features[2*knots+1] = countdownGain
	}
}

// interpolate shares a count between the two knots around it.
func interpolate(weights []float32, count int) {
	count = min(max(count, countdownKnots[0]), countdownKnots[len(countdownKnots)-1])
	above, exact := slices.BinarySearch(countdownKnots[:], count)
	if exact {
		weights[above] = countdownGain
		return
	}
	low, high := countdownKnots[above-1], countdownKnots[above]
	share := float32(count-low) / float32(high-low)
	weights[above-1], weights[above] = (1-share)*countdownGain, share*countdownGain
}
