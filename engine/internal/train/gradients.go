package train

import (
	"context"
	"errors"
	"fmt"
	"math"

	"reins/models/tensor"
	"reins/sessions"
)

// maxSkippedInARow is how many updates may fail before a run counts as diverged.
const maxSkippedInARow = 20

// ErrDiverged ends a run whose figures are no longer finite.
var ErrDiverged = errors.New("training diverged")

// forwardAndBackward sums gradients and figures over the micro-batches, and then over
// the processes. It obeys pause and cancel before each micro-batch.
func (t *Trainer) forwardAndBackward(ctx context.Context, s *tensor.Scope, batch [][]drawn) (whole figures, err error) {
	var sum tally
	for _, micro := range batch {
		if err = t.checkIn(ctx, s, updating); err == nil {
			s.Gradients(true, func(s *tensor.Scope) { err = t.phase.gather(ctx, s, micro, &sum) })
		}
		if err != nil {
			return whole, err
		}
	}
	if err := t.pool(&whole, sum); err != nil {
		return whole, err
	}
	return whole, t.Record.Group.sumGradients(s, t.phase.optimizer.Weights)
}

// skip drops the gradients of an update that was not finite, and records that.
func (t *Trainer) skip(s *tensor.Scope) error {
	t.phase.optimizer.ClearGradients(s)
	t.State.Skipped++
	t.phase.skipped++
	err := t.report(sessions.Event{Kind: sessions.KindUpdate, Skipped: true, Message: "the loss or its gradient was not finite"}, nil)
	if err == nil && t.phase.skipped == maxSkippedInARow {
		return fmt.Errorf("%w: the last %d updates were not finite; try a lower rate", ErrDiverged, maxSkippedInARow)
	}
	return err
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
