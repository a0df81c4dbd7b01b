package control

import (
	"reins/engine/internal/english"
	"reins/metrics"
)

// Episode is one summary with everything that a cost may look at.
type Episode struct {
	Document   string
	References []string
	Request    Request
	Summary    string
	Bins       Bins
	// Tokenized says that whitespace already separates the texts' tokens.
	Tokenized bool
	// Exact says that a count of words is met only by that number, as for a rewriter.
	Exact bool
	// Questions are about the requested entities. Ask finds their answers in the summary.
	Questions []Question
	answers   []string
}

// Cost is how badly a summary breaks a constraint.
type Cost struct {
	Value float64
	// Words, if the cost can tell, are the summary's whitespace-separated words
	// that caused it, counted from 0. The index after the last word stands for
	// the decision to stop.
	Words []int
	// Moot is true where the constraint has nothing to judge, such as a part of
	// the request that was left out. Means leave such a cost out.
	Moot bool
}

// Constraint asks that the mean of a cost stay at or below a threshold.
type Constraint struct {
	Name      string
	Threshold float64
	Cost      func(Episode) Cost
}

// The names of the built-in constraints. Those of the bin distances are Length and Abstractiveness.
const (
	Trigram          = "trigram"
	RepeatedWords    = "word-repeat"
	Ending           = "ending"
	QA               = "qa"
	Appear           = "appear"
	EntityRepetition = "entity-repeat"
	Conjunction      = "conjunction"
	Dangling         = "dangling"
	RunOn            = "run-on"
	UnsupportedWords = "unsupported"
)

// Constraints returns the built-in constraints, with the quick recipe's thresholds.
func Constraints() []Constraint {
	return []Constraint{
		{Name: Length, Threshold: 0.002, Cost: binDistance},
		{Name: Trigram, Threshold: 0.01, Cost: trigramRepetition},
		{Name: RepeatedWords, Threshold: 0.01, Cost: wordRepetition},
		{Name: Ending, Threshold: 0.05, Cost: brokenEnding},
		{Name: Dangling, Threshold: 0.02, Cost: danglingEnd},
		{Name: QA, Threshold: -0.9, Cost: negativeQA},
		{Name: Appear, Threshold: 0.03, Cost: absentEntities},
		{Name: EntityRepetition, Threshold: 0.01, Cost: entityRepetition},
		{Name: Abstractiveness, Threshold: 0.05, Cost: densityDistance},
		{Name: Conjunction, Threshold: 0.05, Cost: conjunction},
		{Name: RunOn, Threshold: 0.15, Cost: runOn},
		{Name: UnsupportedWords, Threshold: 0.1, Cost: unsupportedWords},
	}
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

// wordRepetition is the share of words that occurred before, but for the small
// ones. It suits a headline, which is too short to repeat a trigram.
func wordRepetition(e Episode) (cost Cost) {
	seen := map[string]bool{}
	tokens := metrics.Tokenize(e.Summary, e.Tokenized)
	for i, token := range tokens {
		stutters := i > 0 && tokens[i-1].Text == token.Text
		if stutters || seen[token.Text] && english.IsWord(token.Text) && !english.Danglers[token.Text] {
			cost.Value, cost.Words = cost.Value+1/float64(len(tokens)), append(cost.Words, token.Word)
		}
		seen[token.Text] = true
	}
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
