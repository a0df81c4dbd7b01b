package sessions

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// damagedSuffix marks the files of a checkpoint that a resume has set aside.
const damagedSuffix = ".damaged"

// Intact is Checkpoint for a caller that will load the weights, which it checks
// against their checksum. If the kept or the last checkpoint is damaged, it takes
// the nearest sound one before it, or else after it, and the warning says so. One
// that is asked for by step, or as "ml", is never swapped: its damage is an error.
func (r *Run) Intact(which string) (c Checkpoint, warning string, err error) {
	c, warning, err = r.intact(which)
	if errors.Is(err, fs.ErrNotExist) {
		// A trainer has pruned it since the folder was listed.
		return r.intact(which)
	}
	return c, warning, err
}

func (r *Run) intact(which string) (Checkpoint, string, error) {
	listed, err := r.list()
	if err != nil {
		return Checkpoint{}, "", err
	}
	wanted, err := listed.find(which)
	if err != nil {
		return Checkpoint{}, "", err
	}
	if which != "" && which != "last" {
		c, err := r.verify(wanted, scrutiny{})
		return c, "", err
	}
	// A later description would have been the last, and might have kept another.
	damage := listed.damagedAfter(listed.last().Step)
	at, _ := slices.BinarySearch(listed.steps, wanted+1)
	nearest := slices.Clone(listed.steps)
	slices.Reverse(nearest[:at])
	for _, step := range nearest {
		c, err := r.verify(step, scrutiny{})
		switch {
		case isDamage(err):
			damage = append(damage, err)
		case err != nil || len(damage) == 0:
			return c, "", err
		default:
			return c, fmt.Sprintf("%s; using %s@%d", inOneLine(damage), r.Name, step), nil
		}
	}
	return Checkpoint{}, "", fmt.Errorf("run %q has no sound checkpoint: %w", r.Name, damage[0])
}

// Damage lists what is wrong with the run's checkpoints. It is quick, since it
// takes a file above 16 MiB for sound if it has the right size.
func (r *Run) Damage() (damage []error, err error) {
	listed, err := r.list()
	for i, step := range listed.steps {
		_, err := r.verify(step, scrutiny{optimizer: i == len(listed.steps)-1, quick: true})
		if isDamage(err) {
			damage = append(damage, err)
		}
	}
	return damage, err
}

// Recover returns the checkpoint that training goes on from: the last, or if that
// is damaged the one before. It then sets the damaged one aside, and the warning
// says so. The error is ErrNoCheckpoint if the run has none at all.
func (w *Writer) Recover() (c Checkpoint, warning string, err error) {
	r := w.run
	listed, err := r.list()
	if err != nil {
		return Checkpoint{}, "", err
	}
	if len(listed.steps) == 0 {
		return Checkpoint{}, "", r.noCheckpoint()
	}
	recent := listed.steps[max(0, len(listed.steps)-recentCheckpoints):]
	var damage []error
	for i, step := range slices.Backward(recent) {
		c, err := r.verify(step, scrutiny{optimizer: true})
		switch {
		case isDamage(err):
			damage = append(damage, err)
		case err != nil:
			return Checkpoint{}, "", err
		case len(damage) == 0:
			// A trainer may have been killed between saving and pruning.
			return c, "", r.prune(step)
		default:
			warning = fmt.Sprintf("%s; going back to step %d, and renaming the damaged files to *%s", inOneLine(damage), step, damagedSuffix)
			return c, warning, r.setAside(recent[i+1:])
		}
	}
	remedy := "restore the files, or start a new run"
	if sound, _, err := r.Intact("last"); err == nil {
		remedy = fmt.Sprintf("restore the files, or fork %s@%d, whose weights are sound", r.Name, sound.Step)
	}
	return Checkpoint{}, "", fmt.Errorf("%s cannot be resumed: %s; %s", r.Name, inOneLine(damage), remedy)
}

// setAside renames a description last, since tensors without one would be cleared away.
func (r *Run) setAside(steps []int) error {
	for _, step := range steps {
		for _, suffix := range []string{weightsSuffix, optimizerSuffix, descriptionSuffix} {
			path := r.checkpointPath(step, suffix)
			if err := os.Rename(path, path+damagedSuffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

func inOneLine(damage []error) string {
	var faults []string
	for _, err := range damage {
		if !slices.Contains(faults, err.Error()) {
			faults = append(faults, err.Error())
		}
	}
	return strings.Join(faults, "; ")
}
