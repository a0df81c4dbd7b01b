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
	nn.MultiHead
	norm *nn.Norm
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
	l.Adapt(b.self.Query, b.self.Key, b.self.Value, b.self.Out, b.cross.Query, b.cross.Out, b.feedForward.in, b.feedForward.out)
	l.Condition(b.cross.norm, b.feedForward.norm)
	b.cross.Focus = l.Focus(name, c.Width, c.Heads)
	return b
}

func (c config) loadAttention(l *nn.Loader, layer, kind string) attention {
	inner := c.Heads * c.HeadSize
	return attention{
		norm: l.RMSNorm(layer+".layer_norm", c.Width, c.Epsilon),
		MultiHead: nn.MultiHead{
			Query: l.Linear(layer+kind+".q", c.Width, inner),
			Key:   l.Linear(layer+kind+".k", c.Width, inner),
			Value: l.Linear(layer+kind+".v", c.Width, inner),
			Out:   l.Linear(layer+kind+".o", inner, c.Width),
			Heads: c.Heads,
			Scale: 1, // T5 does not scale its scores.
		},
	}
}

func (c config) loadFeedForward(l *nn.Loader, layer string) feedForward {
	return feedForward{
		norm: l.RMSNorm(layer+".layer_norm", c.Width, c.Epsilon),
		in:   l.Linear(layer+".DenseReluDense.wi", c.Width, c.Hidden),
		out:  l.Linear(layer+".DenseReluDense.wo", c.Hidden, c.Width),
	}
}

func (a attention) attendToSelf(s *tensor.Scope, x *tensor.Tensor, pass *nn.Pass, bias *tensor.Tensor, withPast func(nn.Memory) nn.Memory) *tensor.Tensor {
	return s.Add(x, a.ToSelf(s, a.norm.Forward(s, x, pass), pass, bias, withPast))
}

func (a attention) attendToSources(s *tensor.Scope, x *tensor.Tensor, pass *nn.Pass, bySource []nn.Memory) *tensor.Tensor {
	return s.Add(x, a.ToSources(s, a.norm.Forward(s, x, pass), pass, bySource))
}

func (f feedForward) forward(s *tensor.Scope, x *tensor.Tensor, pass *nn.Pass) *tensor.Tensor {
	hidden := s.ReLU(f.in.Forward(s, f.norm.Forward(s, x, pass), pass))
	return s.Add(x, pass.Dropout(s, f.out.Forward(s, hidden, pass)))
}
