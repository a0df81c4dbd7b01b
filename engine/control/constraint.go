package control

import "reins/metrics"

// Episode is one summary with everything that a cost may look at.
type Episode struct {
	Document   string
	References []string
	Request    Request
	Summary    string
	Bins       Bins
	// Tokenized says that whitespace already separates the texts' tokens.
	Tokenized bool
}

// Cost is how badly a summary breaks a constraint.
type Cost struct {
	Value float64
	// Words, if the cost can tell, are the summary's whitespace-separated words
	// that caused it, counted from 0. The index after the last word stands for
	// the decision to stop.
	Words []int
}

// Constraint asks that the mean of a cost stay at or below a threshold.
type Constraint struct {
	Name      string
	Threshold float64
	Cost      func(Episode) Cost
}

// Constraints returns the built-in constraints, with the quick recipe's thresholds.
func Constraints() []Constraint {
	return []Constraint{
		{Name: "length", Threshold: 0.002, Cost: binDistance},
		{Name: "trigram", Threshold: 0.01, Cost: trigramRepetition},
		{Name: "ending", Threshold: 0.05, Cost: brokenEnding},
	}
}

// binDistance is |bin reached − bin asked| / 10. A requested count has no bin,
// so each started five words outside its window count as one.
func binDistance(e Episode) Cost {
	if !e.Request.AsksLength() {
		return Cost{}
	}
	words := metrics.WordCount(e.Summary)
	window := e.Bins.Window(e.Request)
	miss := window.Miss(words)
	distance := abs(e.Bins.Of(words) - e.Request.Length)
	if e.Request.Words != 0 {
		distance = min((abs(miss)+4)/5, 9)
	}
	if distance == 0 {
		return Cost{}
	}
	cost := Cost{Value: float64(distance) / 10}
	if miss < 0 {
		cost.Words = wordRange(words-1, words)
	} else if e.Tokenized {
		// The final stop is a word too, and is not at fault: the word that took its place is.
		cost.Words = wordRange(window.Max-1, words-2)
	} else {
		cost.Words = wordRange(window.Max, words-1)
	}
	return cost
}

// trigramRepetition is the share of trigrams that occurred before, or 1 for a
// summary too short to have any.
func trigramRepetition(e Episode) Cost {
	tokens := metrics.Tokenize(e.Summary, e.Tokenized)
	if len(tokens) < 3 {
		return Cost{Value: 1}
	}
	var cost Cost
	seen := map[[3]string]bool{}
	repeats, blamed := 0, -1
	for i := range len(tokens) - 2 {
		trigram := [3]string{tokens[i].Text, tokens[i+1].Text, tokens[i+2].Text}
		if !seen[trigram] {
			seen[trigram] = true
			continue
		}
		repeats++
		for _, token := range tokens[i : i+3] {
			if token.Word > blamed {
				blamed = token.Word
				cost.Words = append(cost.Words, blamed)
			}
		}
	}
	cost.Value = float64(repeats) / float64(len(tokens)-2)
	return cost
}

// wordRange lists the indices from first to last, without any below 0.
func wordRange(first, last int) (words []int) {
	for word := max(first, 0); word <= last; word++ {
		words = append(words, word)
	}
	return words
}

func abs(n int) int { return max(n, -n) }
