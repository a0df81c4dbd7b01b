package tune

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/internal/entity"
	"reins/engine/internal/entity/entitytest"
	"reins/engine/internal/reader"
	"reins/internal/expect"
	"reins/metrics"
	"reins/models"
	"reins/models/modeltest"
	"reins/models/tensor"
)

func newTagger() *entitytest.Tagger {
	return &entitytest.Tagger{Names: map[string]control.Kind{"Ida": control.Person, "Max": control.Person, "Tarn": control.Place, "Oslo": control.Place}}
}

// stories have two questions each. One in every so many has paraphrases.
func stories(count, every int) (documents []Document) {
	for i := range count {
		text := "Max will pay for Oslo now. Ida has a new ferry, said Tarn."
		if i%every == 0 {
			text += " Ida is in the Tarn council."
		}
		documents = append(documents, held(text, fmt.Sprintf("Ida is in Tarn %d.", i)))
	}
	return documents
}

func withTuner(t *testing.T, test func(*Tuner, *tensor.Scope)) {
	expect.NoError(t, tensor.Run(tensor.Device{Threads: 1}, func(s *tensor.Scope) error {
		model, err := models.LoadAnswerer(t.Context(), s, models.Origin{Name: modeltest.Answerer(t)})
		expect.NoError(t, err)
		defer model.Free()
		test(&Tuner{Model: model, Tagger: newTagger(), Train: stories(6, 1), Valid: stories(6, 1), Rate: 0.02, Steps: 3}, s)
		return nil
	}))
}

func TestTuningTeachesAnsweringAndAbstaining(t *testing.T) {
	withTuner(t, func(tuner *Tuner, s *tensor.Scope) {
		tuner.Steps = 100
		weights := func() (values [][]float32) {
			for _, weight := range tuner.Model.Get(tuner.Model.Names()) {
				values = append(values, s.Floats(weight))
			}
			return values
		}
		before := weights()
		result, err := tuner.Run(t.Context(), s)
		expect.NoError(t, err)
		expect.Equal(t, "steps, skipped, scores and documents", []int{result.Steps, result.Skipped, len(result.Scores), result.ValidDocuments}, []int{100, 0, 5, 6})
		expect.Equal(t, "shortfall", result.Shortfall, "")
		for _, score := range result.Scores {
			if score.After.Mean < 80 || score.Kind == Overall && score.Before.Mean > 50 {
				t.Errorf("%+v", score)
			}
		}
		for i, after := range weights() {
			name := tuner.Model.Names()[i]
			frozen := strings.Contains(name, "embeddings") || strings.Contains(name, ".layer.0.")
			if strings.HasSuffix(name, "weight") && slices.Equal(before[i], after) != frozen {
				t.Errorf("%s: frozen should be %t", name, frozen)
			}
		}
	})
}

func TestTheSeedDecidesTheWeightsButNotTheValidation(t *testing.T) {
	var heads [][]float32
	var starts []float64
	for _, seed := range []uint64{1, 1, 2} {
		withTuner(t, func(tuner *Tuner, s *tensor.Scope) {
			tuner.Seed, tuner.Valid = seed, stories(80, 3)
			result, err := tuner.Run(t.Context(), s)
			expect.NoError(t, err)
			expect.Equal(t, "examples scored", result.Scores[0].Examples, validExamples)
			heads = append(heads, s.Floats(tuner.Model.Get([]string{"qa_outputs.weight"})[0]))
			starts = append(starts, result.Scores[0].Before.Mean)
		})
	}
	expect.Equal(t, "the same weights", []bool{slices.Equal(heads[0], heads[1]), slices.Equal(heads[0], heads[2])}, []bool{true, false})
	expect.Equal(t, "the first score", starts[2], starts[0])
}

func TestCancellingEndsTheUpdatesButNotTheScoring(t *testing.T) {
	withTuner(t, func(tuner *Tuner, s *tensor.Scope) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		tuner.Steps, tuner.Progress = 100, func(p control.Progress) {
			if p.Total == 100 && p.Done == 2 {
				cancel()
			}
		}
		live := tensor.Live()
		result, err := tuner.Run(ctx, s)
		if err != nil || !result.Stopped || result.Steps != 2 || len(result.Scores) == 0 {
			t.Errorf("%+v (%v)", result, err)
		}
		expect.Equal(t, "live tensors", tensor.Live(), live)
		_, err = tuner.Run(ctx, s)
		expect.Equal(t, "cancelled before it began", err, context.Canceled)
	})
}

