package train

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/models/policy"
	"reins/models/tensor"
	"reins/sessions"
)

// validationBatch is the number of documents decoded together.
const validationBatch = 8

// check validates, lets mark note that in the state, and saves a checkpoint.
func (t *Trainer) check(ctx context.Context, s *tensor.Scope, mark func()) error {
	began := t.clock.seconds()
	sum, err := t.validate(ctx, s)
	if err != nil {
		return err
	}
	event := sum.event(sessions.KindValidation, t.Constraints)
	if !finite(event.Loss) || !finite(*event.Reward) {
		return errors.New("training diverged: validation is not finite; try a lower rate")
	}
	t.State.Seconds = t.clock.seconds()
	t.clock.checkTook, t.clock.checkEnded = t.State.Seconds-began, t.State.Seconds
	t.State.Kept = better(t.State.Kept, t.judge(event))
	mark()
	if err := t.report(event, sum.rollouts); err != nil {
		return err
	}
	return t.save(s)
}

// validate decodes greedily, since samples can meet a constraint that real
// output breaks. Its loss is that of the references, in both phases.
func (t *Trainer) validate(ctx context.Context, s *tensor.Scope) (*tally, error) {
	examples := make([]drawn, min(len(t.Valid), t.Settings.Validation.Documents))
	for i := range examples {
		examples[i] = drawn{Example: t.Valid[i], random: t.random(streamExample, 0, i)}
	}
	var sum tally
	done := 0
	for batch := range slices.Chunk(examples, validationBatch) {
		err := t.checkIn(ctx, s, fmt.Sprintf("validating, %d of %d documents", done, len(examples)))
		if err != nil {
			return nil, err
		}
		var rows []decode.Row
		for i, example := range batch {
			for _, request := range t.validationRequests(example.Example, done+i) {
				rows = append(rows, decode.Row{Row: policy.Row{Source: i}, Request: request})
			}
		}
		s.Gradients(false, func(s *tensor.Scope) {
			encoding := t.encode(s, batch, 0)
			t.likelihoodLoss(s, encoding, batch, 0, &sum)
			var rollouts []rollout
			rollouts, err = t.rollOut(ctx, s, encoding, batch, rows, 0)
			sum.rollouts = append(sum.rollouts, rollouts...)
		})
		if err != nil {
			return nil, err
		}
		done += len(batch)
	}
	return &sum, nil
}

// validationRequests asks what training practises: the reference's bin, or a
// short and a long one that between the documents cover all bins alike.
func (t *Trainer) validationRequests(example Example, index int) []control.Request {
	if t.Settings.CMDP.Requests == RequestsReference {
		return []control.Request{t.Writer.Bins.Label(example.Reference)}
	}
	count := t.Writer.Bins.Count()
	return []control.Request{{Length: 1 + index%count}, {Length: 1 + (index+count/2)%count}}
}

func (t *Trainer) judge(validation sessions.Event) *sessions.Kept {
	candidate := &sessions.Kept{Step: t.State.Step, Reward: *validation.Reward}
	for _, constraint := range t.Settings.Constraints {
		candidate.Violation += constraint.Unit() * max(0, validation.Costs[constraint.Name]-constraint.Threshold)
	}
	candidate.Feasible = candidate.Violation == 0
	return candidate
}

// better prefers the smaller violation, and between equals the higher reward.
func better(kept, candidate *sessions.Kept) *sessions.Kept {
	if kept == nil || candidate.Violation < kept.Violation || (candidate.Violation == kept.Violation && candidate.Reward > kept.Reward) {
		return candidate
	}
	return kept
}
