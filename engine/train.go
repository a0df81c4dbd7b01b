package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"reins/engine/control"
	"reins/engine/internal/reward"
	"reins/engine/internal/train"
	"reins/models"
	"reins/models/tensor"
	"reins/sessions"
)

// Watch follows training from within its process. Either function may be nil.
// Training waits for them.
type Watch struct {
	Event    func(sessions.Event)
	Progress func(control.Progress)
}

// Train starts a run, or resumes it from its last checkpoint. It returns nil
// when the run is finished, and also when it has saved and stopped because ctx
// was cancelled or a stop command came. The run's status tells which.
func (e *Engine) Train(ctx context.Context, name string, watch Watch) (err error) {
	if _, err := e.device(); err != nil {
		return err
	}
	run, err := e.Store().Open(name)
	if err != nil {
		return err
	}
	record := &train.Record{Run: run, Watch: watch.Event}
	if record.Status, err = run.Status(); err != nil {
		return err
	}
	if record.Writer, err = run.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, record.Writer.Close()) }()
	record.Status.Device, record.Status.Error = e.Device(), ""

	err = e.compute(func(s *tensor.Scope) error { return e.train(ctx, s, record, watch.Progress) })
	switch {
	case err == nil:
		record.Status.Done, record.Status.SecondsLeft = 1, 0
		return record.Publish(sessions.StateFinished, "")
	case errors.Is(err, train.ErrStopped):
		return record.Publish(sessions.StateStopped, "")
	}
	record.Status.Error = err.Error()
	// The first failure is the one to report; a full disk would only repeat it here.
	_ = record.Publish(sessions.StateFailed, "")
	return err
}

func (e *Engine) train(ctx context.Context, s *tensor.Scope, record *train.Record, watch reporter) error {
	trainer, err := e.newTrainer(record)
	if err != nil || trainer.State.Finished {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	report := func(progress control.Progress) {
		watch.say(progress)
		if record.Starting(progress) {
			stop()
		}
	}
	settings := trainer.Settings
	report(control.Progress{Activity: "reading the corpus"})
	data, err := readDataset(settings.Corpus.Paths)
	if err != nil {
		return err
	}
	if data.hash != settings.Corpus.Hash {
		return fmt.Errorf("the corpus has changed since run %s was created: restore it, or start a new run", record.Run.Name)
	}
	trainer.Train, trainer.Valid, trainer.Unlabelled = data.train, data.validation(), data.unlabelled

	base := resolved{Model: control.Model{Bins: settings.Length.Edges}, settings: settings, revision: trainer.State.BaseRevision, examples: data.train}
	if trainer.State.Step > 0 {
		base.weights = record.Run.WeightsPath(trainer.State.Step)
	} else if settings.Start == builtinModel {
		if err := base.takeBuiltinAdapter(); err != nil {
			return err
		}
	}
	model, err := base.load(ctx, s, report)
	if err != nil {
		return stoppedOr(ctx, err)
	}
	defer model.Free()
	trainer.Model, trainer.Writer, trainer.State.BaseRevision = model.Policy, model.writer, model.Revision

	trainer.Reward = reward.Rouge
	if settings.Reward.Metric == rewardBERTScore {
		scorer, err := loadBERTScore(ctx, s, settings.Reward.Model, report)
		if err != nil {
			return stoppedOr(ctx, err)
		}
		defer scorer.Free()
		trainer.Reward = scorer.Reward
	}
	if slices.Contains(settings.Controls, control.Entity) {
		tagger, err := e.loadTagger(ctx, s, settings.Entity.Tagger, data.hash, report)
		if err != nil {
			return stoppedOr(ctx, err)
		}
		defer tagger.Free()
		trainer.Tagger = tagger
	}
	if constrains(settings, control.QA) {
		name := cmp.Or(settings.Entity.Answerer, e.defaultAnswerer())
		answerer, err := e.loadAnswerer(ctx, s, name, report)
		if err != nil {
			return stoppedOr(ctx, err)
		}
		defer answerer.Free()
		trainer.Answerer = answerer
		if !trainer.Resumed && settings.Parent.Name == "" {
			if err := record.Append(answererNote(name)); err != nil {
				return err
			}
		}
	}
	return trainer.Run(ctx, s)
}

func answererNote(name string) sessions.Event {
	message := "the qa cost is judged by the answerer " + name
	if name == models.SquadAnswerer {
		message += ", which cannot abstain and so rewards a name in any sentence; `reins answerer tune` mends that for later runs"
	}
	return sessions.Event{Kind: sessions.KindNote, Phase: sessions.PhaseML, Message: message}
}

// newTrainer takes from a run's folder what needs no model.
func (e *Engine) newTrainer(record *train.Record) (*train.Trainer, error) {
	run := record.Run
	state, err := run.Checkpoint("last")
	if errors.Is(err, sessions.ErrNoCheckpoint) {
		state, err = sessions.Checkpoint{Phase: sessions.PhaseML}, nil
	}
	if err != nil {
		return nil, err
	}
	settings, err := run.SettingsAt(state)
	if err != nil {
		return nil, err
	}
	if err := checkSettings(settings); err != nil {
		return nil, err
	}
	constraints, err := e.constraintsOf(settings)
	resumed := record.Status.Phase != ""
	return &train.Trainer{Settings: settings, Constraints: constraints, Record: record, State: state, Resumed: resumed}, err
}

func stoppedOr(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return train.ErrStopped
	}
	return err
}
