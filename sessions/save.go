package sessions

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// recentCheckpoints is how many of the latest checkpoints can be resumed from.
const recentCheckpoints = 2

// SaveCheckpoint stores a checkpoint, whose two safetensors files the functions
// write; optimizer may be nil. A crash at any moment leaves only whole
// checkpoints, each with the events that led to it. A step may be saved again.
//
// It then deletes every checkpoint but the last two, those that they name as
// kept, and the one that ends likelihood training.
func (w *Writer) SaveCheckpoint(c Checkpoint, weights, optimizer func(io.Writer) error) error {
	description, err := json.MarshalIndent(c, "", "  ")
	if err != nil {
		return fmt.Errorf("describing checkpoint %d: %w", c.Step, err)
	}
	if err := errors.Join(w.events.Sync(), w.samples.Sync(), makeDir(w.run.path(checkpointsDir))); err != nil {
		return err
	}
	files := []newFile{{w.run.WeightsPath(c.Step), weights}}
	if optimizer != nil {
		files = append(files, newFile{w.run.OptimizerPath(c.Step), optimizer})
	}
	files = append(files, newFile{w.run.checkpointPath(c.Step, descriptionSuffix), writeBytes(append(description, '\n'))})
	if err := replaceFiles(files...); err != nil {
		return err
	}
	return w.run.prune()
}

func (r *Run) prune() error {
	checkpoints, err := r.Checkpoints()
	if err != nil {
		return err
	}
	older := max(0, len(checkpoints)-recentCheckpoints)
	kept := map[int]bool{}
	for _, c := range checkpoints[older:] {
		if c.Kept != nil {
			kept[c.Kept.Step] = true
		}
	}
	for _, c := range checkpoints[:older] {
		// The description goes first, so that none outlives its weights.
		suffixes := []string{descriptionSuffix, weightsSuffix, optimizerSuffix}
		if kept[c.Step] || c.endsLikelihood() {
			suffixes = []string{optimizerSuffix}
		}
		for _, suffix := range suffixes {
			if err := removeIfAny(r.checkpointPath(c.Step, suffix)); err != nil {
				return err
			}
		}
	}
	return nil
}

// removeUnfinishedCheckpoints deletes drafts, and tensors without a description.
func (r *Run) removeUnfinishedCheckpoints() error {
	dir := r.path(checkpointsDir)
	entries, err := readDirIfAny(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, draftSuffix) || r.lacksDescription(name) {
			if err := removeIfAny(filepath.Join(dir, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Run) lacksDescription(name string) bool {
	for _, suffix := range []string{weightsSuffix, optimizerSuffix} {
		if step, ok := stepOf(name, suffix); ok {
			_, err := os.Stat(r.checkpointPath(step, descriptionSuffix))
			return errors.Is(err, fs.ErrNotExist)
		}
	}
	return false
}
