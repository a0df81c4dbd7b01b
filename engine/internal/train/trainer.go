// Package train runs likelihood training and then Constrained-MDP training
// (Chan et al. 2021). It knows no architecture and no terminal. Start at loop.go.
package train

import (
	"context"
	"errors"
	"fmt"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/engine/internal/reward"
	"reins/models"
	"reins/models/tensor"
	"reins/sessions"
)

// Trainer trains one run.
type Trainer struct {
	// Settings have the edits that State counts.
	Settings    sessions.Settings
	Model       *models.Policy
	Writer      decode.Writer
	Reward      reward.Func
	Constraints []control.Constraint
	// Tagger is needed for entity control, and Answerer for the QA constraint.
	Tagger       control.Tagger
	Answerer     control.Answerer
	Train, Valid []Example
	Record       *Record
	// State is the checkpoint to go on from, whose weights Model already has.
	State sessions.Checkpoint
	// Resumed is true if an earlier trainer has written to the record.
	Resumed bool
	// Unlabelled counts the documents left out of Train and Valid.
	Unlabelled int
	// BadRows says how many rows of the corpora were skipped, or is empty.
	BadRows string

	phase *phase
	// stored names the weights that either phase trains.
	stored []string
	clock  clock
	// filtered is D2, once tuning has asked for it.
	filtered []Example
	// pinnedAt is the step of each pin's latest result, by digest.
	pinnedAt map[string]int
}

// Run trains until the run is finished. When ctx is cancelled or a stop command
// arrives, it drops the update under way, saves, and returns ErrStopped. It
// also saves when another process of its group fails.
func (t *Trainer) Run(ctx context.Context, s *tensor.Scope) error {
	ml, cmdp, err := t.phases()
	if err != nil {
		return err
	}
	if err := t.agreeOnStart(); err != nil {
		return err
	}
	remaining := []*phase{ml, cmdp}
	if t.State.MLDone {
		remaining = remaining[1:]
	}
	t.phase, t.clock = remaining[0], startClock(t.State)
	if err := t.announce(); err != nil {
		return err
	}
	if err := t.prepare(); err != nil {
		return err
	}
	for _, t.phase = range remaining {
		s.Nested(func(s *tensor.Scope) {
			err = t.runPhase(ctx, s)
			if errors.As(err, &departure{}) {
				err = errors.Join(err, t.save(s))
			} else if errors.Is(err, ErrStopped) || (err != nil && ctx.Err() != nil) {
				if err = t.save(s); err == nil {
					err = ErrStopped
				}
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// agreeOnStart waits until every process has loaded, and checks that they loaded the same.
func (t *Trainer) agreeOnStart() error {
	own := fmt.Sprintf("revision %q of the model, seed %d and corpus %.12s", t.State.BaseRevision, t.Settings.Seed, t.Settings.Corpus.Hash)
	starts, err := share(t.Record.Group, own)
	for rank, start := range starts {
		if start != starts[0] {
			return fmt.Errorf("rank %d has %s, but rank 0 has %s", rank, start, starts[0])
		}
	}
	return err
}

// prepare brings the run's folder and the trainer up to date with each other.
func (t *Trainer) prepare() error {
	if !t.Record.Group.Leads() {
		return nil
	}
	if t.BadRows != "" {
		if err := t.note(t.BadRows); err != nil {
			return err
		}
	}
	if size := t.Record.Group.Size(); size > 1 {
		if err := t.note(fmt.Sprintf("%[1]d processes train together, so an update has %[1]d batches", size)); err != nil {
			return err
		}
	}
	t.recallPins()
	if t.atFork() {
		// The parent's choice may be a checkpoint that this run lacks.
		history, _ := t.Record.Run.Events()
		if err := t.keepAgain(history); err != nil {
			return err
		}
	}
	return t.storePhrases()
}

func (t *Trainer) atFork() bool {
	return t.Settings.Parent.Name != "" && t.Settings.Parent.Step == t.State.Step
}
