package stats

import (
	"math"
	"math/rand/v2"
)

// detection is the t statistic from which Card et al. count an effect as found.
const detection = 1.96

// Contrast is one rater's rating of one system less that of another, on one item.
// Raters and items count from 0, and no two contrasts share both.
type Contrast struct {
	Rater, Item int
	Difference  float64
}

// MixedModel is the model of ratings in Card et al. 2020, "With Little Power
// Comes Great Responsibility": raters and items each have a random intercept and
// a random slope for the system. A contrast cancels the intercepts, which leaves
//
//	difference = Effect + rater's preference + item's preference + noise
//
// where the last three are normal, independent, and have the variances below.
type MixedModel struct {
	Effect        float64 `json:"effect"`
	RaterVariance float64 `json:"rater_variance"`
	ItemVariance  float64 `json:"item_variance"`
	NoiseVariance float64 `json:"noise_variance"`
}

// FitMixedModel estimates the variances by moments, where Card et al. maximize the
// likelihood. Half the squared difference of two contrasts has the expectation
//
//	noise + rater         if they share an item
//	noise + item          if they share a rater
//	noise + rater + item  if they share neither
//
// With no gaps these are the estimates of two-way ANOVA. One below 0 is taken as 0.
// There is no fit unless the contrasts vary, and have pairs of all three kinds.
func FitMixedModel(contrasts []Contrast) (model MixedModel, fitted bool) {
	all, byRater, byItem := group(contrasts)
	pairs, halfSquares := pairwise([]moments{all})
	raterPairs, raterHalfSquares := pairwise(byRater)
	itemPairs, itemHalfSquares := pairwise(byItem)
	strangers := pairs - raterPairs - itemPairs
	if raterPairs == 0 || itemPairs == 0 || strangers == 0 || halfSquares == 0 {
		return MixedModel{}, false
	}
	sameRater, sameItem := raterHalfSquares/raterPairs, itemHalfSquares/itemPairs
	neither := (halfSquares - raterHalfSquares - itemHalfSquares) / strangers
	return MixedModel{
		Effect:        all.sum / all.count,
		RaterVariance: max(neither-sameRater, 0),
		ItemVariance:  max(neither-sameItem, 0),
		NoiseVariance: max(sameRater+sameItem-neither, 0),
	}, true
}

type moments struct{ count, sum, squares float64 }

func (m *moments) add(x float64) { m.count, m.sum, m.squares = m.count+1, m.sum+x, m.squares+x*x }

func group(contrasts []Contrast) (all moments, byRater, byItem []moments) {
	raters, items := extent(contrasts)
	byRater, byItem = make([]moments, raters), make([]moments, items)
	for _, c := range contrasts {
		all.add(c.Difference)
		byRater[c.Rater].add(c.Difference)
		byItem[c.Item].add(c.Difference)
	}
	return all, byRater, byItem
}

func extent(contrasts []Contrast) (raters, items int) {
	for _, c := range contrasts {
		raters, items = max(raters, c.Rater+1), max(items, c.Item+1)
	}
	return raters, items
}

// pairwise counts the pairs within groups, and sums half their squared differences.
func pairwise(groups []moments) (pairs, halfSquares float64) {
	for _, g := range groups {
		pairs += g.count * (g.count - 1) / 2
		halfSquares += (g.count*g.squares - g.sum*g.sum) / 2
	}
	return pairs, halfSquares
}

// Simulation holds studies drawn from a MixedModel, each refitted. An effect moves
// a study's mean and not its standard error, so one simulation serves every effect.
type Simulation struct{ studies []simulated }

type simulated struct{ meanError, standardError float64 }

// Simulate draws so many studies, with new raters and items but the same pattern
// of who rated what as in the design, whose differences are not read.
func (m MixedModel) Simulate(design []Contrast, studies int, seed uint64) Simulation {
	all, byRater, byItem := group(design)
	// The variance of the mean is the sum of the three variances, so weighted.
	raterWeight, itemWeight, noiseWeight := concentration(byRater, all), concentration(byItem, all), 1/all.count

	random, drawn := rand.New(rand.NewPCG(seed, ^seed)), make([]Contrast, len(design))
	simulation := Simulation{make([]simulated, studies)}
	for i := range simulation.studies {
		raters, items := normals(random, len(byRater), m.RaterVariance), normals(random, len(byItem), m.ItemVariance)
		for j, noise := range normals(random, len(design), m.NoiseVariance) {
			drawn[j] = design[j]
			drawn[j].Difference = raters[design[j].Rater] + items[design[j].Item] + noise
		}
		fit, _ := FitMixedModel(drawn)
		variance := raterWeight*fit.RaterVariance + itemWeight*fit.ItemVariance + noiseWeight*fit.NoiseVariance
		simulation.studies[i] = simulated{fit.Effect, math.Sqrt(variance)}
	}
	return simulation
}

func concentration(groups []moments, all moments) (sum float64) {
	for _, g := range groups {
		sum += square(g.count / all.count)
	}
	return sum
}

func normals(random *rand.Rand, count int, variance float64) []float64 {
	values, deviation := make([]float64, count), math.Sqrt(variance)
	for i := range values {
		values[i] = deviation * random.NormFloat64()
	}
	return values
}

// Power is the share of the studies that find an effect of this size, with its sign, by t > 1.96.
func (s Simulation) Power(effect float64) float64 {
	return s.share(func(study simulated) bool { return math.Abs(effect)+study.meanError > detection*study.standardError })
}

// FalseAlarms is the share that find an effect of either sign where there is none.
// It is above 5% when the raters are few and differ in their preferences.
func (s Simulation) FalseAlarms() float64 {
	return s.share(func(study simulated) bool { return math.Abs(study.meanError) > detection*study.standardError })
}

func (s Simulation) share(finds func(simulated) bool) float64 {
	found := 0
	for _, study := range s.studies {
		if finds(study) {
			found++
		}
	}
	return float64(found) / float64(max(len(s.studies), 1))
}
