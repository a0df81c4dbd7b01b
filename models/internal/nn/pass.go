package nn

import (
	"math"
	"slices"

	"reins/models/policy"
	"reins/models/tensor"
)

// Pass describes one forward pass. Its tokens lie row after row in a matrix of
// [tokens, width], so that no layer but attention ever works on padding.
type Pass struct {
	// Lengths counts each row's tokens, and Longest is the most of them.
	Lengths []int
	Longest int
	// Past counts the tokens that each row was fed in earlier passes.
	Past int
	// Spans group neighbouring rows of one source.
	Spans []Span

	tokens []int
	inputs []policy.Input
	// adapted is false over sources, whose reading therefore needs no gradient.
	adapted bool
	cues    cueFeatures
	// pad and unpad index into and out of [rows × Longest]. They are nil if no row is short.
	pad, unpad *tensor.Tensor
	dropout    dropout
}

// Span is a run of rows that share a source.
type Span struct {
	Source             int
	FirstRow, Rows     int
	FirstToken, Tokens int

	// marks is [Tokens, marks, source], or nil.
	marks *tensor.Tensor
}

// SourcePass describes a pass over whole texts, each a row and a span of its own.
func SourcePass(sources []policy.Source, dropoutRate float64) *Pass {
	pass := &Pass{dropout: dropout{rate: dropoutRate}}
	for i, source := range sources {
		pass.addRow(policy.Row{Source: i, Seed: source.Seed}, len(source.Tokens))
		pass.tokens = append(pass.tokens, source.Tokens...)
	}
	return pass
}

func (p *Pass) addRow(row policy.Row, length int) {
	if last := len(p.Spans) - 1; last < 0 || p.Spans[last].Source != row.Source {
		p.Spans = append(p.Spans, Span{Source: row.Source, FirstRow: len(p.Lengths), FirstToken: len(p.tokens)})
	}
	span := &p.Spans[len(p.Spans)-1]
	span.Rows++
	span.Tokens += length
	p.Lengths = append(p.Lengths, length)
	p.Longest = max(p.Longest, length)
	p.dropout.addRow(row.Seed, p.Past, length)
}

func (p *Pass) preparePadding(s *tensor.Scope) {
	if slices.Min(p.Lengths) == p.Longest {
		return
	}
	var pad, unpad []int
	for _, length := range p.Lengths {
		first := len(unpad)
		for i := range p.Longest {
			if i < length {
				unpad = append(unpad, len(pad))
			}
			// Padding repeats the row's last token; causal attention hides it from the real ones.
			pad = append(pad, first+min(i, length-1))
		}
	}
	p.pad, p.unpad = s.FromInts(pad), s.FromInts(unpad)
}

// Positions numbers the tokens within their rows, after so many tokens of their source.
func (p *Pass) Positions(sourceLength func(source int) int) []int {
	positions := make([]int, 0, len(p.tokens))
	for _, span := range p.Spans {
		for _, length := range p.Lengths[span.FirstRow : span.FirstRow+span.Rows] {
			for i := range length {
				positions = append(positions, sourceLength(span.Source)+p.Past+i)
			}
		}
	}
	return positions
}

// FromStart is the sourceLength of Positions for rows that follow nothing.
func FromStart(int) int { return 0 }

// ByRow turns [tokens, width] into [rows, heads, Longest, size].
func (p *Pass) ByRow(s *tensor.Scope, x *tensor.Tensor, heads int) *tensor.Tensor {
	if p.pad != nil {
		x = s.Rows(x, p.pad)
	}
	return s.Transpose(s.Reshape(x, len(p.Lengths), p.Longest, heads, -1), 1, 2)
}

// FromRows undoes ByRow.
func (p *Pass) FromRows(s *tensor.Scope, x *tensor.Tensor) *tensor.Tensor {
	x = s.Reshape(s.Transpose(x, 1, 2), len(p.Lengths)*p.Longest, -1)
	if p.unpad != nil {
		x = s.Rows(x, p.unpad)
	}
	return x
}

// CausalMask is [Longest, Past+Longest]: 0 where a token may look, and −∞ at later ones.
func (p *Pass) CausalMask(s *tensor.Scope) *tensor.Tensor {
	keys := p.Past + p.Longest
	mask := make([]float32, p.Longest*keys)
	for query := range p.Longest {
		for key := p.Past + query + 1; key < keys; key++ {
			mask[query*keys+key] = float32(math.Inf(-1))
		}
	}
	return s.FromFloats(mask, p.Longest, keys)
}

// Heads returns a span's part of [tokens, width] as [1, heads, tokens, size].
func (span Span) Heads(s *tensor.Scope, x *tensor.Tensor, heads int) *tensor.Tensor {
	return s.Transpose(s.Reshape(s.Narrow(x, 0, span.FirstToken, span.Tokens), 1, span.Tokens, heads, -1), 1, 2)
}

// EachSpan joins what attend returns for each span, as [1, heads, tokens, size], into [tokens, width].
func (p *Pass) EachSpan(s *tensor.Scope, attend func(Span) *tensor.Tensor) *tensor.Tensor {
	parts := make([]*tensor.Tensor, len(p.Spans))
	for i, span := range p.Spans {
		parts[i] = s.Reshape(s.Transpose(attend(span), 1, 2), span.Tokens, -1)
	}
	return s.Cat(0, parts...)
}
