package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func crossed(raters, items int) (design []Contrast) {
	for i := range raters * items {
		design = append(design, Contrast{Rater: i / items, Item: i % items})
	}
	return design
}

func TestAFullDesignIsFittedAsByANOVA(t *testing.T) {
	contrasts := crossed(2, 3)
	for i, difference := range []float64{0, 1, 2, 1, 4, 4} {
		contrasts[i].Difference = difference
	}
	// The mean squares are 6 for raters, 3.5 for items and 0.5 for the rest.
	got, fitted := FitMixedModel(contrasts)
	if !fitted || got.Effect != 2 || !near(got.RaterVariance, 5.5/3, 1e-12) || !near(got.ItemVariance, 3.0/2, 1e-12) || !near(got.NoiseVariance, 0.5, 1e-12) {
		t.Errorf("got %+v, %t", got, fitted)
	}
}

func TestVariancesAreRecoveredDespiteGaps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var raters, items [400]float64
	for i := range raters {
		raters[i], items[i] = 0.5*random.NormFloat64(), random.NormFloat64()
	}
	contrasts := slices.DeleteFunc(crossed(len(raters), len(items)), func(Contrast) bool { return random.IntN(4) > 0 })
	for i, c := range contrasts {
		contrasts[i].Difference = 1 + raters[c.Rater] + items[c.Item] + 0.7*random.NormFloat64()
	}
	got, _ := FitMixedModel(contrasts)
	if !near(got.Effect, 1, 0.15) || !near(got.RaterVariance, 0.25, 0.06) || !near(got.ItemVariance, 1, 0.2) || !near(got.NoiseVariance, 0.49, 0.04) {
		t.Errorf("got %+v", got)
	}
}

func TestThereIsNoFitWithoutCrossingOrVariation(t *testing.T) {
	oneRater, oneItem := crossed(1, 5), crossed(5, 1)
	oneRater[0].Difference, oneItem[0].Difference = 1, 1
	for _, contrasts := range [][]Contrast{nil, oneRater, oneItem, crossed(3, 3)} {
		if got, fitted := FitMixedModel(contrasts); fitted {
			t.Errorf("%v: got %+v", contrasts, got)
		}
	}
}

func TestALargeStudyHasThePowerOfTheNormalTest(t *testing.T) {
	model := MixedModel{RaterVariance: 0.2, ItemVariance: 0.3, NoiseVariance: 1}
	simulation, standardError := model.Simulate(crossed(40, 40), 2000, 1), math.Sqrt(0.2/40+0.3/40+1.0/1600)
	for errors, want := range map[float64]float64{0: 0.025, 1.96: 0.5, -2.8: 0.8} {
		if got := simulation.Power(errors * standardError); !near(got, want, 0.03) {
			t.Errorf("at %v standard errors: got %v, want %v", errors, got, want)
		}
	}
	if got := simulation.FalseAlarms(); !near(got, 0.05, 0.02) {
		t.Errorf("false alarms: got %v", got)
	}
}

// The powers are Card et al.'s for 100 items, from highvar_lowmer_lmer.csv in dallascard/NLP-power-analysis.
// They code the systems as ±1, so a difference is twice their coefficient. Each of their figures comes from
// 200 studies, fitted by maximum likelihood, whose variances run low with few raters, so ours are lower.
func TestPowerIsNearThePublishedFigures(t *testing.T) {
	model := func(rater, item, noise float64) MixedModel {
		return MixedModel{RaterVariance: 4 * rater * rater, ItemVariance: 4 * item * item, NoiseVariance: 2 * noise * noise}
	}
	high, low := model(0.11, 0.14, 0.26), model(0.04, 0.13, 0.16)
	for _, c := range []struct {
		model  MixedModel
		raters int
		want   [4]float64
	}{
		{high, 3, [4]float64{0.27, 0.555, 0.75, 0.885}},
		{high, 10, [4]float64{0.315, 0.795, 0.98, 1}},
		{low, 3, [4]float64{0.6, 0.945, 1, 1}},
		{low, 10, [4]float64{0.835, 1, 1, 1}},
	} {
		simulation := c.model.Simulate(crossed(c.raters, 100), 2000, 1)
		for i, want := range c.want {
			if got := simulation.Power(2 * 0.05 * float64(i+1)); got > want+0.02 || got < want-0.15 {
				t.Errorf("%+v, %d raters, effect %d: got %v, want %v", c.model, c.raters, i+1, got, want)
			}
		}
	}
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }
