package nn

import (
	"slices"

	"reins/models/policy"
	"reins/models/tensor"
)

// cueGain makes the weights of cues learn faster than the adapter. Checkpoints
// depend on it, and on the features of each kind of cue.
const cueGain = 4

// cueKind turns one control's cue into features.
type cueKind struct {
	name     string
	features int
	added    func(policy.Additions) bool
	given    func(policy.Input) bool
	describe func(policy.Input, []float32)
}

var cueKinds = [...]cueKind{
	{
		name: "countdown", features: 2*len(countdownKnots) + 2, describe: describeCountdown,
		added: func(a policy.Additions) bool { return a.Countdown },
		given: func(i policy.Input) bool { return i.Countdown.On },
	},
	{
		name: "outlook", features: len(runKnots) + int(policy.Overruns-policy.FitsSentence) + 1, describe: describeOutlook,
		added: func(a policy.Additions) bool { return a.Outlook },
		given: func(i policy.Input) bool { return i.Outlook.On },
	},
	{
		name: "coverage", features: 2 * len(owedKnots), describe: describeCoverage,
		added: func(a policy.Additions) bool { return a.Coverage },
		given: func(i policy.Input) bool { return i.Coverage.On },
	},
	{
		name: "copying", features: policy.DensityBins * copyingFeatures, describe: describeCopying,
		added: func(a policy.Additions) bool { return a.Copying },
		given: func(i policy.Input) bool { return i.Copying.Bin != 0 },
	},
}

// Knots are the values with a learned vector of their own. Others interpolate:
// exact near the end, where a word matters, and coarse far from it.
var (
	countdownKnots = [...]float64{-4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 26, 34, 48, 72}
	owedKnots      = [...]float64{0, 1, 2, 3, 6}
	runKnots       = [...]float64{0, 1, 2, 3, 4, 6, 10}
	roomKnots      = [...]float64{-40, -12, -4, 0, 4, 10, 24, 60}
)

const copyingFeatures = 1 + len(runKnots) + len(roomKnots)

// describeCountdown gives the knots of each edge, then whether stopping now
// would be too early, and whether another word would be too late.
func describeCountdown(input policy.Input, features []float32) {
	countdown := input.Countdown
	const knots = len(countdownKnots)
	interpolate(features, countdownKnots[:], float64(countdown.ToMin))
	interpolate(features[knots:], countdownKnots[:], float64(countdown.ToMax))
	if countdown.ToMin > 0 {
		features[2*knots] = cueGain
	}
	if countdown.ToMax <= 0 {
		features[2*knots+1] = cueGain
	}
}

func describeOutlook(input policy.Input, features []float32) {
	interpolate(features, runKnots[:], float64(input.Outlook.Run))
	if ahead := input.Outlook.Ahead; ahead != 0 {
		features[len(runKnots)+int(ahead-policy.FitsSentence)] = cueGain
	}
}

// describeCoverage gives the names owed, and again between sentences, where a policy chooses what to say next.
func describeCoverage(input policy.Input, features []float32) {
	interpolate(features, owedKnots[:], float64(input.Coverage.Owed))
	if input.Coverage.Between {
		interpolate(features[len(owedKnots):], owedKnots[:], float64(input.Coverage.Owed))
	}
}

// describeCopying gives each bin features of its own.
func describeCopying(input policy.Input, features []float32) {
	features = features[(input.Copying.Bin-1)*copyingFeatures:]
	features[0] = cueGain
	interpolate(features[1:], runKnots[:], float64(input.Copying.Run))
	interpolate(features[1+len(runKnots):], roomKnots[:], input.Copying.Room)
}

// interpolate shares a value between the two knots around it.
func interpolate(weights []float32, knots []float64, value float64) {
	value = min(max(value, knots[0]), knots[len(knots)-1])
	above, exact := slices.BinarySearch(knots, value)
	if exact {
		weights[above] = cueGain
		return
	}
	share := float32(value-knots[above-1]) / float32(knots[above]-knots[above-1])
	weights[above-1], weights[above] = (1-share)*cueGain, share*cueGain
}

// cueFeatures holds [inputs, features] for each kind of cue that some input gives.
type cueFeatures [len(cueKinds)]*tensor.Tensor

func describeCues(s *tensor.Scope, inputs []policy.Input) (features cueFeatures) {
	for i, kind := range cueKinds {
		if slices.ContainsFunc(inputs, kind.given) {
			features[i] = perInput(s, inputs, kind.features, func(input policy.Input, row []float32) {
				if kind.given(input) {
					kind.describe(input, row)
				}
			})
		}
	}
	return features
}

// Cues is a learned map from the cues of an input to a vector. It starts as zero.
type Cues struct {
	tables [len(cueKinds)]*tensor.Tensor
}

// Cues adds a table for each kind of cue that the run has.
func (l *Loader) Cues(name string, width int) (cues Cues) {
	for i, kind := range cueKinds {
		if kind.added(l.Additions) {
			cues.tables[i] = l.Weights.add(ControlPrefix+kind.name+"."+name, l.Scope.Zeros(kind.features, width))
		}
	}
	return cues
}

// Forward returns [tokens, width], or nil if the pass has none of these cues.
func (c Cues) Forward(s *tensor.Scope, pass *Pass) *tensor.Tensor { return c.apply(s, pass.cues) }

func (c Cues) apply(s *tensor.Scope, features cueFeatures) (sum *tensor.Tensor) {
	for i, table := range c.tables {
		if table == nil || features[i] == nil {
			continue
		}
		if term := s.MatMul(features[i], table); sum == nil {
			sum = term
		} else {
			sum = s.Add(sum, term)
		}
	}
	return sum
}
