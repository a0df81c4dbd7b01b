package reward

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"reins/models"
	"reins/models/hub/hubtest"
	"reins/models/modeltest"
	"reins/models/tensor"
)

func moverScores(t *testing.T, encoder string, comparisons ...Comparison) (scores []float64) {
	t.Helper()
	err := tensor.Run(tensor.Device{}, func(s *tensor.Scope) error {
		scorer, err := LoadMoverScore(t.Context(), s, models.Origin{Name: encoder}, comparisons)
		if err == nil {
			defer scorer.Free()
			for _, similarity := range scorer.Compare(s, comparisons) {
				scores = append(scores, similarity.Value)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return scores
}

// The expected values are from transformers and SciPy's linprog; see scripts/record_moverscore.py.
func TestParityOfMoverScore(t *testing.T) {
	content, err := os.ReadFile("testdata/moverscore.json")
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Cases []struct {
			Comparison
			Score float64
		}
	}
	if err := json.Unmarshal(content, &file); err != nil || len(file.Cases) == 0 {
		t.Fatal("no cases: ", err)
	}
	var comparisons []Comparison
	var want []float64
	for _, c := range file.Cases {
		comparisons, want = append(comparisons, c.Comparison), append(want, c.Score)
	}
	hubtest.Model(t, models.DistilBERT)
	wantScores(t, moverScores(t, models.DistilBERT, comparisons...), want, 1e-4)
}

func TestMoverScoreCountsEachSetApart(t *testing.T) {
	encoder := modeltest.DistilBERT(t)
	set := []Comparison{{Candidate: "the new mill", References: []string{"the river town"}}, {Candidate: "the school", References: []string{"a river"}}}
	other := Comparison{Candidate: "new new", References: []string{"town"}}
	alone, mixed := moverScores(t, encoder, set...), moverScores(t, encoder, append(slices.Clone(set), other)...)
	if math.Abs(alone[0]-mixed[0]) < 1e-4 {
		t.Errorf("more texts left the score at %v", alone[0])
	}
	other.Set = 1
	wantScores(t, moverScores(t, encoder, append(set, other)...), alone, 1e-5)
}

func TestMoverScoreOfTheSameTextAndOfNone(t *testing.T) {
	references := []string{"the mill."}
	scores := moverScores(t, modeltest.DistilBERT(t),
		Comparison{Candidate: "The Mill.", References: references}, Comparison{References: references, Set: 1}, Comparison{Candidate: ". ,", References: references, Set: 2})
	wantScores(t, scores, []float64{1, 1 - math.Sqrt2, 1 - math.Sqrt2}, 1e-5)
}
