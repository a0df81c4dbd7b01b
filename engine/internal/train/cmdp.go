package train

import (
	"context"
	"slices"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/models/policy"
	"reins/models/tensor"
)

// The values of the CMDP settings Baseline and Requests.
const (
	BaselineGreedy      = "greedy"
	BaselineGreedyCosts = "greedy-costs"
	BaselineGroup       = "group"

	RequestsReference = "reference"
	RequestsAny       = "any"
)

// blame multiplies what is charged to a token, so that it stands out from the
// noise of the sample's other choices.
const blame = 4

// gatherPolicyGradient samples summaries and adds the gradient of
//
//	loss = −Σ_n Σ_t A_n,t log π(y_n,t | y_n,<t, x_n, q_n)
//	A_n  = r(y_n) − Σ_i λ_i c_i(y_n) − baseline_n
//
// over each sample's tokens, its end token included. A_n,t is A_n less what is
// charged to that token alone. The update divides by the number of tokens.
func (t *Trainer) gatherPolicyGradient(ctx context.Context, s *tensor.Scope, batch []drawn, sum *tally) error {
	settings := t.Settings.CMDP
	encoding := t.encode(s, batch, settings.Dropout)
	var rows []decode.Row
	for i, example := range batch {
		request := t.practice(example)
		for range settings.Samples {
			rows = append(rows, decode.Row{Row: policy.Row{Source: i, Seed: example.random.Uint64()}, Request: request})
		}
	}
	samples, err := t.rollOut(ctx, s, encoding, batch, rows, settings.Temperature)
	if err != nil {
		return err
	}
	baselines, err := t.baselines(ctx, s, encoding, batch, samples)
	if err != nil {
		return err
	}
	summaries := make([][]int, len(samples))
	var advantages []float32
	for n := range samples {
		sample := &samples[n]
		sample.advantage = t.penalised(*sample) - baselines[n]
		summaries[n] = sample.Tokens
		advantages = append(advantages, t.tokenAdvantages(*sample)...)
	}
	logProbabilities := t.Writer.Score(s, encoding, rows, summaries, settings.Temperature)
	loss := s.Scale(s.Total(s.Mul(s.FromFloats(advantages, len(advantages)), logProbabilities)), -1)
	s.Backward(loss)
	sum.addLoss(s.Float(loss), len(advantages))
	sum.rollouts = append(sum.rollouts, samples...)
	return s.Err()
}

// practice chooses what to ask of a document.
func (t *Trainer) practice(example drawn) control.Request {
	if t.Settings.CMDP.Requests == RequestsReference {
		return t.Writer.Bins.Label(example.Reference)
	}
	return control.Request{Length: 1 + example.random.IntN(t.Writer.Bins.Count())}
}

// penalised is r − Σ λ_i c_i.
func (t *Trainer) penalised(r rollout) float64 {
	value := r.reward
	for i, constraint := range t.Constraints {
		value -= t.State.Multipliers[constraint.Name].Lambda * r.costs[i].Value
	}
	return value
}

// baselines returns what each sample is judged against.
func (t *Trainer) baselines(ctx context.Context, s *tensor.Scope, encoding policy.Encoding, batch []drawn, samples []rollout) ([]float64, error) {
	settings := t.Settings.CMDP
	baselines := make([]float64, 0, len(samples))
	if settings.Baseline == BaselineGroup {
		for group := range slices.Chunk(samples, settings.Samples) {
			total := 0.0
			for _, sample := range group {
				total += t.penalised(sample)
			}
			for _, sample := range group {
				baselines = append(baselines, (total-t.penalised(sample))/float64(len(group)-1))
			}
		}
		return baselines, nil
	}
	rows := make([]decode.Row, len(batch))
	for i := range rows {
		rows[i] = decode.Row{Row: policy.Row{Source: i}, Request: samples[i*settings.Samples].output.Request}
	}
	var greedy []rollout
	var err error
	s.Gradients(false, func(s *tensor.Scope) {
		if settings.Dropout > 0 {
			encoding = t.encode(s, batch, 0)
		}
		greedy, err = t.rollOut(ctx, s, encoding, batch, rows, 0)
	})
	for _, r := range greedy {
		baseline := r.reward
		if settings.Baseline == BaselineGreedyCosts {
			baseline = t.penalised(r)
		}
		baselines = append(baselines, slices.Repeat([]float64{baseline}, settings.Samples)...)
	}
	return baselines, err
}

// tokenAdvantages gives every token its sample's advantage. With ChargeWords, the
// tokens that caused a cost bear its λc again, so that the gradient knows where the fault lay.
func (t *Trainer) tokenAdvantages(sample rollout) []float32 {
	advantages := slices.Repeat([]float32{float32(sample.advantage)}, len(sample.Tokens))
	if !t.Settings.CMDP.ChargeWords {
		return advantages
	}
	for token, word := range t.Writer.WordOfEach(sample.Tokens) {
		for i, cost := range sample.costs {
			if slices.Contains(cost.Words, word) {
				advantages[token] -= float32(blame * t.State.Multipliers[t.Constraints[i].Name].Lambda * cost.Value)
			}
		}
	}
	return advantages
}
