package t5

import (
	"reins/models/internal/nn"
	"reins/models/tensor"
)

// block is one layer of a stack. Each part normalises its input and adds its
// result to it. An encoder block has no cross-attention.
type block struct {
	self, cross attention
	feedForward feedForward
}

type attention struct {
	norm                   *nn.Norm
	query, key, value, out *nn.Linear
	heads                  int
	focus                  nn.Focus
}

type feedForward struct {
	norm    *nn.Norm
	in, out *nn.Linear
}

func (c config) loadEncoderBlock(l *nn.Loader, name string) block {
	return block{
		self:        c.loadAttention(l, name+".layer.0", ".SelfAttention"),
		feedForward: c.loadFeedForward(l, name+".layer.1"),
	}
}

func (c config) loadDecoderBlock(l *nn.Loader, name string) block {
	b := block{
		self:        c.loadAttention(l, name+".layer.0", ".SelfAttention"),
		cross:       c.loadAttention(l, name+".layer.1", ".EncDecAttention"),
		feedForward: c.loadFeedForward(l, name+".layer.2"),
	}
	l.Adapt(b.self.query, b.self.key, b.self.value, b.self.out, b.cross.query, b.cross.out, b.feedForward.in, b.feedForward.out)
	l.Condition(b.cross.norm, b.feedForward.norm)
	b.cross.focus = l.Focus(name, c.Width, c.Heads)
	return b
}

func (c config) loadAttention(l *nn.Loader, layer, kind string) attention {
	inner := c.Heads * c.HeadSize
	return attention{
		norm:  l.RMSNorm(layer+".layer_norm", c.Width, c.Epsilon),
		query: l.Linear(layer+kind+".q", c.Width, inner),
		key:   l.Linear(layer+kind+".k", c.Width, inner),
		value: l.Linear(layer+kind+".v", c.Width, inner),
		out:   l.Linear(layer+kind+".o", inner, c.Width),
		heads: c.Heads,
	}
}

func (c config) loadFeedForward(l *nn.Loader, layer string) feedForward {
	return feedForward{
		norm: l.RMSNorm(layer+".layer_norm", c.Width, c.Epsilon),
		in:   l.Linear(layer+".DenseReluDense.wi", c.Width, c.Hidden),
		out:  l.Linear(layer+".DenseReluDense.wo", c.Hidden, c.Width),
	}
}

// remember projects x to keys and values of [rows, heads, tokens, size].
func (a attention) remember(s *tensor.Scope, x *tensor.Tensor, pass *nn.Pass) nn.Memory {
	project := func(layer *nn.Linear) *tensor.Tensor {
		return s.Compute(func(s *tensor.Scope) *tensor.Tensor {
			return s.Contiguous(pass.ByRow(s, layer.Forward(s, x, pass), a.heads))
		})
	}
	return nn.Memory{Keys: project(a.key), Values: project(a.value)}
}

// attendToSelf lets each row look at its own tokens, and at the earlier ones that withPast adds.
// T5 does not scale its scores.
func (a attention) attendToSelf(s *tensor.Scope, x *tensor.Tensor, pass *nn.Pass, bias *tensor.Tensor, withPast func(nn.Memory) nn.Memory) *tensor.Tensor {
	h := a.norm.Forward(s, x, pass)
	memory := withPast(a.remember(s, h, pass))
	query := pass.ByRow(s, a.query.Forward(s, h, pass), a.heads)
	attended := s.Attention(query, memory.Keys, memory.Values, tensor.Scoring{Scale: 1, Bias: bias})
	return s.Add(x, pass.Dropout(s, a.out.Forward(s, pass.FromRows(s, attended), pass)))
}

// attendToSources lets all rows of a source look at its one memory together.
func (a attention) attendToSources(s *tensor.Scope, x *tensor.Tensor, pass *nn.Pass, memoryOf func(source int) nn.Memory) *tensor.Tensor {
	h := a.norm.Forward(s, x, pass)
	query := a.query.Forward(s, h, pass)
	attended := pass.EachSpan(s, func(span nn.Span) *tensor.Tensor {
		memory := memoryOf(span.Source)
		return s.Attention(span.Heads(s, query, a.heads), memory.Keys, memory.Values, tensor.Scoring{Scale: 1, Bias: a.focus.Bias(s, h, span)})
	})
	return s.Add(x, pass.Dropout(s, a.out.Forward(s, attended, pass)))
}

func (f feedForward) forward(s *tensor.Scope, x *tensor.Tensor, pass *nn.Pass) *tensor.Tensor {
	hidden := s.ReLU(f.in.Forward(s, f.norm.Forward(s, x, pass), pass))
	return s.Add(x, pass.Dropout(s, f.out.Forward(s, hidden, pass)))
}
