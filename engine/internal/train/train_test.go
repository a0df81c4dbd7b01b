package train

import (
	"math"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/internal/expect"
	"reins/sessions"
)

// dilemma is a game in which arm a pays 1 and costs 1, arm b pays 0.4 and is
// free, and the rest only cost. So λ = 0.6 makes a and b equal.
func dilemma(steps int, threshold float64, multipliers sessions.Multipliers) *game {
	g := newGame(steps, payoff(map[string]float64{"a": 1, "b": 0.4}))
	g.constrain("cost", threshold, 0, payoff(map[string]float64{"a": 1, "c": 1, "": 1}))
	g.settings.Multipliers = multipliers
	return g
}

func means(updates []sessions.Event) (reward, cost, lambda float64) {
	count := float64(len(updates))
	for _, update := range updates {
		reward += *update.Reward / count
		cost += update.Costs["cost"] / count
		lambda += update.Lambdas["cost"] / count
	}
	return reward, cost, lambda
}

// With a threshold of 0.3, the optimum plays a 30% of the time, for a reward of 0.58.
func TestPIDSettlesOnAMixedOptimum(t *testing.T) {
	g := dilemma(500, 0.3, sessions.Multipliers{Rule: "pid", Initial: 0.1, Rate: 0.05, Proportional: 1, Derivative: 0.5})
	// Short stretches, which an orbit around the optimum would not pass.
	for stretch := range slices.Chunk(updatesOf(t, g.finish(t))[300:], 50) {
		reward, cost, lambda := means(stretch)
		wantNear(t, "the reward", reward, 0.58, 0.04)
		wantNear(t, "the cost", cost, 0.3, 0.05)
		wantNear(t, "λ", lambda, 0.6, 0.08)
	}
}

// Without damping, the policy and λ circle a mixed optimum.
func TestUndampedRulesRaiseLambdaWhileViolatedAndLowerItWhenSlack(t *testing.T) {
	for rule, rate := range map[string]float64{"ascent": 0.05, "adam": 0.02} {
		updates := updatesOf(t, dilemma(200, 0.3, sessions.Multipliers{Rule: rule, Initial: 0.1, Rate: rate}).finish(t))
		var rises, falls int
		for stretch := range slices.Chunk(updates, 20) {
			_, cost, _ := means(stretch)
			first, last := stretch[0].Lambdas["cost"], stretch[len(stretch)-1].Lambdas["cost"]
			switch {
			case cost > 0.5 && last > first:
				rises++
			case cost < 0.1 && last < first:
				falls++
			case cost > 0.5 || cost < 0.1 && first > 0:
				t.Errorf("%s: λ went from %.2f to %.2f at a cost of %.2f", rule, first, last, cost)
			}
		}
		if rises == 0 || falls == 0 {
			t.Errorf("%s: λ rose in %d stretches and fell in %d", rule, rises, falls)
		}
	}
}

func TestEveryRuleFindsAPureOptimum(t *testing.T) {
	for rule, rate := range map[string]float64{"ascent": 0.1, "adam": 0.05, "pid": 0.1} {
		multipliers := sessions.Multipliers{Rule: rule, Initial: 0.5, Rate: rate, Proportional: 1}
		for _, c := range []struct{ threshold, reward, leastLambda, mostLambda float64 }{{0, 0.4, 0.6, math.Inf(1)}, {1.2, 1, 0, 0}} {
			g := dilemma(80, c.threshold, multipliers)
			g.settings.CMDP.Rate = 0.1
			reward, _, lambda := means(updatesOf(t, g.finish(t))[70:])
			if math.Abs(reward-c.reward) > 0.02 || lambda < c.leastLambda || lambda > c.mostLambda {
				t.Errorf("%s: reward %.3f and λ %.3f, want %+v", rule, reward, lambda, c)
			}
		}
	}
}

func TestAFixedWeightPicksOneArm(t *testing.T) {
	for weight, wantCost := range map[float64]float64{0.2: 1, 1: 0} {
		g := newGame(60, payoff(map[string]float64{"a": 1, "b": 0.4}))
		g.constrain("cost", 0.3, weight, payoff(map[string]float64{"a": 1}))
		g.settings.CMDP.Rate = 0.2
		last := updatesOf(t, g.finish(t))[59]
		wantNear(t, "the cost", last.Costs["cost"], wantCost, 0.05)
		wantNear(t, "λ", last.Lambdas["cost"], weight, 0)
	}
}

