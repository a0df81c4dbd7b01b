package study

import (
	"math"

	"reins/engine/study/internal/stats"
	"reins/metrics"
	"reins/sessions"
)

const (
	randomizationTrials = 100_000
	simulatedStudies    = 2000
)

// add sums up a measure, and compares the conditions that differ in their system or in their part, but not both.
func (r *Results) add(t table, seed uint64) error {
	for i, a := range t.rows {
		scores, _ := paired(a, a)
		if len(scores) == 0 {
			continue
		}
		r.Measures = append(r.Measures, Measure{t.measure, a.Condition, metrics.Bootstrap(scores, seed), len(scores)})
		for _, b := range t.rows[i+1:] {
			ours, theirs := paired(a, b)
			// A system that was asked nothing stands against every part.
			if len(ours) == 0 || a.System != b.System && a.Part != b.Part && a.Part != "" && b.Part != "" {
				continue
			}
			p, err := metrics.Randomization(ours, theirs, randomizationTrials, seed)
			if err != nil {
				return err
			}
			ourSum, documents := total(ours)
			theirSum, _ := total(theirs)
			r.Comparisons = append(r.Comparisons, Comparison{
				Measure: t.measure, A: a.Condition, B: b.Condition,
				Difference: (ourSum - theirSum) / float64(documents), Documents: documents, P: p, Power: power(a, b, seed),
			})
		}
	}
	return nil
}

// paired returns the scores on the documents where both were rated.
func paired(a, b row) (ours, theirs []float64) {
	for i := range a.cells {
		if a.cells[i].raters > 0 && b.cells[i].raters > 0 {
			ours, theirs = append(ours, a.cells[i].score), append(theirs, b.cells[i].score)
		}
	}
	return ours, theirs
}

func power(a, b row, seed uint64) *Power {
	var contrasts []stats.Contrast
	for document := range a.cells {
		for rater, vote := range a.cells[document].votes {
			if difference := vote - b.cells[document].votes[rater]; !math.IsNaN(difference) {
				contrasts = append(contrasts, stats.Contrast{Rater: rater, Item: document, Difference: difference})
			}
		}
	}
	model, fitted := stats.FitMixedModel(contrasts)
	if !fitted {
		return nil
	}
	simulation := model.Simulate(contrasts, simulatedStudies, seed)
	return &Power{Model: model, AtObserved: simulation.Power(model.Effect), FalseAlarms: simulation.FalseAlarms(), simulation: simulation}
}

// agreement takes each distinct summary as a unit, so that systems which wrote the same do not count twice.
func (r ratings) agreement(study *sessions.Study) []Agreement {
	units, seen := map[Question][][]float64{}, map[sessions.Subject]bool{}
	for _, step := range deal(study, "") {
		votes := r.votes(step.subject())
		// A summary that is ranked alone leaves no room to disagree.
		if _, raters := total(votes); raters > 1 && !seen[step.subject()] && step.Scale().Least < step.Scale().Most {
			units[step.Question] = append(units[step.Question], votes)
		}
		seen[step.subject()] = true
	}
	all := []Agreement{}
	for _, question := range allQuestions {
		alpha := func(level stats.Level) *float64 {
			if value, defined := stats.Krippendorff(units[question], level); defined {
				return &value
			}
			return nil
		}
		if count := len(units[question]); count > 0 {
			all = append(all, Agreement{question.Name, count, alpha(stats.Nominal), alpha(stats.Ordinal), alpha(stats.Interval)})
		}
	}
	return all
}
