package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"reins/models"
	"reins/models/tensor"
	"reins/sessions"
)

// The values of a phase's Train that are not names of layers.
const (
	TrainAdapter = "adapter"
	TrainAll     = "all"
	// TrainTop is the highest third of the decoder: the paper's two blocks of six.
	TrainTop = "top"
)

// phase is one of the two stages of training.
type phase struct {
	sessions.Phase
	name   string
	checks int
	// gather runs one micro-batch forward and backward.
	gather    func(context.Context, *tensor.Scope, []drawn, *tally) error
	trained   []string
	optimizer *tensor.Optimizer
	order     order
	// skipped counts the latest updates that were not finite.
	skipped int
}

func (t *Trainer) phases() (ml, cmdp *phase, err error) {
	checks := t.Settings.Validation.Checks
	ml = &phase{Phase: t.Settings.ML.Phase, name: sessions.PhaseML, checks: checks / 2, gather: t.gatherLikelihood}
	cmdp = &phase{Phase: t.Settings.CMDP.Phase, name: sessions.PhaseCMDP, checks: checks, gather: t.gatherPolicyGradient}
	for _, p := range []*phase{ml, cmdp} {
		if p.trained, err = t.trainedIn(p); err != nil {
			return nil, nil, err
		}
	}
	t.stored = distinct(slices.Concat(ml.trained, cmdp.trained))
	return ml, cmdp, nil
}

// trainedIn resolves a phase's Train to weights. Those of the controls are
// trained too, except when CMDP trains named layers, as the paper does.
func (t *Trainer) trainedIn(p *phase) ([]string, error) {
	var names []string
	if p.name == sessions.PhaseML || slices.Contains(p.Train, TrainAdapter) {
		names = t.Model.Under(models.ControlWeights)
	}
	prefixes := p.Train
	if top := slices.Index(prefixes, TrainTop); top >= 0 {
		prefixes = slices.Concat(prefixes[:top], prefixes[top+1:], t.Model.Top())
	}
	for _, prefix := range prefixes {
		if prefix == TrainAll {
			return t.Model.Names(), nil
		}
		under := t.Model.Under(prefix)
		if len(under) == 0 {
			all := t.Model.Names()
			return nil, fmt.Errorf("cannot train %q: no weight of %s has that prefix (they are named like %s)", prefix, t.Model.Name, all[len(all)/2])
		}
		names = append(names, under...)
	}
	return distinct(names), nil
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// beginPhase freezes what the phase does not train, and makes or restores its optimiser.
func (t *Trainer) beginPhase(s *tensor.Scope) error {
	p := t.phase
	t.Model.Train(s, p.trained)
	p.optimizer = tensor.NewOptimizer(s, cmp.Or(p.Optimizer, tensor.Adam), t.Model.Get(p.trained))
	if t.stepsInPhase() > 0 {
		path := t.Record.Run.OptimizerPath(t.State.Step)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && t.atFork() {
			return t.note("the parent no longer had this checkpoint's optimiser, so it starts afresh")
		}
		return models.RestoreOptimizer(s, path, p.trained, p.optimizer)
	}
	if p.name == sessions.PhaseML {
		return t.note("likelihood training begins")
	}
	// A run that stopped here may have had its multipliers edited.
	if t.State.Multipliers == nil {
		t.State.Multipliers = t.firstMultipliers()
	}
	switch {
	case t.progress() < 1:
		return t.note("CMDP training begins")
	case t.Settings.Minutes > 0 && t.Settings.ML.Share < 1:
		return t.note("the minutes ran out before any CMDP update; fork the run with more to make some")
	}
	return nil
}

// closePhase makes the edits that are left, and the validation that ends the phase.
func (t *Trainer) closePhase(ctx context.Context, s *tensor.Scope) error {
	if t.phase.name == sessions.PhaseCMDP {
		if err := t.steer(true); err != nil {
			return err
		}
		if t.stepsInPhase() == 0 && t.State.Validated && t.State.Edits == 0 {
			// Nothing has changed since the validation that ended likelihood training.
			t.endPhase(nil)
			return t.save(s)
		}
	}
	return t.check(ctx, s, t.endPhase)
}

func (t *Trainer) endPhase(validation *sessions.Event) {
	t.State.Checks, t.State.DrawnByOthers = 0, 0
	if t.phase.name == sessions.PhaseML {
		t.State.MLDone, t.State.MLSeconds = true, t.State.Seconds
		t.State.Thresholds = t.easedThresholds(validation.Costs)
		validation.Thresholds = t.State.Thresholds
	} else {
		t.State.Finished = true
	}
}

func (t *Trainer) stepsInPhase() int {
	if t.phase.name == sessions.PhaseML {
		return t.State.Step
	}
	return t.State.Step - t.State.MLSteps
}

func (t *Trainer) countStep(seconds float64) {
	t.State.Step++
	t.State.DrawnByOthers += (t.Record.Group.Size() - 1) * t.phase.Batch
	t.State.Phase, t.State.Validated = t.phase.name, false
	if t.phase.name == sessions.PhaseML {
		t.State.MLSteps++
	}
	t.State.Seconds = seconds
}