// The greedy arm is a. Any other has r = 0.30 and c = (0.3, 0.2), under λ = (0.2, 0.1).
func TestAdvantages(t *testing.T) {
	unlessGreedy := func(value, greedy float64) func(string) float64 {
		return func(arm string) float64 {
			if arm == "a" {
				return greedy
			}
			return value
		}
	}
	const other, greedy = 0.30 - 0.2*0.3 - 0.1*0.2, 0.25 - 0.2*0.5
	for _, baseline := range []string{BaselineGreedy, BaselineGreedyCosts, BaselineGroup} {
		g := newGame(1, unlessGreedy(0.30, 0.25))
		g.constrain("first", 0.1, 0.2, unlessGreedy(0.3, 0.5))
		g.constrain("second", 0.1, 0.1, unlessGreedy(0.2, 0))
		// The multipliers are learned ones, since fixed weights penalise any greedy baseline.
		g.settings.Multipliers = sessions.Multipliers{Rule: "ascent", Initial: 0.2, Rate: 0.1}
		g.settings.Constraints[1].Scale = 0.5
		g.settings.CMDP.Baseline, g.settings.CMDP.Samples = baseline, 12
		run := g.finish(t)
		samples, value := drawnSamples(t, run), unlessGreedy(other, greedy)
		var total, loss float64
		for _, sample := range samples {
			total += value(sample.Summary)
		}
		for _, sample := range samples {
			want := map[string]float64{
				BaselineGreedy:      unlessGreedy(-0.03, -0.1)(sample.Summary),
				BaselineGreedyCosts: value(sample.Summary) - greedy,
				BaselineGroup:       value(sample.Summary) - (total-value(sample.Summary))/11,
			}[baseline]
			wantNear(t, baseline+" advantage of "+sample.Summary, sample.Advantage, want, 1e-9)
			loss -= want * (unlessGreedy(0, 0.1)(sample.Summary) - math.Log(math.Exp(0.1)+3)) / 12
		}
		wantNear(t, baseline+" loss", updatesOf(t, run)[0].Loss, loss, 1e-6)
	}
}

