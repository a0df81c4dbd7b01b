package recurrent

import (
	"reins/models/internal/nn"
	"reins/models/policy"
	"reins/models/tensor"
)

// summarizer has GRUs and additive attention (Bahdanau et al. 2015), and hears no length:
//
//	s_0 = final(x)
//	u_t = Σ_j softmax_j(v·tanh(W h_j + U s_t−1 + b)) h_j
//	s_t = GRU([e(y_t−1); u_t], s_t−1)
//
// The output layer reads [s_t; u_t].
type summarizer struct {
	encoder   encoder
	attention nn.Additive
	gru       tensor.GRUWeights
	hidden    int
}

func newSummarizer(l *nn.Loader, c Config) core { return summarizerFed(l, c, c.Embedding) }

func summarizerFed(l *nn.Loader, c Config, inputs int) summarizer {
	// At the decoder's own width, attention would be most of a step.
	attention := (c.Hidden + 3) / 4
	return summarizer{
		encoder: newEncoder(func(name string) nn.Recurrence {
			return nn.GRURecurrence(l.FreshGRU(name, c.Embedding, c.Hidden/2))
		}),
		attention: l.FreshAdditive("decoder.attention", c.Hidden, attention),
		gru:       l.FreshGRU("decoder.gru", inputs+c.Hidden, c.Hidden),
		hidden:    c.Hidden,
	}
}

func (n summarizer) read(s *tensor.Scope, sources []policy.Source, embed embedder) (memory, state) {
	document := n.encoder.read(s, sources, embed)
	return n.remember(s, document), state{hidden: document.final}
}

func (n summarizer) remember(s *tensor.Scope, readings ...reading) memory {
	return remember(s, func(states *tensor.Tensor) *tensor.Tensor {
		return n.attention.Keys(s, states, readings[0].pass)
	}, readings...)
}

func (summarizer) hear(_ *tensor.Scope, _ *nn.Pass, _ [][]policy.Input, words *tensor.Tensor, before state) (*tensor.Tensor, state) {
	return words, before
}

func (n summarizer) step(s *tensor.Scope, pass *nn.Pass, x *tensor.Tensor, before state, source memory) (state, *tensor.Tensor) {
	context := s.Compute(func(s *tensor.Scope) *tensor.Tensor {
		query := s.Reshape(n.attention.Queries(s, before.hidden, pass), x.Size(0), 1, -1)
		return source.attend(s, n.attention.Score(s, query, source.keys))
	})
	hidden := s.GRUCell(s.Cat(1, x, context), before.hidden, n.gru)
	return state{hidden: hidden}, s.Cat(1, hidden, context)
}

func (n summarizer) outputs() int { return 2 * n.hidden }

// stylizer is a summarizer whose one encoder also reads a draft ŷ, and which hears the words left, ℓ_t:
//
//	s_0 = tanh(W₀ (final(x) ⊙ final(ŷ)))
//	u_t = the attention of s_t−1 over the states of x, followed by those of ŷ
//	s_t = GRU([e(y_t−1); length(ℓ_t); u_t], s_t−1)
type stylizer struct {
	summarizer
	join   *nn.Linear
	length lengthEmbedding
}

func newStylizer(l *nn.Loader, c Config) core {
	return stylizer{
		summarizer: summarizerFed(l, c, c.Embedding+lengthWidth),
		join:       l.FreshLinear("decoder.join", c.Hidden, c.Hidden),
		length:     newLengthEmbedding(l, func(c policy.Countdown) int { return c.ToMax }),
	}
}

func (n stylizer) read(s *tensor.Scope, sources []policy.Source, embed embedder) (memory, state) {
	documents, drafts := make([]policy.Source, len(sources)), make([]policy.Source, len(sources))
	for i, source := range sources {
		edge := len(source.Tokens) - source.Draft
		documents[i] = policy.Source{Tokens: source.Tokens[:edge], Seed: source.Seed}
		drafts[i] = policy.Source{Tokens: source.Tokens[edge:], Seed: source.Seed + 1}
	}
	// Drafts are short, and in one batch with the documents would be padded to their length.
	document, draft := n.encoder.read(s, documents, embed), n.encoder.read(s, drafts, embed)
	joined := n.join.Forward(s, s.Mul(document.final, draft.final), document.pass)
	return n.remember(s, document, draft), state{hidden: s.Tanh(joined)}
}

func (n stylizer) hear(s *tensor.Scope, _ *nn.Pass, inputs [][]policy.Input, words *tensor.Tensor, before state) (*tensor.Tensor, state) {
	return n.length.beside(s, words, inputs), before
}
