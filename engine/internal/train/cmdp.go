package train

import (
	"context"
	"slices"

	"reins/engine/internal/decode"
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
// With a Likelihood weight, so much of the likelihood loss is added.
func (t *Trainer) gatherPolicyGradient(ctx context.Context, s *tensor.Scope, batch []drawn, sum *tally) error {
	settings := t.Settings.CMDP
	sheet, lessons, err := t.planPractice(batch)
	if err != nil {
		return err
	}
	reading := t.Writer.Read(s, sheet.Sources, settings.Dropout)
	samples, err := t.rollOut(ctx, s, reading, sheet, settings.Temperature)
	if err != nil {
		return err
	}
	baselines, err := t.baselines(ctx, s, reading, sheet, samples)
	if err != nil {
		return err
	}
	summaries := make([][]int, len(samples))
	var advantages []float32
	for n := range samples {
		sample := &samples[n]
		sample.baseline, sample.advantage = baselines[n], t.penalised(*sample)-baselines[n]
		summaries[n] = sample.Tokens
		advantages = append(advantages, t.tokenAdvantages(*sample)...)
	}
	logProbabilities := t.Writer.Score(s, reading, sheet.Rows, summaries, settings.Temperature)
	loss := s.Scale(s.Total(s.Mul(s.FromFloats(advantages, len(advantages)), logProbabilities)), -1)
	sum.addLoss(s.Float(loss), len(advantages))
	sum.rollouts = append(sum.rollouts, samples...)
	if len(lessons.Rows) > 0 {
		loss = s.Add(loss, s.Scale(t.likelihoodLoss(s, reading, lessons, &tally{}), settings.Likelihood))
	}
	s.Backward(loss)
	return s.Err()
}

// planPractice lays out each document's samples, and any lesson. The lessons' rows index the sheet's sources.
func (t *Trainer) planPractice(batch []drawn) (sheet, lessons worksheet, err error) {
	for _, example := range batch {
		if example, err = t.redrafted(example); err != nil {
			return sheet, lessons, err
		}
		task, err := t.practice(example)
		if err != nil {
			return sheet, lessons, err
		}
		for range t.Settings.CMDP.Samples {
			t.add(&sheet, task, example.random.Uint64())
		}
		if t.Settings.CMDP.Likelihood == 0 {
			continue
		}
		if task, err = t.lesson(example, t.Settings.ML.Variants > 0 && example.random.IntN(1+t.Settings.ML.Variants) > 0); err != nil {
			return sheet, lessons, err
		}
		lessons.Sources = sheet.Sources
		t.add(&lessons, task, example.random.Uint64())
		sheet.Sources = lessons.Sources
	}
	return sheet, lessons, nil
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
func (t *Trainer) baselines(ctx context.Context, s *tensor.Scope, reading decode.Reading, sheet worksheet, samples []rollout) ([]float64, error) {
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
	var once worksheet
	for n := 0; n < len(samples); n += settings.Samples {
		once.Rows, once.tasks = append(once.Rows, sheet.Rows[n]), append(once.tasks, sheet.tasks[n])
	}
	var greedy []rollout
	var err error
	s.Gradients(false, func(s *tensor.Scope) {
		if settings.Dropout > 0 {
			reading = t.Writer.Read(s, reading.Sources, 0)
		}
		greedy, err = t.rollOut(ctx, s, reading, once, 0)
	})
	for _, r := range greedy {
		baseline := r.reward
		// An edit may have brought in fixed weights, which penalise the baseline as the paper does.
		if settings.Baseline == BaselineGreedyCosts || t.Settings.Multipliers.Rule == RuleFixed {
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
	for token, word := range t.Writer.WordOfEach(sample.source, sample.Tokens) {
		for i, cost := range sample.costs {
			if slices.Contains(cost.Words, word) {
				advantages[token] -= float32(blame * t.State.Multipliers[t.Constraints[i].Name].Lambda * cost.Value)
			}
		}
	}
	return advantages
}
