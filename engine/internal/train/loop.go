package train

import (
	"context"
	"errors"

	"reins/models/tensor"
	"reins/sessions"
)

// runPhase is the training loop, for likelihood and CMDP training alike.
func (t *Trainer) runPhase(ctx context.Context, s *tensor.Scope) error {
	err := t.beginPhase(s)
	for err == nil && t.progress() < 1 {
		if due := t.checksDue(); due > t.State.Checks {
			err = t.check(ctx, s, func(*sessions.Event) { t.State.Checks = due })
		} else if err = t.update(ctx, s); errors.Is(err, errEdited) {
			t.phase.optimizer.ClearGradients(s)
			err = nil
		}
	}
	if err != nil {
		return err
	}
	return t.closePhase(ctx, s)
}

// update is one step: batch, forward, loss, backward, clip, descend, move λ, report.
func (t *Trainer) update(ctx context.Context, s *tensor.Scope) error {
	if err := t.catchUp(ctx, s); err != nil {
		return err
	}
	before := t.progress()
	batch, err := t.microBatches()
	if err != nil {
		return err
	}
	whole, err := t.forwardAndBackward(ctx, s, batch)
	if err != nil {
		return err
	}
	event, applied := whole.event(sessions.KindUpdate, t.Constraints), false
	if finite(event.Loss) {
		step := tensor.Step{Rate: t.rate(), Scale: 1 / float64(whole.Tokens), Clip: t.phase.Clip}
		event.GradientNorm, applied = t.phase.optimizer.Step(s, step)
	}
	if s.Err() != nil {
		return s.Err()
	}
	t.countStep(whole.Seconds)
	if !applied {
		return t.skip(s)
	}
	t.phase.skipped = 0
	event.Lambdas = t.moveMultipliers(event.Costs, t.progress()-before)
	return t.report(event, whole.Samples)
}
