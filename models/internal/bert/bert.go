// Package bert is the encoder of Devlin et al. 2019 and its distilled form (Sanh
// et al. 2019), alone or under a head that tags words or answers questions.
// Dropout, where it is asked for, has one rate and spares the attention weights.
package bert

import (
	"fmt"
	"math"
	"slices"

	"reins/models/internal/nn"
	"reins/models/policy"
	"reins/models/tensor"
	"reins/models/tokenizer"
)

// Encoder turns texts into one vector a token.
type Encoder struct {
	config      config
	words       tokenizer.WordPieces
	first, last int
	embedding   *nn.Embedding
	// segments is nil in DistilBERT.
	positions, segments *tensor.Tensor
	norm                *nn.Norm
	layers              []layer
}

type layer struct {
	query, key, value, attentionOut *nn.Linear
	feedForwardIn, feedForwardOut   *nn.Linear
	attentionNorm, feedForwardNorm  *nn.Norm
}

// Load builds the lowest layers of the network that a config.json describes.
// depth says how many, given how many there are. Weights get the names that
// they have under a head.
func Load(l *nn.Loader, configJSON []byte, words *tokenizer.Tokenizer, depth func(layers int) int) (*Encoder, error) {
	c, err := parseConfig(configJSON)
	if err != nil {
		return nil, err
	}
	pieces, hasPieces := words.WordPieces()
	first, hasFirst := words.ID("[CLS]")
	last, hasLast := words.ID("[SEP]")
	if !hasPieces || !hasFirst || !hasLast {
		return nil, errVariant
	}
	l.Spellings = c.spellings
	embeddings := c.Type + ".embeddings."
	e := &Encoder{
		config: c, words: pieces, first: first, last: last,
		embedding: l.Embedding(embeddings+"word_embeddings.weight", c.Vocabulary, c.Width),
		positions: l.Weight(embeddings+"position_embeddings.weight", c.Positions, c.Width),
		norm:      l.LayerNorm(embeddings+"LayerNorm", c.Width, c.Epsilon),
	}
	if c.Segments > 0 {
		e.segments = l.Weight(embeddings+"token_type_embeddings.weight", c.Segments, c.Width)
	}
	for i := 0; i < depth(c.Layers) && l.Scope.Err() == nil; i++ {
		e.layers = append(e.layers, c.loadLayer(l, fmt.Sprintf("%s.%s.%d.", c.Type, c.names.stack, i)))
	}
	return e, nil
}

func allLayers(layers int) int { return layers }

func (c config) loadLayer(l *nn.Loader, prefix string) layer {
	return layer{
		query:           l.Affine(prefix+c.names.query, c.Width, c.Width),
		key:             l.Affine(prefix+c.names.key, c.Width, c.Width),
		value:           l.Affine(prefix+c.names.value, c.Width, c.Width),
		attentionOut:    l.Affine(prefix+c.names.attentionOut, c.Width, c.Width),
		attentionNorm:   l.LayerNorm(prefix+c.names.attentionNorm, c.Width, c.Epsilon),
		feedForwardIn:   l.Affine(prefix+c.names.feedForwardIn, c.Width, c.Hidden),
		feedForwardOut:  l.Affine(prefix+c.names.feedForwardOut, c.Hidden, c.Width),
		feedForwardNorm: l.LayerNorm(prefix+c.names.feedForwardNorm, c.Width, c.Epsilon),
	}
}

// Depth is the number of layers loaded.
func (e *Encoder) Depth() int { return len(e.layers) }

// Words is the encoder's tokenizer.
func (e *Encoder) Words() tokenizer.WordPieces { return e.words }

// Room is the most pieces that fit between [CLS] and [SEP].
func (e *Encoder) Room() int { return e.config.Positions - 2 }

// Tokens returns a text's tokens between [CLS] and [SEP], and whether it had to be cut.
func (e *Encoder) Tokens(text string) (tokens []int, cut bool) {
	all := e.words.Encode(text)
	read := all[:min(len(all), e.Room())]
	return e.framed(read), len(read) < len(all)
}

func (e *Encoder) framed(ids []int) []int { return slices.Concat([]int{e.first}, ids, []int{e.last}) }

// Forward returns the states of texts, one after another, as [tokens, width].
func (e *Encoder) Forward(s *tensor.Scope, texts [][]int) *tensor.Tensor {
	sources := make([]policy.Source, len(texts))
	for i, tokens := range texts {
		sources[i].Tokens = tokens
	}
	return e.forward(s, nn.SourcePass(sources, 0), []int{0})
}

// forward takes the segment of each token, or one for them all.
func (e *Encoder) forward(s *tensor.Scope, pass *nn.Pass, segments []int) *tensor.Tensor {
	x := e.embedding.Forward(s, pass)
	if e.segments != nil {
		x = s.Add(x, s.Rows(e.segments, s.FromInts(segments)))
	}
	x = s.Add(x, s.Rows(e.positions, s.FromInts(pass.Positions(nn.FromStart))))
	x = pass.Dropout(s, e.norm.Forward(s, x, pass))
	for _, layer := range e.layers {
		x = s.Compute(func(s *tensor.Scope) *tensor.Tensor { return layer.forward(s, x, pass, e.config.Heads) })
	}
	return x
}

func (l layer) forward(s *tensor.Scope, x *tensor.Tensor, pass *nn.Pass, heads int) *tensor.Tensor {
	query, key, value := l.query.Forward(s, x, pass), l.key.Forward(s, x, pass), l.value.Forward(s, x, pass)
	scoring := tensor.Scoring{Scale: 1 / math.Sqrt(float64(x.Size(1)/heads))}
	attended := pass.EachSpan(s, func(text nn.Span) *tensor.Tensor {
		return s.Attention(text.Heads(s, query, heads), text.Heads(s, key, heads), text.Heads(s, value, heads), scoring)
	})
	x = l.attentionNorm.Forward(s, s.Add(x, pass.Dropout(s, l.attentionOut.Forward(s, attended, pass))), pass)
	hidden := s.GELU(l.feedForwardIn.Forward(s, x, pass))
	return l.feedForwardNorm.Forward(s, s.Add(x, pass.Dropout(s, l.feedForwardOut.Forward(s, hidden, pass))), pass)
}
