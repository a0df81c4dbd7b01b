package metrics

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	bootstrapResamples = 1000
	bootstrapTail      = bootstrapResamples * 25 / 1000
)

// Estimate is a mean with its 95% confidence interval.
type Estimate struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Bootstrap gives the plain mean of values, and a 95% percentile interval from
// 1,000 resamples. Only the interval depends on the seed. No values give zeros.
func Bootstrap(values []float64, seed uint64) Estimate {
	if len(values) == 0 {
		return Estimate{}
	}
	random := seeded(seed)
	means := make([]float64, bootstrapResamples)
	resample := make([]float64, len(values))
	for i := range means {
		for j := range resample {
			resample[j] = values[random.IntN(len(values))]
		}
		means[i] = mean(resample)
	}
	slices.Sort(means)
	return Estimate{Mean: mean(values), Low: means[bootstrapTail], High: means[len(means)-1-bootstrapTail]}
}

// Randomization is the two-sided, paired approximate randomization test of
// whether two systems' mean scores differ; a[i] and b[i] score the same document.
// Each trial swaps every pair with probability ½, and
//
//	p = (1 + trials whose difference reaches the observed one) / (trials + 1)
func Randomization(a, b []float64, trials int, seed uint64) (p float64, err error) {
	if trials < 1 {
		return 0, fmt.Errorf("a randomization test needs at least one trial, not %d", trials)
	}
	differences, err := pairedDifferences(a, b)
	if err != nil {
		return 0, err
	}
	var total, magnitude float64
	for _, difference := range differences {
		total += difference
		magnitude += math.Abs(difference)
	}
	// Rounding must not hide a tie, and scores such as met-or-missed tie often.
	observed := math.Abs(total) - 1e-12*magnitude

	random := seeded(seed)
	reached := 0
	for range trials {
		if math.Abs(sumWithRandomSigns(differences, random)) >= observed {
			reached++
		}
	}
	return float64(1+reached) / float64(trials+1), nil
}

func pairedDifferences(a, b []float64) ([]float64, error) {
	if len(a) != len(b) {
		return nil, fmt.Errorf("a paired test needs as many scores on each side, not %d and %d", len(a), len(b))
	}
	if len(a) == 0 {
		return nil, errors.New("a paired test needs at least one pair of scores")
	}
	differences := make([]float64, len(a))
	for i := range a {
		differences[i] = a[i] - b[i]
		if math.IsNaN(differences[i]) || math.IsInf(differences[i], 0) {
			return nil, fmt.Errorf("a paired test needs finite scores, but pair %d is %v and %v", i+1, a[i], b[i])
		}
	}
	return differences, nil
}

func sumWithRandomSigns(values []float64, random *rand.Rand) float64 {
	sum := 0.0
	for chunk := range slices.Chunk(values, 64) {
		coins := random.Uint64()
		for _, value := range chunk {
			sum += value * (1 - 2*float64(coins&1))
			coins >>= 1
		}
	}
	return sum
}

func seeded(seed uint64) *rand.Rand {
	return rand.New(rand.NewPCG(seed, ^seed))
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}
