package pointer

import (
	"math"
	"slices"
	"testing"

	"reins/models/policy"
	"reins/models/tensor"
)

type vector = []float64

// plain is the network without tensors, batches or padding.
type plain map[string]vector

func (p plain) affine(name string, x vector) vector {
	weight := p[name+".weight"]
	y := make(vector, len(weight)/len(x))
	copy(y, p[name+".bias"])
	for i, w := range weight {
		y[i/len(x)] += w * x[i%len(x)]
	}
	return y
}

func (p plain) gru(name string, x, h vector) vector {
	a, b, n := p.affine(name+".input", x), p.affine(name+".state", h), len(h)
	next := make(vector, n)
	for i := range next {
		reset, update := sigmoid(a[i]+b[i]), sigmoid(a[n+i]+b[n+i])
		next[i] = (1-update)*math.Tanh(a[2*n+i]+reset*b[2*n+i]) + update*h[i]
	}
	return next
}

func (p plain) attend(name string, state vector, over []vector) (context, weights vector) {
	query := p.affine(name+".query", state)
	weights, context = make(vector, len(over)), make(vector, len(state))
	for j, h := range over {
		for i, key := range p.affine(name+".key", h) {
			weights[j] += p[name+".v"][i] * math.Tanh(key+query[i])
		}
	}
	weights = softmax(weights)
	for j, h := range over {
		for i := range h {
			context[i] += weights[j] * h[i]
		}
	}
	return context, weights
}

func (p plain) embed(token int) vector {
	if token < 0 || token >= firstWord+len(testWords) {
		token = unknownToken
	}
	return p["embedding.weight"][token*testEmbedding:][:testEmbedding]
}

// distributions returns P after each input.
func (p plain) distributions(source []int, inputs []policy.Input, outputs int) (all []vector) {
	states := make([]vector, len(source))
	forward, backward := make(vector, testHidden/2), make(vector, testHidden/2)
	for j, token := range source {
		forward = p.gru("encoder.forward", p.embed(token), forward)
		states[j] = forward
	}
	for j, token := range slices.Backward(source) {
		backward = p.gru("encoder.backward", p.embed(token), backward)
		states[j] = slices.Concat(states[j], backward)
	}
	past := []vector{slices.Concat(forward, backward)}
	for _, input := range inputs {
		e := p.embed(input.Token)
		s := p.gru("decoder.gru", e, past[len(past)-1])
		u, attended := p.attend("decoder.source_attention", s, states)
		d, _ := p.attend("decoder.past_attention", s, past)
		generates := sigmoid(p.affine("output.gate", slices.Concat(u, s, e))[0])
		mixture := make(vector, outputs)
		for i, share := range softmax(p.affine("output.generator", p.affine("output.merge", slices.Concat(u, s, d)))) {
			mixture[endToken+i] = generates * share
		}
		for j, token := range source {
			mixture[token] += (1 - generates) * attended[j]
		}
		all, past = append(all, mixture), append(past, s)
	}
	return all
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func softmax(x vector) vector {
	y, total := make(vector, len(x)), 0.0
	for i := range x {
		y[i] = math.Exp(x[i])
		total += y[i]
	}
	for i := range y {
		y[i] /= total
	}
	return y
}

func TestAPaddedBatchFollowsTheEquations(t *testing.T) {
	withNetwork(t, policy.Additions{}, func(s *tensor.Scope, n network) {
		n.scramble(s)
		reference := plain{}
		for _, name := range n.Names() {
			for _, value := range s.Floats(n.weight(name)) {
				reference[name] = append(reference[name], float64(value))
			}
		}
		sources := n.sources(nil)
		rows := []policy.Row{{Source: 0}, {Source: 0}, {Source: 1}, {Source: 2}}
		inputs := [][]policy.Input{
			fed(sources[0], "the zorb said"), fed(sources[0], "quux mill mill"), fed(sources[1], "town"), fed(sources[2], "a nowhere blip the river"),
		}
		got := distributions(s, n.Encode(s, sources, 0).Decoder(s, rows).Forward(s, inputs))
		var want []vector
		for i, row := range rows {
			want = append(want, reference.distributions(sources[row.Source].Tokens, inputs[i], len(got[0]))...)
		}
		wantSame(t, got, want)
	})
}
