package recurrent

import (
	"slices"

	"reins/models/internal/nn"
	"reins/models/policy"
	"reins/models/tensor"
)

type encoding struct {
	*model
	// memory and initial have a row for each source.
	memory  memory
	initial state
	dropout float64
}

// embedder starts a pass over texts, and returns their embeddings as [tokens, width].
type embedder func(texts []policy.Source) (*nn.Pass, *tensor.Tensor)

// Encode reads all sources in one batch.
func (m *model) Encode(s *tensor.Scope, sources []policy.Source, dropout float64) policy.Encoding {
	e := &encoding{model: m, dropout: dropout}
	s.Nested(func(inner *tensor.Scope) {
		memory, initial := m.read(inner, sources, func(texts []policy.Source) (*nn.Pass, *tensor.Tensor) {
			pass := nn.SourcePass(texts, dropout)
			return pass, pass.Dropout(inner, m.embedding.Forward(inner, pass))
		})
		e.memory, e.initial = memory.each(s.Adopt), initial.each(s.Adopt)
	})
	return e
}

type encoder struct{ nn.Bidirectional }

func newEncoder(newLayer func(name string) nn.Recurrence) encoder {
	return encoder{nn.Bidirectional{Forward: newLayer("encoder.forward"), Backward: newLayer("encoder.backward")}}
}

// reading is some texts after the encoder.
type reading struct {
	pass *nn.Pass
	// states is h_j = [→h_j; ←h_j], as [tokens, hidden]. final is each direction's last, as [texts, hidden].
	states, final *tensor.Tensor
}

func (e encoder) read(s *tensor.Scope, texts []policy.Source, embed embedder) reading {
	pass, x := embed(texts)
	states, final := e.Read(s, x, pass)
	return reading{pass: pass, states: states, final: final}
}

// memory is what some rows attend to.
type memory struct {
	// states is [rows, places, hidden], and keys, which only additive attention has, [rows, places, width].
	states, keys *tensor.Tensor
	// padding is [rows, 1, places]: −∞ past the end of a row's source, and 0 before.
	padding *tensor.Tensor
}

// remember gives each row its text of every reading, one after another. keys may be nil.
func remember(s *tensor.Scope, keys func(states *tensor.Tensor) *tensor.Tensor, readings ...reading) memory {
	rows := len(readings[0].pass.Lengths)
	tokensOf := make([][]int, rows)
	var parts []*tensor.Tensor
	tokens, places := 0, 0
	for _, r := range readings {
		parts = append(parts, r.states)
		for row, length := range r.pass.Lengths {
			for range length {
				tokensOf[row] = append(tokensOf[row], tokens)
				tokens++
			}
			places = max(places, len(tokensOf[row]))
		}
	}
	tokenAt, padding := make([]int, rows*places), slices.Repeat([]float32{never}, rows*places)
	for row, own := range tokensOf {
		copy(tokenAt[row*places:], own)
		clear(padding[row*places:][:len(own)])
	}
	indices := s.FromInts(tokenAt)
	byRow := func(x *tensor.Tensor) *tensor.Tensor { return s.Reshape(s.Rows(x, indices), rows, places, -1) }
	states := s.Cat(0, parts...)
	m := memory{states: byRow(states), padding: s.FromFloats(padding, rows, 1, places)}
	if keys != nil {
		m.keys = byRow(keys(states))
	}
	return m
}

// attend returns Σ_j softmax(scores)_j h_j as [rows, hidden], for a score of each row and place.
func (m memory) attend(s *tensor.Scope, scores *tensor.Tensor) *tensor.Tensor {
	rows := m.states.Size(0)
	weights := s.Softmax(s.Add(s.Reshape(scores, rows, 1, -1), m.padding))
	return s.Reshape(s.MatMul(weights, m.states), rows, -1)
}

func (m memory) each(change change) memory {
	return memory{states: change.of(m.states), keys: change.of(m.keys), padding: change.of(m.padding)}
}