func TestATimedTuningMakesAtLeastOneUpdate(t *testing.T) {
	withTuner(t, func(tuner *Tuner, s *tensor.Scope) {
		tuner.Steps = 0
		result, err := tuner.Run(t.Context(), s)
		if err != nil || result.Steps != 1 || result.Stopped {
			t.Errorf("%+v (%v)", result, err)
		}
	})
}

func TestASplitWithoutNamesIsAnError(t *testing.T) {
	withTuner(t, func(tuner *Tuner, s *tensor.Scope) {
		nameless := []Document{held("The mill is new.", "The mill is new.")}
		for _, split := range []struct {
			name      string
			documents *[]Document
		}{{"train", &tuner.Train}, {"valid", &tuner.Valid}} {
			*split.documents = nameless
			if _, err := tuner.Run(t.Context(), s); !errors.Is(err, errNoExamples) || !strings.Contains(err.Error(), split.name) {
				t.Errorf("%s: %v", split.name, err)
			}
		}
	})
}

func TestALessonPointsAtItsAnswerWithinTheCut(t *testing.T) {
	withTuner(t, func(tuner *Tuner, _ *tensor.Scope) {
		after := func(words int) entity.Example {
			return entity.Example{Question: "[MASK] is new", Context: strings.Repeat("the ", words) + "Tarn is new", Start: 4 * words, End: 4*words + 4}
		}
		l, fits := tuner.encode(after(3))
		expect.Equal(t, "the answer", fmt.Sprint(l.Answer(l.first, l.last), " ", fits), "Tarn true")
		expect.Equal(t, "fits past the cut", tuner.fits(after(reader.ContextPieces)), false)
		l, fits = tuner.encode(entity.Example{Question: "[MASK] is new", Context: "Tarn is old"})
		expect.Equal(t, "no answer", fmt.Sprint(l.first, l.last, fits), "0 0 true")
		expect.Equal(t, "a long question fits", tuner.fits(entity.Example{Question: strings.Repeat("the ", 251), Context: "Tarn"}), false)
	})
}

func TestSupplyKeepsThePapersMix(t *testing.T) {
	for _, endless := range []bool{false, true} {
		tagger := newTagger()
		supply := newSupply(stories(100, 10), tagger, func(entity.Example) bool { return true }, rand.New(rand.NewPCG(1, 2)))
		supply.endless = endless
		kinds, documents := map[entity.ExampleKind]int{}, map[string]bool{}
		for turn := range 200 {
			examples, err := supply.next(t.Context())
			expect.NoError(t, err)
			for _, example := range examples {
				kinds[example.Kind]++
				documents[example.Question] = true
			}
			if turn == 0 && len(tagger.Read) > 5 {
				t.Errorf("one document had %q tagged", tagger.Read)
			}
		}
		answerable, unanswerable := kinds[entity.Reference]+kinds[entity.Paraphrase], kinds[entity.Irrelevant]+kinds[entity.Repeated]
		if share := float64(unanswerable) / float64(answerable+unanswerable); share < 0.3 || share > 0.31 || len(kinds) != 4 {
			t.Errorf("%v are %.3f unanswerable", kinds, share)
		}
		want := map[bool][]int{false: {200, 200, 20}, true: {200, 400, 200}}[endless]
		expect.Equal(t, "distinct questions, references and paraphrases", []int{len(documents), kinds[entity.Reference], kinds[entity.Paraphrase]}, want)
	}
}

func TestScores(t *testing.T) {
	expect.Equal(t, "scores", []float64{score("", ""), score("the", ""), score("", "Tarn"), score("mayor Ida Voss", "Ida Voss")}, []float64{100, 0, 0, 80})

	examples := []entity.Example{{Kind: entity.Repeated}, {Kind: entity.Reference, Context: "Tarn", End: 4}}
	exactly := func(mean float64) metrics.Estimate { return metrics.Estimate{Mean: mean, Low: mean, High: mean} }
	expect.Equal(t, "by kind", summarize(examples, []float64{0, 40}, []float64{100, 60}, 1), []Score{
		{Overall, 2, metrics.Estimate{Mean: 20, High: 40}, metrics.Estimate{Mean: 80, Low: 60, High: 100}},
		{"reference", 1, exactly(40), exactly(60)},
		{"repeated-entity", 1, exactly(0), exactly(100)},
	})
	for after, want := range map[float64]string{20: "started from", 50: "never answering", 51: ""} {
		if got := shortfall(examples, Score{Before: exactly(20), After: exactly(after)}); !strings.HasSuffix(got, want) || (got == "") != (want == "") {
			t.Errorf("from 20 to %v: %q", after, got)
		}
	}
}

func held(text, reference string) Document {
	return func() (string, string, error) { return text, reference, nil }
}
