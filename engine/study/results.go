package study

import (
	"fmt"
	"math"
	"strings"

	"reins/engine/study/internal/stats"
	"reins/metrics"
	"reins/sessions"
)

// UsualEffect is the difference on a scale of 1 to 5 for which power is given unless another is named.
const UsualEffect = 0.2

// The measures of a ranking. Those of quality are the names of its questions.
const (
	ExactMatch   = "exact_match"
	PartialMatch = "partial_match"
)

// Results is what a study's ratings come to.
type Results struct {
	Study     string `json:"study"`
	Kind      string `json:"kind"`
	Documents int    `json:"documents"`
	// Size is how many answers the study takes from each rater.
	Size   int     `json:"answers_per_rater"`
	Raters []Rater `json:"raters"`
	// Measures and Comparisons are empty without the study's key.
	Measures    []Measure    `json:"measures"`
	Comparisons []Comparison `json:"comparisons"`
	Agreement   []Agreement  `json:"agreement"`
	Signature   string       `json:"signature"`
	Warnings    []string     `json:"warnings,omitempty"`
}

// Condition is a system under a request. In a ranking it is a system.
type Condition struct {
	System string `json:"system"`
	Part   string `json:"part,omitempty"`
}

func (c Condition) String() string { return strings.TrimSpace(c.System + " " + c.Part) }

// Measure is a condition's mean over the documents that were rated. Faithfulness and matches are percentages.
type Measure struct {
	Name string `json:"measure"`
	Condition
	metrics.Estimate
	Documents int `json:"documents"`
}

// Comparison sets two conditions against each other, on the documents where both were rated.
type Comparison struct {
	Measure string    `json:"measure"`
	A       Condition `json:"a"`
	B       Condition `json:"b"`
	// Difference is A's mean less B's.
	Difference float64 `json:"difference"`
	Documents  int     `json:"documents"`
	P          float64 `json:"p"`
	// Power is only for the scales of 1 to 5, and only where the model can be fitted.
	Power *Power `json:"power,omitempty"`
}

// Power is how often a study like this one would find a difference.
type Power struct {
	Model stats.MixedModel `json:"model"`
	// AtObserved is at the model's own effect. It restates the test, and says nothing new of it.
	AtObserved  float64 `json:"at_observed"`
	Effect      float64 `json:"effect"`
	AtEffect    float64 `json:"at_effect"`
	FalseAlarms float64 `json:"false_alarms"`

	simulation stats.Simulation
}

// Agreement is Krippendorff's α for one question, nil where it is undefined.
type Agreement struct {
	Question string `json:"question"`
	// Summaries counts those with two ratings or more.
	Summaries int      `json:"summaries"`
	Nominal   *float64 `json:"nominal"`
	Ordinal   *float64 `json:"ordinal"`
	Interval  *float64 `json:"interval"`
}

// SetEffect gives every power for another difference.
func (r *Results) SetEffect(effect float64) {
	for _, comparison := range r.Comparisons {
		if power := comparison.Power; power != nil {
			power.Effect, power.AtEffect = effect, power.simulation.Power(effect)
		}
	}
}

// Label is the name of a question, for display.
func Label(name string) string { return strings.ReplaceAll(name, "_", " ") }

// Heading is the name of a measure, for display.
func Heading(measure string) string {
	switch {
	case measure == Faithfulness.Name:
		return Faithfulness.Label + " %"
	case IsPercent(measure):
		return Label(measure) + " %"
	}
	return Label(measure)
}

// Rounded is a figure for display, where it must not come out as -0.00.
func Rounded(value float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	if rounded := math.Round(value * scale); rounded != 0 {
		return rounded / scale
	}
	return 0
}

// IsPercent reports whether a measure is a share of the documents.
func IsPercent(measure string) bool {
	return measure == Faithfulness.Name || measure == ExactMatch || measure == PartialMatch
}

// Merge reads files of ratings, such as Files lists, and sums them up.
func Merge(kept sessions.KeptStudy, paths []string) (Results, error) {
	given, err := gather(kept.Study, paths)
	if err != nil {
		return Results{}, err
	}
	r := Results{
		Study: kept.Name, Kind: kept.Study.Kind, Documents: len(kept.Study.Documents), Size: given.size, Raters: given.progress(),
		Measures: []Measure{}, Comparisons: []Comparison{}, Agreement: given.agreement(kept.Study), Warnings: given.warnings,
		Signature: fmt.Sprintf("ratings|study:%s|unit:document|interval:bootstrap-95|test:randomization-%d|power:moments-%d|seed:%d",
			kept.Study.ID, randomizationTrials, simulatedStudies, kept.Study.Seed),
	}
	switch {
	case len(r.Raters) == 0:
		return r, nil
	case kept.Key == nil:
		r.Warnings = append(r.Warnings, "which system wrote what is in the study's key, which stays with whoever made it, so only agreement is given here")
		return r, nil
	}
	tables := given.tabulate(kept)
	for _, table := range tables {
		if err := r.add(table, kept.Study.Seed); err != nil {
			return Results{}, err
		}
	}
	r.Warnings = append(r.Warnings, coverage(tables)...)
	r.SetEffect(UsualEffect)
	return r, nil
}
