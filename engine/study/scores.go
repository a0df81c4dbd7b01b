package study

import (
	"fmt"
	"math"
	"slices"

	"reins/sessions"
)

// usualRaters is how many the paper has for each document.
const usualRaters = 3

// table is one measure of every condition.
type table struct {
	measure string
	rows    []row
}

// row has a cell for each document.
type row struct {
	Condition
	cells []cell
}

// cell is a condition's score on one document. It means nothing if it has no raters.
type cell struct {
	score  float64
	raters int
	// votes has each rater's answer or NaN, on the scales of 1 to 5.
	votes []float64
}

// votes has each rater's answer, or NaN.
func (r ratings) votes(subject sessions.Subject) []float64 {
	votes := make([]float64, len(r.raters))
	for i, rater := range r.raters {
		votes[i] = math.NaN()
		if value, given := rater.values[subject]; given {
			votes[i] = float64(value)
		}
	}
	return votes
}

func total(votes []float64) (sum float64, count int) {
	for _, vote := range votes {
		if !math.IsNaN(vote) {
			sum, count = sum+vote, count+1
		}
	}
	return sum, count
}

func (r ratings) tabulate(kept sessions.KeptStudy) (tables []table) {
	if kept.Study.Kind == sessions.StudyRanking {
		return r.matches(kept.Key)
	}
	for _, question := range Questions(kept.Study.Kind, &kept.Study.Documents[0].Items[0]) {
		t := table{measure: question.Name}
		for _, c := range kept.Key.Conditions {
			cells := make([]cell, len(c.Outputs))
			for i, place := range c.Outputs {
				cells[i] = question.score(r.votes(question.about(place)))
			}
			t.rows = append(t.rows, row{Condition{c.System, c.Part}, cells})
		}
		tables = append(tables, t)
	}
	return tables
}

// score is the raters' mean. A summary is faithful if more than half of them say so: the paper's two of three.
func (q Question) score(votes []float64) cell {
	sum, raters := total(votes)
	if q == Faithfulness {
		return cell{score: percent(2*sum > float64(raters)), raters: raters}
	}
	return cell{score: sum / float64(max(raters, 1)), raters: raters, votes: votes}
}

// matches compares the raters' mean ranks with the bins asked for. A tie is a miss.
func (r ratings) matches(key *sessions.StudyKey) []table {
	exact, partial := table{measure: ExactMatch}, table{measure: PartialMatch}
	for bins := range slices.Chunk(key.Conditions, len(rankedParts)) {
		var exactCells, partialCells []cell
		for document := range bins[0].Outputs {
			sums, raters := r.rankSums(bins, document)
			exactCells = append(exactCells, cell{score: percent(sums[0] < sums[1] && sums[1] < sums[2]), raters: raters})
			partialCells = append(partialCells, cell{score: percent(sums[0] < sums[2]), raters: raters})
		}
		system := Condition{System: bins[0].System}
		exact.rows, partial.rows = append(exact.rows, row{system, exactCells}), append(partial.rows, row{system, partialCells})
	}
	return []table{exact, partial}
}

// rankSums adds up the ranks of the raters who ranked all three. Sums order as means do, and tie exactly.
func (r ratings) rankSums(bins []sessions.StudyCondition, document int) (sums [3]int, raters int) {
	for _, rater := range r.raters {
		var ranks [3]int
		for bin, c := range bins {
			ranks[bin] = rater.values[Abstractiveness.about(c.Outputs[document])]
		}
		if !slices.Contains(ranks[:], 0) {
			sums, raters = [3]int{sums[0] + ranks[0], sums[1] + ranks[1], sums[2] + ranks[2]}, raters+1
		}
	}
	return sums, raters
}

func percent(holds bool) float64 {
	if holds {
		return 100
	}
	return 0
}

// coverage says where the ratings are not the paper's three. The last question is the last to be answered.
func coverage(tables []table) (warnings []string) {
	last := tables[len(tables)-1]
	var all, unrated, uneven int
	for _, row := range last.rows {
		for _, cell := range row.cells {
			if all++; cell.raters == 0 {
				unrated++
			} else if cell.raters != usualRaters {
				uneven++
			}
		}
	}
	things, rule := "outputs", "an output is faithful if more than half of its raters say so"
	if last.measure == PartialMatch {
		things, rule = "sets", "the ranks of those who ranked a whole set are averaged"
	}
	if unrated > 0 {
		warnings = append(warnings, fmt.Sprintf("%d of %d %s are not fully rated, and count only where they are", unrated, all, things))
	}
	if uneven > 0 {
		warnings = append(warnings, fmt.Sprintf("%d of %d %s have other than %d raters: %s", uneven, all, things, usualRaters, rule))
	}
	return warnings
}
