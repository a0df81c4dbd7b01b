package bart

import (
	"math"

	"reins/models/internal/nn"
	"reins/models/tensor"
)

// block is one layer of a stack. Each part adds its result to its input and
// normalises the sum. An encoder block has no cross-attention.
type block struct {
	self, cross attention
	feedForward feedForward
}

type attention struct {
	nn.MultiHead
	norm *nn.Norm
}

type feedForward struct {
	in, out *nn.Linear
	norm    *nn.Norm
}

func (c config) loadEncoderBlock(l *nn.Loader, name string) block {
	return block{
		self:        c.loadAttention(l, name+".self_attn", c.EncoderHeads),
		feedForward: c.loadFeedForward(l, name, c.EncoderHidden),
	}
}

func (c config) loadDecoderBlock(l *nn.Loader, name string) block {
	b := block{
		self:        c.loadAttention(l, name+".self_attn", c.DecoderHeads),
		cross:       c.loadAttention(l, name+".encoder_attn", c.DecoderHeads),
		feedForward: c.loadFeedForward(l, name, c.DecoderHidden),
	}
	l.Adapt(b.self.Query, b.self.Key, b.self.Value, b.self.Out, b.cross.Query, b.cross.Out, b.feedForward.in, b.feedForward.out)
	// A norm feeds the next part, so cues reach the cross-attention and the feed-forward layer, as in T5.
	l.Condition(b.self.norm, b.cross.norm)
	b.cross.Focus = l.Focus(name, c.Width, c.DecoderHeads)
	return b
}

func (c config) loadAttention(l *nn.Loader, name string, heads int) attention {
	return attention{
		MultiHead: nn.MultiHead{
			Query: l.Affine(name+".q_proj", c.Width, c.Width),
			Key:   l.Affine(name+".k_proj", c.Width, c.Width),
			Value: l.Affine(name+".v_proj", c.Width, c.Width),
			Out:   l.Affine(name+".out_proj", c.Width, c.Width),
			Heads: heads,
			Scale: 1 / math.Sqrt(float64(c.Width/heads)),
		},
		norm: l.LayerNorm(name+"_layer_norm", c.Width, epsilon),
	}
}

func (c config) loadFeedForward(l *nn.Loader, name string, hidden int) feedForward {
	return feedForward{
		in:   l.Affine(name+".fc1", c.Width, hidden),
		out:  l.Affine(name+".fc2", hidden, c.Width),
		norm: l.LayerNorm(name+".final_layer_norm", c.Width, epsilon),
	}
}

func (a attention) attendToSelf(s *tensor.Scope, x *tensor.Tensor, pass *nn.Pass, mask *tensor.Tensor, withPast func(nn.Memory) nn.Memory) *tensor.Tensor {
	return a.norm.Forward(s, s.Add(x, a.ToSelf(s, x, pass, mask, withPast)), pass)
}

func (a attention) attendToSources(s *tensor.Scope, x *tensor.Tensor, pass *nn.Pass, bySource []nn.Memory) *tensor.Tensor {
	return a.norm.Forward(s, s.Add(x, a.ToSources(s, x, pass, bySource)), pass)
}

func (f feedForward) forward(s *tensor.Scope, x *tensor.Tensor, pass *nn.Pass) *tensor.Tensor {
	hidden := s.GELU(f.in.Forward(s, x, pass))
	return f.norm.Forward(s, s.Add(x, pass.Dropout(s, f.out.Forward(s, hidden, pass))), pass)
}
