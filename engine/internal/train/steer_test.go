package train

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"reins/internal/expect"
	"reins/sessions"
)

// steerAt sends edits when the update of a step is reported.
func (g *game) steerAt(t *testing.T, step int, texts ...string) {
	watch := g.watch
	g.watch = func(event sessions.Event) {
		if watch != nil {
			watch(event)
		}
		if event.Kind != sessions.KindUpdate || event.Step != step {
			return
		}
		for _, text := range texts {
			edit, err := sessions.ParseEdit(text)
			expect.NoError(t, err)
			expect.NoError(t, g.run.Steer(edit))
		}
	}
}

func TestEditsOfferEveryRule(t *testing.T) {
	if !slices.Equal(sessions.Rules(), Rules()) {
		t.Errorf("edits take %v, and the rules are %v", sessions.Rules(), Rules())
	}
}

func TestLambdaCarriesOverEachEdit(t *testing.T) {
	g := newGame(7, payoff(nil))
	g.constrain("cost", 0, 9, func(string) float64 { return 1 })
	g.settings.Multipliers = sessions.Multipliers{Rule: "pid", Rate: 1, Proportional: 1}
	g.steerAt(t, 1, "multipliers.rule=fixed")
	g.steerAt(t, 2, "multipliers.rule=pid", "multipliers.rate=1")
	g.steerAt(t, 3, "multipliers.rule=ascent", "multipliers.rate=2")
	g.steerAt(t, 4, "cost=1.5")
	g.steerAt(t, 5, "multipliers.cap=3")
	g.steerAt(t, 6, "multipliers.rule=adam", "multipliers.rate=0.25")
	for i, update := range updatesOf(t, g.finish(t)) {
		wantNear(t, "λ", update.Lambdas["cost"], []float64{2, 2, 4, 6, 5, 2, 1.75}[i], 1e-6)
	}
}

func TestAnEditedRateHoldsFromTheNextUpdate(t *testing.T) {
	g := newGame(40, payoff(map[string]float64{"b": 1}))
	g.settings.CMDP.Rate = 1e-9
	g.steerAt(t, 20, "cmdp.rate=0.5")
	if updates := updatesOf(t, g.finish(t)); *updates[20].Reward > 0.5 || *updates[39].Reward < 0.9 {
		t.Errorf("rewards of %v, then %v", *updates[20].Reward, *updates[39].Reward)
	}
}

func TestABanTurnsThePolicyFromItsPhrase(t *testing.T) {
	g := newGame(80, payoff(map[string]float64{"a": 1, "b": 0.4}))
	g.settings.CMDP.Rate, g.settings.Multipliers = 0.1, sessions.Multipliers{Rule: "ascent", Initial: 1, Rate: 0.5}
	g.settings.Validation.Checks = 8
	g.steerAt(t, 10, "ban=A")
	run := g.finish(t)
	updates := updatesOf(t, run)
	if first, last := updates[10].Costs["ban-a"], updates[79].Costs["ban-a"]; first < 0.5 || last > 0.05 {
		t.Errorf("the cost went from %v to %v", first, last)
	}
	// Step 10 had the best reward, by writing what is now banned.
	if kept := lastCheckpoint(t, run).Kept; kept.Step <= 10 || !kept.Feasible || kept.Reward != 0.4 {
		t.Errorf("kept %+v", kept)
	}
}

func TestTheKeptCheckpointIsChosenAgainUnderANewThreshold(t *testing.T) {
	// The validations are at steps 0 to 4, and under 0.5 step 2 would be kept.
	rewards, costs := []float64{9, 1, 3, 2, 0}, []float64{1, 0, 0.5, 0.25, 0.75}
	for edit, want := range map[string]sessions.Kept{
		"cost=1": {Step: 0, Feasible: true, Reward: 9}, "cost=0.25": {Step: 3, Feasible: true, Reward: 2}, "cost=-1": {Step: 1, Reward: 1, Violation: 1},
	} {
		step := 0
		g := newGame(4, func(string) float64 { return rewards[step] })
		g.constrain("cost", 0.5, 0, func(string) float64 { return costs[step] })
		g.settings.Validation.Checks = 4
		g.watch = func(event sessions.Event) { step = event.Step }
		g.steerAt(t, 4, edit)
		kept, err := g.finish(t).Checkpoint("last")
		expect.NoError(t, err)
		if *kept.Kept != want {
			t.Errorf("%s: kept %+v, want %+v", edit, *kept.Kept, want)
		}
	}
}

func TestSamplesThinOutWithTheLengthOfARun(t *testing.T) {
	total := 0
	for n := 1; n <= 1_024_000; n++ {
		total += samplesKept(n)
		if want, ok := map[int]int{500: 8000, 2000: 14_000, 100_000: 36_248, 1_024_000: 50_000}[n]; ok && total != want {
			t.Errorf("%d samples after %d updates, want %d", total, n, want)
		}
	}
}

func TestAnUpdateRecordsItsWorstSamplesAndTalliesAll(t *testing.T) {
	g := newGame(1, payoff(map[string]float64{"a": 1, "b": 1, "c": 1}))
	g.settings.CMDP.Samples = 200
	run := g.finish(t)
	samples := drawnSamples(t, run)
	if len(samples) != 16 || slices.ContainsFunc(samples, func(s sessions.Sample) bool { return s.Summary != "" }) {
		t.Errorf("recorded %+v", samples)
	}
	// Every arm but the end token runs into the limit of one token.
	if tally := updatesOf(t, run)[0].Outputs; tally.Empty <= 16 || tally.Empty+tally.Capped != 200 {
		t.Errorf("tally %+v", tally)
	}
}

func TestDistinctnessIsAcrossDocuments(t *testing.T) {
	for written, want := range map[string]sessions.Tally{
		"1:a b c|1:a b c|2:d e f": {Documents: 2, Distinct: 1},
		"1:a b c|2:A  b c|3:":     {Documents: 3, Empty: 1, Same: 2, Distinct: 1.0 / 3},
		"1:a b c d|2:a b c e":     {Documents: 2, Distinct: 0.5},
	} {
		var samples []sessions.Sample
		for output := range strings.SplitSeq(written, "|") {
			id, text, _ := strings.Cut(output, ":")
			samples = append(samples, sessions.Sample{DocumentID: id, Summary: text})
		}
		if got := *tallyOutputs(samples); got != want {
			t.Errorf("%s: %+v, want %+v", written, got, want)
		}
	}
}

func TestPhrasesAreCountedOnceAReference(t *testing.T) {
	examples := []Example{{Reference: "He said, he said."}, {Reference: "he said so"}, {Reference: "he said so"}, {Reference: "no more"}}
	want := sessions.Phrases{References: 4, Shares: map[string]float64{"he said": 0.75, "he said so": 0.5}, Floor: 0.5}
	if got := commonPhrases(examples, 2); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if got := commonPhrases(examples, 10).Share("no more"); got != 0.25 {
		t.Errorf("a rare phrase has a share of %v", got)
	}
}
