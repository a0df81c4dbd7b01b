package sessions

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// The files of a checkpoint. It exists once its description does.
const (
	descriptionSuffix = ".json"
	weightsSuffix     = ".weights.safetensors"
	optimizerSuffix   = ".optimizer.safetensors"
)

func (r *Run) checkpointPath(step int, suffix string) string {
	return filepath.Join(r.Dir, checkpointsDir, fmt.Sprintf("%08d%s", step, suffix))
}

// stepOf undoes checkpointPath for a file's name.
func stepOf(name, suffix string) (step int, ok bool) {
	digits, ok := strings.CutSuffix(name, suffix)
	step, err := strconv.Atoi(digits)
	return step, ok && err == nil && digits == fmt.Sprintf("%08d", step)
}

// WeightsPath is the safetensors file of what was trained up to a step.
func (r *Run) WeightsPath(step int) string { return r.checkpointPath(step, weightsSuffix) }

// OptimizerPath is the safetensors file of the optimiser's state at a step.
// Only the last two checkpoints have one.
func (r *Run) OptimizerPath(step int) string { return r.checkpointPath(step, optimizerSuffix) }

// Checkpoints returns the run's checkpoints in order of step.
func (r *Run) Checkpoints() ([]Checkpoint, error) {
	entries, err := readDirIfAny(r.path(checkpointsDir))
	if err != nil {
		return nil, err
	}
	var checkpoints []Checkpoint
	for _, entry := range entries {
		step, ok := stepOf(entry.Name(), descriptionSuffix)
		if !ok {
			continue
		}
		path := r.checkpointPath(step, descriptionSuffix)
		text, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue // pruned since the folder was listed
		}
		if err != nil {
			return nil, err
		}
		var checkpoint Checkpoint
		if err := json.Unmarshal(text, &checkpoint); err != nil {
			return nil, fmt.Errorf("%s is damaged: %w", path, err)
		}
		checkpoints = append(checkpoints, checkpoint)
	}
	slices.SortFunc(checkpoints, func(a, b Checkpoint) int { return a.Step - b.Step })
	return checkpoints, nil
}

// Checkpoint finds a checkpoint by its step, or by one of these names:
//
//	""      the one that the run keeps, or the latest before any validation
//	"last"  the latest
//	"ml"    the one that ends likelihood training
//
// The error is ErrNoCheckpoint if the run has none at all.
func (r *Run) Checkpoint(which string) (Checkpoint, error) {
	checkpoints, err := r.Checkpoints()
	if err != nil {
		return Checkpoint{}, err
	}
	if len(checkpoints) == 0 {
		return Checkpoint{}, fmt.Errorf("run %q has %w yet", r.Name, ErrNoCheckpoint)
	}
	last := checkpoints[len(checkpoints)-1]
	switch {
	case which == "last", which == "" && last.Kept == nil:
		return last, nil
	case which == "":
		which = strconv.Itoa(last.Kept.Step)
	}
	step, notStep := strconv.Atoi(which)
	var steps []string
	for _, c := range checkpoints {
		if notStep == nil && c.Step == step || which == "ml" && c.endsLikelihood() {
			return c, nil
		}
		steps = append(steps, strconv.Itoa(c.Step))
	}
	return Checkpoint{}, fmt.Errorf("run %q has no checkpoint %q: it has %s", r.Name, which, strings.Join(steps, ", "))
}

func (c Checkpoint) endsLikelihood() bool { return c.MLDone && c.Step == c.MLSteps }
