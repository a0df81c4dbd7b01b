// Package convolution is ControlSum (Fan et al. 2018): the convolutional
// encoder-decoder of Gehring et al. 2017 over byte-pair pieces, whose decoder
// layers attend in turn to the source and to the summary so far. It has no
// pointer, and is trained from nothing.
//
// Unlike theirs, it has no weight normalisation, and does not scale the encoder's gradients down.
package convolution

import (
	"fmt"
	"math"
	"slices"

	"reins/models/internal/nn"
	"reins/models/internal/pointer"
	"reins/models/policy"
	"reins/models/tensor"
)

const (
	// positions counts the places that either side learns a vector for.
	positions = 1024
	// embeddingBound gives uniform embeddings a standard deviation of 0.1.
	embeddingBound = 0.1732
)

// Config describes a network.
type Config struct {
	// Pieces come from FitPieces, and Split cuts a text into the words that they spell.
	Pieces []string
	Split  pointer.Splitter
	// Layers counts those of each side.
	Embedding, Channels, Layers int
}

// Model implements policy.Policy and policy.Prefixer.
type Model struct {
	Config
	lexicon pointer.Lexicon
	weights []string

	// embedding serves both sides and the output. After the lexicon's tokens, it has those of the bins.
	embedding    *nn.Embedding
	unwritten    *tensor.Tensor
	source, text side
	toSource     []sourceAttention
	toPast       []nn.MultiHead
}

// New builds a network with a control token for each of so many length bins, and for each abstractiveness bin.
func New(l *nn.Loader, c Config, bins int) *Model {
	m := &Model{Config: c, lexicon: Lexicon(c.Pieces, c.Split)}
	unwritten, tokens := []int{pointer.UnknownToken, pointer.StartToken}, m.lexicon.Size()+policy.DensityBins+bins
	for token := m.lexicon.Size(); token < tokens; token++ {
		unwritten = append(unwritten, token)
	}
	m.embedding, m.unwritten = l.FreshEmbedding("embedding.weight", tokens, c.Embedding, embeddingBound), l.LogitsBias(tokens, nil, unwritten...)
	m.source, m.text = newSide(l, "encoder", c), newSide(l, "decoder", c)
	for layer := range c.Layers {
		if name := fmt.Sprintf("decoder.layers.%d", layer); readsSource(layer) {
			m.toSource = append(m.toSource, newSourceAttention(l, name+".source_attention", c))
		} else {
			m.toPast = append(m.toPast, newPastAttention(l, name+".past_attention", c))
		}
	}
	m.weights = l.Weights.Names()
	return m
}

// Words returns its pieces, for a checkpoint to keep.
func (m *Model) Words() []string { return m.Pieces }

// Prompt implements policy.Policy.
func (m *Model) Prompt(document string, names []string, limit int) policy.Source {
	source := m.lexicon.Read(document, limit)
	source.Tokens = append(nn.Prefix(names, m.lexicon.Encode), source.Tokens...)
	return source
}

// WithBins is where a length or an abstractiveness enters the network.
func (m *Model) WithBins(source policy.Source, bin, densityBin int) policy.Source {
	var tokens []int
	if bin > 0 {
		tokens = append(tokens, m.lexicon.Size()+policy.DensityBins+bin-1)
	}
	if densityBin > 0 {
		tokens = append(tokens, m.lexicon.Size()+densityBin-1)
	}
	source.Tokens = slices.Concat(tokens, source.Tokens)
	return source
}

// Start implements policy.Policy.
func (m *Model) Start() []policy.Input { return []policy.Input{{Token: pointer.StartToken}} }

// End implements policy.Policy.
func (m *Model) End() int { return pointer.EndToken }

// Fits does not count a prefix: the tokens that one pushes past the last position share it.
func (m *Model) Fits(sourceTokens, targetTokens int) error {
	if longest := max(sourceTokens, targetTokens); longest > positions {
		return fmt.Errorf("a text of %d tokens is too long: the model has %d positions", longest, positions)
	}
	return nil
}

// Top is every weight, since none is pretrained.
func (m *Model) Top() []string { return m.weights }

// Logits compares states with the embeddings.
func (m *Model) Logits(s *tensor.Scope, states *tensor.Tensor) *tensor.Tensor {
	return s.OutputLinear(states, m.embedding.Table, m.unwritten)
}

// join adds two terms and keeps their variance.
func join(s *tensor.Scope, a, b *tensor.Tensor) *tensor.Tensor {
	return s.Scale(s.Add(a, b), math.Sqrt(0.5))
}
