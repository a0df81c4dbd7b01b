package recurrent

import (
	"reins/models/internal/nn"
	"reins/models/policy"
	"reins/models/tensor"
)

// luong is what LenEmb and LenInit share: LSTMs, dot-product attention and input feeding (Luong et al. 2015).
//
//	s_0 = final(x),  m_0 = s̃_0 = 0
//	s_t, m_t = LSTM([e(y_t−1); s̃_t−1], s_t−1, m_t−1)
//	u_t = Σ_j softmax_j(s_t·h_j) h_j
//	s̃_t = tanh(W [s_t; u_t] + b)
//
// The output layer reads s̃_t.
type luong struct {
	encoder encoder
	lstm    tensor.LSTMWeights
	merge   *nn.Linear
	hidden  int
}

func newLuong(l *nn.Loader, c Config, inputs int) luong {
	return luong{
		encoder: newEncoder(func(name string) nn.Recurrence {
			lstm := l.FreshLSTM(name, c.Embedding, c.Hidden/2)
			return func(s *tensor.Scope, x *tensor.Tensor) *tensor.Tensor { return s.LSTM(x, lstm) }
		}),
		lstm:   l.FreshLSTM("decoder.lstm", inputs+c.Hidden, c.Hidden),
		merge:  l.FreshAffine("decoder.merge", 2*c.Hidden, c.Hidden),
		hidden: c.Hidden,
	}
}

func (n luong) read(s *tensor.Scope, sources []policy.Source, embed embedder) (memory, state) {
	document, zeros := n.encoder.read(s, sources, embed), s.Zeros(len(sources), n.hidden)
	return remember(s, nil, document), state{hidden: document.final, cell: zeros, attentional: zeros}
}

func (n luong) step(s *tensor.Scope, pass *nn.Pass, x *tensor.Tensor, before state, source memory) (state, *tensor.Tensor) {
	hidden, cell := s.LSTMCell(s.Cat(1, x, before.attentional), before.hidden, before.cell, n.lstm)
	context := source.attend(s, s.MatMul(source.states, s.Reshape(hidden, x.Size(0), -1, 1)))
	attentional := s.Tanh(n.merge.Forward(s, s.Cat(1, hidden, context), pass))
	return state{hidden: hidden, cell: cell, attentional: attentional}, attentional
}

func (n luong) outputs() int { return n.hidden }

// lenEmb hears the bytes left, ℓ_t, at every step: its LSTM is fed [e(y_t−1); length(ℓ_t); s̃_t−1].
type lenEmb struct {
	luong
	length lengthEmbedding
}

func newLenEmb(l *nn.Loader, c Config) core {
	return lenEmb{newLuong(l, c, c.Embedding+lengthWidth), newLengthEmbedding(l, func(c policy.Countdown) int { return c.Bytes })}
}

func (n lenEmb) hear(s *tensor.Scope, _ *nn.Pass, inputs [][]policy.Input, words *tensor.Tensor, before state) (*tensor.Tensor, state) {
	return n.length.beside(s, words, inputs), before
}

// lenInit hears the bytes asked for once, and must count them down itself: m_0 = ℓ_1 b_len.
type lenInit struct {
	luong
	perUnit *tensor.Tensor
}

// byteUnit is the bytes that lenInit's weight stands for. Per single byte, it would need a learning rate of its own.
const byteUnit = 10

func newLenInit(l *nn.Loader, c Config) core {
	return lenInit{newLuong(l, c, c.Embedding), l.FreshWeight("decoder.length", byteUnit, c.Hidden)}
}

func (n lenInit) hear(s *tensor.Scope, pass *nn.Pass, inputs [][]policy.Input, words *tensor.Tensor, before state) (*tensor.Tensor, state) {
	if pass.Past > 0 {
		return words, before
	}
	units := make([]float32, len(inputs))
	for i, row := range inputs {
		units[i] = float32(row[0].Countdown.Bytes) / byteUnit
	}
	before.cell = s.Mul(s.FromFloats(units, len(units), 1), n.perUnit)
	return words, before
}
