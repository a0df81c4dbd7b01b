package tensor

import (
	"math"

	"github.com/sugarme/gotch/libtch"
)

const (
	adamBeta1   = 0.9
	adamBeta2   = 0.999
	adamEpsilon = 1e-8
)

// Adam is the optimiser of Kingma and Ba, without weight decay. Its state is
// open so that a checkpoint can hold it.
type Adam struct {
	Weights []*Tensor
	// Mean and Square are the running moments of each weight's gradient.
	Mean, Square []*Tensor
	Steps        int
}

// NewAdam returns an optimiser whose state s owns.
func NewAdam(s *Scope, weights []*Tensor) *Adam {
	adam := &Adam{Weights: weights}
	for _, weight := range weights {
		adam.Mean = append(adam.Mean, s.unary(libtch.AtgZerosLike, weight))
		adam.Square = append(adam.Square, s.unary(libtch.AtgZerosLike, weight))
	}
	return adam
}

// Step says how the gathered gradients are applied.
type Step struct {
	Rate float64
	// Scale multiplies them first, to turn a sum over micro-batches into a mean.
	Scale float64
	// Clip bounds their global norm, unless it is 0.
	Clip float64
}

// Step updates the weights, clears their gradients and returns the norm before
// clipping. If that is not finite, weights and moments stay as they were.
func (a *Adam) Step(s *Scope, step Step) (norm float64, applied bool) {
	defer a.ClearGradients(s)
	norm = step.Scale * a.gradientNorm(s)
	if math.IsNaN(norm) || math.IsInf(norm, 0) {
		return norm, false
	}
	scale := step.Scale
	if step.Clip > 0 && norm > step.Clip {
		scale *= step.Clip / norm
	}
	a.Steps++
	meanBias := 1 - math.Pow(adamBeta1, float64(a.Steps))
	squareBias := 1 - math.Pow(adamBeta2, float64(a.Steps))
	for i, weight := range a.Weights {
		s.Gradients(false, func(s *Scope) {
			gradient := s.withScalar(libtch.AtgMulScalar_, s.Gradient(weight), scale)
			s.moveToward(a.Mean[i], gradient, 1-adamBeta1)
			s.moveToward(a.Square[i], s.binary(libtch.AtgMul_, gradient, gradient), 1-adamBeta2)
			// In place from here on: one copy of a large embedding is enough.
			divisor := s.Sqrt(a.Square[i])
			s.withScalar(libtch.AtgAddScalar_, divisor, adamEpsilon*math.Sqrt(squareBias))
			s.withScalar(libtch.AtgMulScalar_, divisor, -meanBias/(step.Rate*math.Sqrt(squareBias)))
			s.apply(func(out *libtch.Ctensor) {
				libtch.AtgAddcdiv_(out, weight.handle, a.Mean[i].handle, divisor.handle)
			}, weight, a.Mean[i], divisor)
			weight.unpack()
		})
	}
	return norm, true
}

// ClearGradients forgets what has been gathered since the last step.
func (a *Adam) ClearGradients(s *Scope) {
	for _, weight := range a.Weights {
		s.Gradients(false, func(s *Scope) { s.clearGradient(weight) })
	}
}

func (a *Adam) gradientNorm(s *Scope) float64 {
	var sum float64
	for _, weight := range a.Weights {
		s.Gradients(false, func(s *Scope) {
			gradient := s.Gradient(weight)
			sum += s.Float(s.Total(s.Mul(gradient, gradient)))
		})
	}
	return math.Sqrt(sum)
}

// moveToward moves x a share of the way to target, in place.
func (s *Scope) moveToward(x, target *Tensor, share float64) {
	scalar := libtch.AtsFloat(share)
	defer libtch.AtsFree(scalar)
	s.apply(func(out *libtch.Ctensor) { libtch.AtgLerp_(out, x.handle, target.handle, scalar) }, x, target)
}
