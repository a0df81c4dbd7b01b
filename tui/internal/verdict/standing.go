package verdict

import "math"

const (
	// fewest updates are needed before noise can be told from a change.
	fewest = 10
	// levelSpan updates give a cost's level, and trendSpan its trend.
	levelSpan = 30
	trendSpan = 120
	// A state is entered at sure standard errors, and kept down to doubtful.
	sure     = 3.0
	doubtful = 1.0
)

// follow goes through the costs in order, since what was said of the update
// before stands until the evidence is clearly against it. It returns the last
// state, and the index from which that has held.
func follow(costs series, threshold float64) (state State, since int) {
	state = Unmet
	for end := fewest; end <= len(costs); end++ {
		next := after(state, costs[:end], threshold)
		if next != state && end > fewest {
			since = end - 1
		}
		state = next
	}
	return state, since
}

func after(state State, costs series, threshold float64) State {
	level, span := costs.last(levelSpan), costs.last(trendSpan)
	gap := level.mean() - threshold
	if gap <= rounding || state == Met && gap <= sure*span.noise()/math.Sqrt(float64(len(level))) {
		return Met
	}
	if len(span) < 2*fewest {
		return Unmet
	}
	slope, standardError := span.trend()
	// The cost is stalled once even the steepest fall that the noise could hide would take long to close the gap.
	hopeless := len(span) >= 2*levelSpan && (2*standardError-slope)*float64(len(span)) < gap
	switch t := slope / standardError; {
	case t < -sure, state == Improving && t < -doubtful:
		return Improving
	case t > sure+doubtful, state == Worsening && t > doubtful:
		return Worsening
	case hopeless, state == Stalled, len(span) == trendSpan:
		return Stalled
	}
	return Unmet
}

// rounding forgives the error of summing costs that equal their threshold.
const rounding = 1e-12

// oscillates reports whether the cost still swings across its threshold, by more than noise would.
func oscillates(costs series, threshold float64) bool {
	const (
		smoothing = 8
		// Five turns are two cycles and a half.
		fewestTurns = 5
	)
	means := costs.smoothed(smoothing)
	centre, standardError := means.mean(), costs.noise()/math.Sqrt(smoothing)
	high, low := max(threshold, centre+2*standardError), min(threshold, centre-2*standardError)
	var turns []int
	side := 0
	for i, mean := range means {
		now := side
		if mean > high+rounding {
			now = 1
		} else if mean <= low {
			now = -1
		}
		if now != side {
			turns, side = append(turns, i), now
		}
	}
	if len(turns) < fewestTurns {
		return false
	}
	first, last := turns[len(turns)-fewestTurns], turns[len(turns)-1]
	if cycle := (last - first) / 2; len(means)-last > cycle {
		return false
	}
	variance := 0.0
	for _, mean := range means[first:] {
		variance += (mean - centre) * (mean - centre) / float64(len(means)-first)
	}
	return variance > 3*standardError*standardError
}
