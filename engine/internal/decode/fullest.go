package decode

import (
	"slices"
	"strings"
	"unicode"

	"reins/engine/internal/english"
)

// What a unit of log-probability and a sign of a doubtful ending weigh, in words that every summary has.
// By its words alone, the choice would fall on whatever fills the budget to the last byte.
const (
	fluencyWeight = 0.6
	doubtCost     = 3
)

// Fullest chooses, from the beams of several counts of words, the summary that fits a budget in bytes,
// reads well, and says most of what the others say: each of its distinct words scores the share of
// summaries that have it. One that dangles comes last. If none fits, it is the first count's best.
func Fullest(results []Result, budget int, document string) Result {
	if len(results) == 1 {
		return results[0]
	}
	var pool []Result
	for _, result := range results {
		pool = append(append(pool, result), result.Others...)
	}
	shares := map[string]float64{}
	for _, result := range pool {
		for _, word := range distinctWords(result.Text) {
			shares[word] += 1 / float64(len(pool))
		}
	}
	pool = slices.DeleteFunc(pool, func(r Result) bool { return len(r.Text) > budget || r.Text == "" })
	if len(pool) == 0 {
		return results[0]
	}
	merits := map[string][]float64{}
	for _, r := range pool {
		endsWell, worth := 1.0, fluencyWeight*r.LogProbability
		if english.Dangles(r.Text) {
			endsWell = 0
		}
		worth -= doubtCost * float64(english.DoubtfulEnding(r.Text, document))
		for _, word := range distinctWords(r.Text) {
			worth += shares[word]
		}
		// Two counts may give one text.
		if merit := []float64{endsWell, worth}; slices.Compare(merit, merits[r.Text]) > 0 {
			merits[r.Text] = merit
		}
	}
	slices.SortStableFunc(pool, func(a, b Result) int { return slices.Compare(merits[b.Text], merits[a.Text]) })
	best := pool[0]
	best.Others = pool[1:]
	return best
}

func distinctWords(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slices.Sort(words)
	return slices.Compact(words)
}
