package pointer

import (
	"slices"

	"reins/models/internal/nn"
	"reins/models/policy"
	"reins/models/tensor"
)

// queryReader is what QueryAtt adds: a second encoder, for the names, and attention over its states.
type queryReader struct {
	forward, backward tensor.GRUWeights
	attention         attention
	// steer is Z.
	steer *nn.Linear
	// diversity is nil but in SD2.
	diversity *diversityCell
}

func newQueryReader(l *nn.Loader, c Config) *queryReader {
	q := &queryReader{
		forward:   l.FreshGRU("query.forward", c.Embedding, c.Hidden/2),
		backward:  l.FreshGRU("query.backward", c.Embedding, c.Hidden/2),
		attention: newAttention(l, "decoder.query_attention", c.Hidden, c.Attention),
		steer:     l.FreshLinear("decoder.source_attention.steer", c.Hidden, c.Attention),
	}
	if c.Diverse {
		q.diversity = newDiversityCell(l, "decoder.diversity", c.Hidden)
	}
	return q
}

// partQueries takes each source's prefix off it. With no names, the query is the closing mark alone.
func partQueries(sources []policy.Source) (queries, documents []policy.Source) {
	for _, source := range sources {
		end := slices.Index(source.Tokens, policy.NamesEnd) + 1
		query := source.Tokens[:end]
		if end == 0 {
			query = []int{policy.NamesEnd}
		}
		queries, documents = append(queries, policy.Source{Tokens: query}), append(documents, policy.Source{Tokens: source.Tokens[end:]})
	}
	return queries, documents
}

// recurrence is what one step hands to the next, each [rows, hidden]. Only SD2 has a cell.
type recurrence struct {
	state, context *tensor.Tensor
	cell           cellState
}

func (r recurrence) joined(s *tensor.Scope) *tensor.Tensor {
	if r.cell.hidden == nil {
		return s.Cat(1, r.state, r.context)
	}
	return s.Cat(1, r.state, r.context, r.cell.hidden, r.cell.memory)
}

func (d *decoder) latestRecurrence(s *tensor.Scope) recurrence {
	part := func(i int) *tensor.Tensor { return s.Narrow(d.latest, 1, i*d.Hidden, d.Hidden) }
	r := recurrence{state: part(0), context: part(1)}
	if d.query.diversity != nil {
		r.cell = cellState{hidden: part(2), memory: part(3)}
	}
	return r
}

// firstRecurrence has a row for each source. Its u₀ is the element-wise maximum of the source's states.
func (e *encoding) firstRecurrence(s *tensor.Scope) recurrence {
	maxima := make([]*tensor.Tensor, len(e.memories))
	for i, memory := range e.memories {
		highest, _ := s.TopK(s.Contiguous(s.Transpose(memory.states, 0, 1)), 1)
		maxima[i] = s.Reshape(highest, 1, -1)
	}
	r := recurrence{state: e.initial, context: s.Cat(0, maxima...)}
	if e.query.diversity != nil {
		r.cell = e.query.diversity.first(s, len(e.memories))
	}
	return r
}

// advanceByQuery is advance and attendToSources in one, since each step is fed the context of the one before:
//
//	s_t = GRU([e(y_t−1); u_t−1], s_t−1)
//	k_t = the attention of s_t over the query's states
//	a_t = softmax_j(v·tanh(W h_j + U s_t + Z k_t + b))
//
// This is where the names enter. SD2 then replaces u_t by what its cell makes of it.
func (d *decoder) advanceByQuery(s *tensor.Scope, x *tensor.Tensor, pass *nn.Pass) (states, before, contexts *tensor.Tensor, attended []*tensor.Tensor) {
	rows, steps := len(pass.Lengths), pass.Longest
	byStep := s.Transpose(s.Reshape(pass.ByRow(s, x, 1), rows, steps, -1), 0, 1)
	r := d.latestRecurrence(s)
	allStates, allContexts, weights := []*tensor.Tensor{r.state}, []*tensor.Tensor{}, make([][]*tensor.Tensor, len(pass.Spans))
	for step, input := range s.Split(byStep, slices.Repeat([]int{1}, steps)) {
		r.state = s.GRUCell(s.Cat(1, s.Reshape(input, rows, -1), r.context), r.state, d.decoderGRU)
		names, _ := d.query.attention.atStep(s, d.query.attention.Queries(s, r.state, pass), d.queries, pass, step)
		// Doubled, like every term of an attention's sum.
		steered := s.Add(d.toSource.Queries(s, r.state, pass), s.Scale(d.query.steer.Forward(s, names, pass), 2))
		r.context, attended = d.toSource.atStep(s, steered, d.memories, pass, step)
		if d.query.diversity != nil {
			r.cell = d.query.diversity.step(s, r.context, r.cell, pass)
			r.context = r.cell.hidden
		}
		allStates, allContexts = append(allStates, r.state), append(allContexts, r.context)
		for i, own := range attended {
			if own != nil {
				weights[i] = append(weights[i], own)
			}
		}
	}
	d.setLatest(r.joined(s))

	attended = make([]*tensor.Tensor, len(pass.Spans))
	for i, span := range pass.Spans {
		attended[i] = byToken(s, weights[i], lengthsOf(span, pass))
	}
	before = s.Reshape(s.Cat(1, allStates[:steps]...), rows, steps, -1)
	return byToken(s, allStates[1:], pass.Lengths), before, byToken(s, allContexts, pass.Lengths), attended
}

// atStep lets a query for each row attend to its source's text. It returns the contexts as
// [rows, hidden], and each span's weights. A span whose rows have all ended gets zeros and no weights.
func (a attention) atStep(s *tensor.Scope, queries *tensor.Tensor, texts []memory, pass *nn.Pass, step int) (contexts *tensor.Tensor, weights []*tensor.Tensor) {
	rows := make([]int, len(pass.Spans))
	for i, span := range pass.Spans {
		rows[i] = span.Rows
	}
	parts, weights := s.Split(queries, rows), make([]*tensor.Tensor, len(rows))
	for i, span := range pass.Spans {
		if text := texts[span.Source]; step < slices.Max(lengthsOf(span, pass)) {
			parts[i], weights[i] = a.over(s, parts[i], text, nil)
		} else {
			parts[i] = s.Zeros(span.Rows, text.states.Size(1))
		}
	}
	return s.Cat(0, parts...), weights
}

func lengthsOf(span nn.Span, pass *nn.Pass) []int { return pass.Lengths[span.FirstRow:][:span.Rows] }

// byToken turns a [rows, width] for each step into [tokens, width], row after row.
func byToken(s *tensor.Scope, steps []*tensor.Tensor, lengths []int) *tensor.Tensor {
	var places []int
	for row, length := range lengths {
		for step := range length {
			places = append(places, step*len(lengths)+row)
		}
	}
	return s.Rows(s.Cat(0, steps...), s.FromInts(places))
}
