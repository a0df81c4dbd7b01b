package control

import (
	"slices"

	"reins/metrics"
)

// AbstractivenessBins is the number of bins. Bin 1 copies most.
const AbstractivenessBins = 3

// densityEdges are the densities, in tenths, at or below which bins 2 and 3 lie.
var densityEdges = [...]int{33, 13}

var abstractivenessControl = control{
	name:  Abstractiveness,
	asked: func(r Request) bool { return r.Abstractiveness != 0 },
	check: func(_ Bins, r Request) error {
		if r.Abstractiveness < 0 || r.Abstractiveness > AbstractivenessBins {
			return refuse("there is no abstractiveness bin %d: bins go from 1 (most copied) to %d", r.Abstractiveness, AbstractivenessBins)
		}
		return nil
	},
	label: func(e Episode, r *Request) { r.Abstractiveness = e.copying().Bin() },
	measure: func(e Episode, o *Output) {
		copying := e.copying()
		o.Density, o.Abstractiveness = metrics.Density(copying.Fragments, len(copying.Tokens)), copying.Bin()
		o.Unsupported, _ = Unsupported(e.Document, e.Summary)
	},
	met: func(o Output) bool { return o.Abstractiveness == o.Request.Abstractiveness },
}

// Copying is what a summary takes from its document.
type Copying struct {
	// Tokens are the summary's.
	Tokens    []metrics.Token
	Fragments []metrics.Fragment
}

// MeasureCopying finds a summary's fragments in a document's metrics.Tokens.
func MeasureCopying(document []string, summary string, tokenized bool) Copying {
	tokens := metrics.Tokenize(summary, tokenized)
	texts := make([]string, len(tokens))
	for i, token := range tokens {
		texts[i] = token.Text
	}
	return Copying{Tokens: tokens, Fragments: metrics.Fragments(document, texts)}
}

func (e Episode) copying() Copying {
	return MeasureCopying(metrics.Tokens(e.Document, e.Tokenized), e.Summary, e.Tokenized)
}

// Bin is the abstractiveness bin, or 0 for an empty summary.
func (c Copying) Bin() int {
	if len(c.Tokens) == 0 {
		return 0
	}
	bin := 1
	for bin < AbstractivenessBins && c.room(bin+1) >= 0 {
		bin++
	}
	return bin
}

// Room is how much Σ length² could grow before the summary copied too much for
// bin 2 or 3. It is negative if it does already.
func (c Copying) Room(bin int) float64 { return float64(c.room(bin)) / 10 }

// room counts in tenths, since a density on an edge must not be left to rounding.
func (c Copying) room(bin int) int {
	room := densityEdges[bin-2] * len(c.Tokens)
	for _, fragment := range c.Fragments {
		room -= 10 * fragment.Length * fragment.Length
	}
	return room
}

// DensityRange describes the densities of an abstractiveness bin.
func DensityRange(bin int) string { return [...]string{">3.3", "1.3–3.3", "≤1.3"}[bin-1] }

// densityDistance is |bin reached − bin asked| / 3, or 1 for an empty summary.
// Too much copying is blamed on the words that made a fragment too long for the bin.
func densityDistance(e Episode) Cost {
	asked := e.Request.Abstractiveness
	if asked == 0 {
		return Cost{Moot: true}
	}
	copying := e.copying()
	reached := copying.Bin()
	if reached == 0 {
		return Cost{Value: 1}
	}
	cost := Cost{Value: float64(abs(reached-asked)) / AbstractivenessBins}
	if reached < asked {
		longest := densityEdges[asked-2]/10 + 1
		for _, fragment := range copying.Fragments {
			for i := longest; i < fragment.Length; i++ {
				cost.Words = append(cost.Words, copying.Tokens[fragment.Summary+i].Word)
			}
		}
		cost.Words = slices.Compact(cost.Words)
	}
	return cost
}

// conjunction is 1 when a summary has "but" and no reference does, since one
// inserted word can move a copied sentence into bin 2.
func conjunction(e Episode) Cost {
	if slices.ContainsFunc(e.References, func(r string) bool { return slices.Contains(metrics.Tokens(r, e.Tokenized), "but") }) {
		return Cost{}
	}
	var cost Cost
	for _, token := range metrics.Tokenize(e.Summary, e.Tokenized) {
		if token.Text == "but" {
			cost.Value, cost.Words = 1, append(cost.Words, token.Word)
		}
	}
	return cost
}
