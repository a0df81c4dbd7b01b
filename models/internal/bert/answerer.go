package bert

import (
	"errors"
	"slices"
	"strings"

	"reins/models/internal/nn"
	"reins/models/policy"
	"reins/models/tensor"
	"reins/models/tokenizer"
)

const (
	// Mask, in a question, is the mask token. No other text is ever a special token.
	Mask = "[MASK]"
	// padding is the logit of a choice that a pair lacks. It is finite, so that no loss meets 0 × ∞.
	padding = -1e9
)

// Answerer scores the places where an answer may start and end.
type Answerer struct {
	*Encoder
	mask int
	head *nn.Linear
}

// Pair is a question with its context. An answer starts and ends at a choice:
// 0 is [CLS], which stands for no answer, and i is Pieces[i-1].
type Pair struct {
	// Tokens are [CLS] question [SEP] context [SEP].
	Tokens []int
	// QuestionPieces is the question's length before any cut.
	QuestionPieces int
	// Pieces are those of Context that are read.
	Context string
	Pieces  []tokenizer.Token
	// Seed draws the pair's dropout.
	Seed uint64
}

// LoadAnswerer builds an encoder under a span head.
func LoadAnswerer(l *nn.Loader, configJSON []byte, words *tokenizer.Tokenizer) (*Answerer, error) {
	mask, hasMask := words.ID(Mask)
	if !hasMask || !l.File.Has("qa_outputs.weight") {
		return nil, errors.New("it is not an answerer: it needs a mask token, and the span head qa_outputs")
	}
	encoder, err := Load(l, configJSON, words, allLayers)
	if err != nil {
		return nil, err
	}
	if encoder.config.Segments == 1 {
		return nil, errVariant
	}
	return &Answerer{Encoder: encoder, mask: mask, head: l.Affine("qa_outputs", encoder.config.Width, 2)}, nil
}

// Encode reads at most contextLimit pieces of the context. What is still more
// than the positions hold is cut from the context first.
func (a *Answerer) Encode(question, context string, contextLimit int) Pair {
	var asked []int
	for i, text := range strings.Split(question, Mask) {
		if i > 0 {
			asked = append(asked, a.mask)
		}
		asked = append(asked, a.words.Encode(text)...)
	}
	room := a.Room() - 1
	read, pieces := asked[:min(len(asked), room)], a.words.Locate(context)
	pieces = pieces[:min(len(pieces), max(contextLimit, 0), room-len(read))]
	return Pair{
		Tokens:         a.framed(slices.Concat(read, []int{a.last}, tokenizer.IDs(pieces))),
		QuestionPieces: len(asked), Context: context, Pieces: pieces,
	}
}

// Choices returns where an answer starts and ends that is the context's bytes
// from start up to end. It is false unless all of that is read.
func (p Pair) Choices(start, end int) (first, last int, ok bool) {
	first = 1 + slices.IndexFunc(p.Pieces, func(piece tokenizer.Token) bool { return piece.End > start })
	last = 1 + slices.IndexFunc(p.Pieces, func(piece tokenizer.Token) bool { return piece.End >= end })
	if first == 0 || last < first {
		return 0, 0, false
	}
	return first, last, true
}

// Answer returns the context's text from one choice to another, or "" if either is [CLS] or they are out of order.
func (p Pair) Answer(first, last int) string {
	if first < 1 || last < first || last > len(p.Pieces) {
		return ""
	}
	return p.Context[p.Pieces[first-1].Start:p.Pieces[last-1].End]
}

// Logits returns two tensors of [pairs, choices], for the answers' starts and
// ends. A choice that a pair lacks has no probability under a softmax.
func (a *Answerer) Logits(s *tensor.Scope, pairs []Pair, dropout float64) (starts, ends *tensor.Tensor) {
	sources, choices := make([]policy.Source, len(pairs)), 0
	for i, pair := range pairs {
		sources[i], choices = policy.Source{Tokens: pair.Tokens, Seed: pair.Seed}, max(choices, 1+len(pair.Pieces))
	}
	pass := nn.SourcePass(sources, dropout)
	var segments []int
	tokens, padded := make([]int, len(pairs)*choices), slices.Repeat([]float32{padding}, len(pairs)*choices)
	for i, pair := range pairs {
		cls, context := pass.Spans[i].FirstToken, len(pair.Tokens)-1-len(pair.Pieces)
		segments = append(append(segments, make([]int, context)...), slices.Repeat([]int{1}, len(pair.Pieces)+1)...)
		tokens[i*choices] = cls
		for j := range pair.Pieces {
			tokens[i*choices+1+j] = cls + context + j
		}
		clear(padded[i*choices:][:1+len(pair.Pieces)])
	}
	logits := a.head.Forward(s, pass.Dropout(s, a.forward(s, pass, segments)), pass)
	logits = s.Add(s.Rows(logits, s.FromInts(tokens)), s.FromFloats(padded, len(padded), 1)) // [pairs × choices, 2]
	column := func(i int) *tensor.Tensor {
		return s.Contiguous(s.Reshape(s.Narrow(logits, 1, i, 1), len(pairs), choices))
	}
	return column(0), column(1)
}