func TestACostIsChargedToItsWords(t *testing.T) {
	for _, c := range []struct {
		charge bool
		cost   control.Cost
		want   []float32
	}{
		{false, control.Cost{Value: 0.25, Words: []int{1}}, []float32{1, 1, 1, 1}},
		{true, control.Cost{Value: 0.25}, []float32{1, 1, 1, 1}},
		{true, control.Cost{Value: 0.25, Words: []int{1, 2}}, []float32{1, 0.5, 0.5, 1}},
		{true, control.Cost{Value: 1, Words: []int{3}}, []float32{1, 1, 1, -1}}, // The decision to stop.
	} {
		trainer := Trainer{Writer: decode.Writer{Policy: bandit{}}, Constraints: []control.Constraint{{Name: "cost"}}}
		trainer.Settings.CMDP.ChargeWords = c.charge
		trainer.State.Multipliers = map[string]sessions.Multiplier{"cost": {Lambda: 0.5}}
		sample := rollout{Result: decode.Result{Tokens: []int{0, 1, 2, 3}}, source: &decode.Source{Source: bandit{}.Prompt("", nil, 0)}, advantage: 1, costs: []control.Cost{c.cost}}
		if got := trainer.tokenAdvantages(sample); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// spoil makes the rewards of the updates from first to last into value.
func (g *game) spoil(first, last int, value float64) {
	step, sound := 0, g.reward
	g.watch = func(event sessions.Event) {
		if event.Phase == sessions.PhaseCMDP {
			step = event.Step + 1
		}
	}
	g.reward = func(arm string) float64 {
		if step >= first && step <= last && arm == "b" {
			return value
		}
		return sound(arm)
	}
}

func TestAnUpdateThatIsNotFiniteIsSkippedAndCounted(t *testing.T) {
	// The square of a gradient near 1e30 overflows, though the loss does not.
	for _, value := range []float64{math.NaN(), math.Inf(1), 1e30} {
		g := newGame(5, payoff(map[string]float64{"a": 1}))
		g.constrain("cost", 0, 0, func(string) float64 { return 1 })
		g.settings.Multipliers = sessions.Multipliers{Rule: "ascent", Rate: 1}
		g.spoil(2, 3, value)
		run := g.finish(t)
		var skipped []bool
		for _, update := range updatesOf(t, run) {
			skipped = append(skipped, update.Skipped)
		}
		last := lastCheckpoint(t, run)
		if !slices.Equal(skipped, []bool{false, true, true, false, false}) || last.Skipped != 2 || last.Multipliers["cost"].Lambda != 3 {
			t.Errorf("with a reward of %v: skipped %v, checkpoint %+v", value, skipped, last)
		}
	}
}

func TestADivergedRunFailsAndKeepsItsGoodCheckpoint(t *testing.T) {
	g := newGame(100, payoff(map[string]float64{"a": 1}))
	g.settings.ML.Steps = 2
	g.spoil(4, 200, math.NaN())
	run, err := g.play(t)
	if last := lastCheckpoint(t, run); err == nil || !strings.Contains(err.Error(), "diverged") || last.Step != 2 || last.Kept.Step != 2 {
		t.Errorf("error %v, checkpoint %+v", err, last)
	}
}

func TestACostThatIsNotFiniteIsNamed(t *testing.T) {
	g := newGame(1, payoff(nil))
	g.constrain("odd", 0, 0, func(string) float64 { return math.NaN() })
	if _, err := g.play(t); err == nil || !strings.Contains(err.Error(), "the odd cost") {
		t.Errorf("error %v", err)
	}
}

func TestTheKeptCheckpointIsTheBestFeasibleOrElseTheNearest(t *testing.T) {
	// Each list has the figures of the validations at steps 0 to 4, against a threshold of 0.5.
	for _, c := range []struct {
		rewards, costs []float64
		want           sessions.Kept
	}{
		{[]float64{9, 1, 3, 2, 8}, []float64{1, 0, 0.5, 0.25, 0.75}, sessions.Kept{Step: 2, Feasible: true, Reward: 3}},
		{[]float64{9, 1, 3, 2, 8}, []float64{1, 0.75, 2, 1, 1}, sessions.Kept{Step: 1, Reward: 1, Violation: 0.25}},
	} {
		step := 0
		g := newGame(4, func(string) float64 { return c.rewards[step] })
		g.constrain("cost", 0.5, 0, func(string) float64 { return c.costs[step] })
		g.settings.Validation.Checks = 4
		g.watch = func(event sessions.Event) { step = event.Step }
		kept, err := g.finish(t).Checkpoint("")
		expect.NoError(t, err)
		if kept.Step != c.want.Step || *kept.Kept != c.want {
			t.Errorf("kept step %d, %+v, want %+v", kept.Step, *kept.Kept, c.want)
		}
	}
}

func TestEachEpochSeesEveryExampleOnce(t *testing.T) {
	trainer := Trainer{Record: &Record{}, phase: &phase{name: sessions.PhaseML, Phase: sessions.Phase{Batch: 3}}}
	trainer.Settings.ML.MicroBatch = 2
	for id := range strings.SplitSeq("abcdefgh", "") {
		trainer.Train = append(trainer.Train, Example{ID: id})
	}
	var seen []string
	for ; trainer.State.Step < 6; trainer.State.Step++ {
		batches, err := trainer.microBatches()
		if err != nil {
			t.Fatal(err)
		}
		for _, example := range slices.Concat(batches...) {
			seen = append(seen, example.ID)
		}
	}
	if first, second := seen[:8], seen[8:16]; len(distinct(first)) != 8 || len(distinct(second)) != 8 || slices.Equal(first, second) {
		t.Errorf("two epochs: %v and %v", first, second)
	}
}

func TestACutTargetHasNoEndToken(t *testing.T) {
	for limit, want := range map[int][]int{1: {1, 3}, 0: {1}} {
		trainer := Trainer{Writer: decode.Writer{Policy: bandit{}}}
		trainer.Settings.Corpus.TargetTokens = limit
		if got := trainer.target(bandit{}, "b"); !slices.Equal(got, want) {
			t.Errorf("with room for %d tokens: %v, want %v", limit, got, want)
		}
	}
}
