package pointer

import (
	"reins/models/internal/nn"
	"reins/models/policy"
	"reins/models/tensor"
)

type decoder struct {
	*encoding
	// past holds the states before each row's latest, and their keys.
	past  *nn.Cache
	owner *tensor.Scope
	// latest is [rows, hidden]. With a query it is a whole recurrence, joined.
	latest *tensor.Tensor
}

func (e *encoding) Decoder(s *tensor.Scope, rows []policy.Row) policy.Decoder {
	sources := make([]int, len(rows))
	for i, row := range rows {
		sources[i] = row.Source
	}
	initial := e.initial
	if e.query != nil {
		initial = s.Compute(func(s *tensor.Scope) *tensor.Tensor { return e.firstRecurrence(s).joined(s) })
	}
	return &decoder{encoding: e, past: nn.NewCache(s, rows, 1, e.dropout), owner: s, latest: s.Rows(initial, s.FromInts(sources))}
}

// Forward returns log P, as [inputs, outputs], where
//
//	s_t   = GRU(e(y_t−1), s_t−1)
//	u_t   = Σ_j a_t,j h_j, with a_t the attention over the source
//	d_t   = the like, over s_0 … s_t−1
//	P_voc = softmax(W₂ dropout(W₁ [u_t; s_t; d_t] + b₁) + b₂)
//	p     = sigmoid(w·[u_t; s_t; e(y_t−1)] + b_p)
//	P(z)  = p P_voc(z) + (1 − p) Σ_{j: x_j = z} a_t,j
//
// This is where cues enter: they are added to e(y_t−1), and to what W₂ reads.
func (d *decoder) Forward(s *tensor.Scope, inputs [][]policy.Input) *tensor.Tensor {
	return s.Compute(func(s *tensor.Scope) *tensor.Tensor {
		pass := d.past.Begin(s, inputs)
		embedded := plus(s, d.embedding.Forward(s, pass), d.inputCues.Forward(s, pass))
		var states, before, fromSource *tensor.Tensor
		var attended []*tensor.Tensor
		if d.query == nil {
			states, before = d.advance(s, embedded, pass)
			fromSource, attended = d.attendToSources(s, states, pass)
		} else {
			states, before, fromSource, attended = d.advanceByQuery(s, embedded, pass)
		}
		fromPast := d.attendToPast(s, states, before, pass)

		merged := pass.Dropout(s, d.merge.Forward(s, s.Cat(1, fromSource, states, fromPast), pass))
		generated := s.Softmax(d.generator.Forward(s, plus(s, merged, d.outputCues.Forward(s, pass)), pass))
		generates := s.Sigmoid(d.gate.Forward(s, s.Cat(1, fromSource, states, embedded), pass))
		return d.mix(s, generates, generated, attended, pass)
	})
}

// advance runs the GRU. It returns each input's state as [tokens, hidden], and the state before it as [rows, Longest, hidden].
func (d *decoder) advance(s *tensor.Scope, x *tensor.Tensor, pass *nn.Pass) (states, before *tensor.Tensor) {
	rows, steps := len(pass.Lengths), pass.Longest
	after := s.GRU(s.Reshape(pass.ByRow(s, x, 1), rows, steps, -1), d.latest, d.decoderGRU)
	before = s.Cat(1, s.Reshape(d.latest, rows, 1, -1), s.Narrow(after, 1, 0, steps-1))
	d.setLatest(s.Reshape(s.Narrow(after, 1, steps-1, 1), rows, -1))
	return pass.FromRows(s, s.Reshape(after, rows, 1, steps, -1)), before
}

// attendToSources returns u as [tokens, hidden], and each span's a as [its tokens, its source's].
func (d *decoder) attendToSources(s *tensor.Scope, states *tensor.Tensor, pass *nn.Pass) (contexts *tensor.Tensor, attended []*tensor.Tensor) {
	queries := s.Split(d.toSource.Queries(s, states, pass), tokensOf(pass.Spans))
	parts, attended := make([]*tensor.Tensor, len(pass.Spans)), make([]*tensor.Tensor, len(pass.Spans))
	for i, span := range pass.Spans {
		parts[i], attended[i] = d.toSource.over(s, queries[i], d.memories[span.Source], d.focus.Bias(s, states, span))
	}
	return s.Cat(0, parts...), attended
}

// attendToPast returns d as [tokens, hidden]. Neighbouring rows of one length go together,
// so a decoding step is one batch, and scoring spends nothing on padding.
func (d *decoder) attendToPast(s *tensor.Scope, states, before *tensor.Tensor, pass *nn.Pass) *tensor.Tensor {
	rows, steps := len(pass.Lengths), pass.Longest
	added := d.toPast.Keys(s, s.Reshape(before, rows*steps, -1), pass)
	past := d.past.Extend(s, 0, nn.Memory{Keys: s.Reshape(added, rows, 1, steps, -1), Values: s.Reshape(before, rows, 1, steps, -1)})

	var groupRows, groupTokens []int
	for row, length := range pass.Lengths {
		if row == 0 || length != pass.Lengths[row-1] {
			groupRows, groupTokens = append(groupRows, 0), append(groupTokens, 0)
		}
		groupRows[len(groupRows)-1]++
		groupTokens[len(groupTokens)-1] += length
	}
	queries := s.Split(d.toPast.Queries(s, states, pass), groupTokens)
	keys, values, causal := s.Split(past.Keys, groupRows), s.Split(past.Values, groupRows), pass.CausalMask(s)
	parts := make([]*tensor.Tensor, len(groupRows))
	for i, rows := range groupRows {
		length := groupTokens[i] / rows
		seen := pass.Past + length
		unpadded := func(x *tensor.Tensor) *tensor.Tensor { return s.Reshape(s.Narrow(x, 2, 0, seen), rows, seen, -1) }
		scores := s.Add(d.toPast.scores(s, queries[i], unpadded(keys[i])), s.Narrow(s.Narrow(causal, 0, 0, length), 1, 0, seen))
		parts[i] = s.Reshape(s.MatMul(s.Softmax(scores), unpadded(values[i])), groupTokens[i], -1)
	}
	return s.Cat(0, parts...)
}

func (d *decoder) Keep(s *tensor.Scope, rows []int) {
	d.past.Keep(s, rows)
	d.setLatest(s.Rows(d.latest, s.FromInts(rows)))
}

func (d *decoder) setLatest(states *tensor.Tensor) {
	d.latest.Free()
	d.latest = d.owner.Adopt(states)
}

// plus adds a term that may be nil.
func plus(s *tensor.Scope, x, term *tensor.Tensor) *tensor.Tensor {
	if term == nil {
		return x
	}
	return s.Add(x, term)
}

func tokensOf(spans []nn.Span) []int {
	counts := make([]int, len(spans))
	for i, span := range spans {
		counts[i] = span.Tokens
	}
	return counts
}
