package engine

import (
	"context"
	"errors"
	"slices"

	"reins/engine/control"
	"reins/engine/internal/train"
	"reins/models/tensor"
	"reins/sessions"
)

// FillPins summarizes a run's pins with each of its checkpoints that has not done
// so yet. It leaves a run that has a trainer to that trainer. progress may be nil.
func (e *Engine) FillPins(ctx context.Context, name string, progress func(control.Progress)) error {
	run, err := e.Store().Open(name)
	if err != nil {
		return err
	}
	status, statusErr := run.Status()
	checkpoints, checkpointsErr := run.Checkpoints()
	pins, pinsErr := run.Pins()
	if err := errors.Join(statusErr, checkpointsErr, pinsErr); err != nil || status.State.Live() {
		return err
	}
	// A result that cannot be read is written again.
	results, _ := run.PinResults()
	err = e.compute(func(s *tensor.Scope) error {
		writer := train.PinWriter{Settings: run.Settings}
		for _, checkpoint := range checkpoints {
			lacking := pinsLacking(pins, results, checkpoint.Step)
			if len(lacking) == 0 {
				continue
			}
			if writer.Tagger == nil && slices.Contains(run.Settings.Controls, control.Entity) {
				tagger, err := e.loadTagger(ctx, s, run.Settings.Entity.Tagger, "", progress)
				if err != nil {
					return err
				}
				defer tagger.Free()
				writer.Tagger = tagger
			}
			if err := fillPinsAt(ctx, s, run, checkpoint, writer, lacking, progress); err != nil {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, sessions.ErrLocked) {
		return nil
	}
	return err
}

func pinsLacking(pins []sessions.Pin, results []sessions.PinResult, step int) []sessions.Pin {
	return slices.DeleteFunc(slices.Clone(pins), func(pin sessions.Pin) bool {
		return slices.ContainsFunc(results, func(r sessions.PinResult) bool { return r.Step == step && r.ID == pin.ID })
	})
}

func fillPinsAt(ctx context.Context, s *tensor.Scope, run *sessions.Run, checkpoint sessions.Checkpoint, writer train.PinWriter, pins []sessions.Pin, report reporter) error {
	found, err := resolveCheckpoint(run, checkpoint)
	if err != nil {
		return err
	}
	model, err := found.load(ctx, s, report)
	if err != nil {
		return err
	}
	defer model.Free()
	writer.Writer = model.writer
	for i, pin := range pins {
		report.say(control.Progress{Activity: "summarizing pins with " + found.Name, Done: int64(i), Total: int64(len(pins))})
		outputs, err := writer.Write(ctx, s, pin)
		if err != nil {
			return err
		}
		// The lock is held only for a moment, so that a trainer can start meanwhile.
		record, err := run.Lock()
		if err != nil {
			return err
		}
		if err := errors.Join(record.AppendPinned(pin, checkpoint.Step, checkpoint.Phase, outputs), record.Close()); err != nil {
			return err
		}
	}
	return nil
}
