// Package bert is the encoder of Devlin et al. 2019, for inference, up to a
// chosen layer.
package bert

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"reins/models/internal/nn"
	"reins/models/policy"
	"reins/models/tensor"
	"reins/models/tokenizer"
)

type config struct {
	Vocabulary   int     `json:"vocab_size"`
	Width        int     `json:"hidden_size"`
	Hidden       int     `json:"intermediate_size"`
	Heads        int     `json:"num_attention_heads"`
	Layers       int     `json:"num_hidden_layers"`
	Positions    int     `json:"max_position_embeddings"`
	Segments     int     `json:"type_vocab_size"`
	Epsilon      float64 `json:"layer_norm_eps"`
	Activation   string  `json:"hidden_act"`
	PositionKind string  `json:"position_embedding_type"`
}

// Encoder turns texts into one vector a token.
type Encoder struct {
	config              config
	words               *tokenizer.Tokenizer
	first, last         int
	embedding           *nn.Embedding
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
// depth says how many, given how many there are.
func Load(l *nn.Loader, configJSON []byte, words *tokenizer.Tokenizer, depth func(layers int) int) (*Encoder, error) {
	c := config{Segments: 2, Epsilon: 1e-12, Activation: "gelu", PositionKind: "absolute"}
	if err := json.Unmarshal(configJSON, &c); err != nil {
		return nil, err
	}
	first, hasFirst := words.ID("[CLS]")
	last, hasLast := words.ID("[SEP]")
	if c.Activation != "gelu" || c.PositionKind != "absolute" || !hasFirst || !hasLast || c.Heads < 1 || c.Positions < 3 {
		return nil, errors.New("this variant of BERT is not supported")
	}
	l.Spellings = spellings
	e := &Encoder{
		config: c, words: words, first: first, last: last,
		embedding: l.Embedding("embeddings.word_embeddings.weight", c.Vocabulary, c.Width),
		positions: l.Weight("embeddings.position_embeddings.weight", c.Positions, c.Width),
		segments:  l.Weight("embeddings.token_type_embeddings.weight", c.Segments, c.Width),
		norm:      l.LayerNorm("embeddings.LayerNorm", c.Width, c.Epsilon),
	}
	for i := 0; i < depth(c.Layers) && l.Scope.Err() == nil; i++ {
		e.layers = append(e.layers, c.loadLayer(l, fmt.Sprintf("encoder.layer.%d", i)))
	}
	return e, nil
}

// spellings covers files saved with a task's head, and those from before norms had weights and biases.
func spellings(name string) []string {
	old := strings.NewReplacer("LayerNorm.weight", "LayerNorm.gamma", "LayerNorm.bias", "LayerNorm.beta").Replace(name)
	return []string{name, "bert." + name, old, "bert." + old}
}

func (c config) loadLayer(l *nn.Loader, name string) layer {
	return layer{
		query:           l.Affine(name+".attention.self.query", c.Width, c.Width),
		key:             l.Affine(name+".attention.self.key", c.Width, c.Width),
		value:           l.Affine(name+".attention.self.value", c.Width, c.Width),
		attentionOut:    l.Affine(name+".attention.output.dense", c.Width, c.Width),
		attentionNorm:   l.LayerNorm(name+".attention.output.LayerNorm", c.Width, c.Epsilon),
		feedForwardIn:   l.Affine(name+".intermediate.dense", c.Width, c.Hidden),
		feedForwardOut:  l.Affine(name+".output.dense", c.Hidden, c.Width),
		feedForwardNorm: l.LayerNorm(name+".output.LayerNorm", c.Width, c.Epsilon),
	}
}

// Depth is the number of layers loaded.
func (e *Encoder) Depth() int { return len(e.layers) }

// Tokens returns a text's tokens between [CLS] and [SEP], and whether it had to be cut.
func (e *Encoder) Tokens(text string) (tokens []int, cut bool) {
	all := e.words.Encode(text)
	read := all[:min(len(all), e.config.Positions-2)]
	return slices.Concat([]int{e.first}, read, []int{e.last}), len(read) < len(all)
}

// Forward returns the states of texts, one after another, as [tokens, width].
func (e *Encoder) Forward(s *tensor.Scope, texts [][]int) *tensor.Tensor {
	sources := make([]policy.Source, len(texts))
	for i, tokens := range texts {
		sources[i].Tokens = tokens
	}
	pass := nn.SourcePass(sources, 0)
	x := s.Add(e.embedding.Forward(s, pass), s.Narrow(e.segments, 0, 0, 1))
	x = e.norm.Forward(s, s.Add(x, s.Rows(e.positions, s.FromInts(pass.Positions(nn.FromStart)))), pass)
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
	x = l.attentionNorm.Forward(s, s.Add(x, l.attentionOut.Forward(s, attended, pass)), pass)
	hidden := s.GELU(l.feedForwardIn.Forward(s, x, pass))
	return l.feedForwardNorm.Forward(s, s.Add(x, l.feedForwardOut.Forward(s, hidden, pass)), pass)
}
