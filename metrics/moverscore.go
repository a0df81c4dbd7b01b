package metrics

import (
	"math"
	"slices"
)

// IDF knows how rare each token is in a set of texts. The zero value has no texts.
type IDF struct {
	texts  int
	having map[int]int
}

// Add counts a text.
func (f *IDF) Add(tokens []int) {
	if f.having == nil {
		f.having = map[int]int{}
	}
	f.texts++
	for _, token := range slices.Compact(slices.Sorted(slices.Values(tokens))) {
		f.having[token]++
	}
}

// Of is ln((N + 1) / (df + 1)), where df of the N texts have the token.
func (f *IDF) Of(token int) float64 {
	return math.Log(float64(f.texts+1) / float64(f.having[token]+1))
}

// WeightedToken is a token's unit-length vector, and its mass, which is not negative.
type WeightedToken struct {
	Vector []float32
	Mass   float64
}

// MoverScore is the unigram measure of Zhao et al. 2019:
//
//	1 − the earth mover's distance between two texts' tokens, under Euclidean cost
//
// Each side's masses are scaled to sum to 1, and count alike if they are all 0,
// as idf makes them in a set of one text. A side without tokens scores 1 − √2,
// like a text whose vectors are orthogonal to the other's.
func MoverScore(candidate, reference []WeightedToken) float64 {
	if len(candidate) == 0 || len(reference) == 0 {
		return 1 - math.Sqrt2
	}
	cost := make([][]float64, len(candidate))
	for i, written := range candidate {
		cost[i] = make([]float64, len(reference))
		for j, wanted := range reference {
			cost[i][j] = euclidean(written.Vector, wanted.Vector)
		}
	}
	return 1 - earthMoversDistance(shares(candidate), shares(reference), cost)
}

func shares(tokens []WeightedToken) []float64 {
	total := 0.0
	for _, token := range tokens {
		total += token.Mass
	}
	masses := slices.Repeat([]float64{1 / float64(len(tokens))}, len(tokens))
	for i := 0; i < len(tokens) && total > 0; i++ {
		masses[i] = tokens[i].Mass / total
	}
	return masses
}

// euclidean sums the differences themselves: √(2 − 2 cos) loses half its digits between near vectors.
func euclidean(a, b []float32) float64 {
	sum := 0.0
	for i, x := range a {
		difference := float64(x - b[i])
		sum += difference * difference
	}
	return math.Sqrt(sum)
}
