package sessions

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"
)

const (
	// quickBytes is the size up to which a file's checksum takes no time worth saving.
	quickBytes = 16 << 20
	// largestHeader is the limit that the reader of safetensors files sets.
	largestHeader = 32 << 20
)

var (
	errChecksum = errors.New("does not match its checksum")
	errMissing  = errors.New("is missing")
)

// damagedError says which file of a checkpoint is not as it was saved.
type damagedError struct {
	run  string
	step int
	path string
	// fault goes on from the file's name, as in "is missing".
	fault error
}

func (e *damagedError) Error() string {
	return fmt.Sprintf("checkpoint %s@%d is damaged: %s %v", e.run, e.step, e.path, e.fault)
}

func (e *damagedError) Unwrap() error { return e.fault }

func (r *Run) damaged(step int, path string, fault error) error {
	return &damagedError{run: r.Name, step: step, path: path, fault: fault}
}

func isDamage(err error) bool { return errors.As(err, new(*damagedError)) }

// scrutiny says how much of a checkpoint is checked beside its description and weights.
type scrutiny struct {
	optimizer bool
	// quick checks only the size of a large file.
	quick bool
}

// verify returns a checkpoint whose files are as they were saved. The
// error is a *damagedError if they are not, and fs.ErrNotExist if there is none.
func (r *Run) verify(step int, how scrutiny) (Checkpoint, error) {
	c, err := r.verifyOnce(step, how)
	if isDamage(err) {
		// A trainer may have pruned the step, or saved it again, since its description was read.
		return r.verifyOnce(step, how)
	}
	return c, err
}

func (r *Run) verifyOnce(step int, how scrutiny) (Checkpoint, error) {
	d, err := r.describe(step)
	if err != nil {
		return Checkpoint{}, err
	}
	if err := r.verifyFile(step, r.WeightsPath(step), d.Weights, how); err != nil || !how.optimizer || !d.needsOptimizer() {
		return d.Checkpoint, err
	}
	err = r.verifyFile(step, r.OptimizerPath(step), d.Optimizer, how)
	forked := r.Settings.Parent.Name != "" && r.Settings.Parent.Step == step
	if errors.Is(err, errMissing) && forked && d.Optimizer == nil {
		err = nil // The parent had none to give.
	}
	return d.Checkpoint, err
}

// needsOptimizer is false where training goes on with a new one, or not at all.
func (c Checkpoint) needsOptimizer() bool { return c.Step > 0 && !c.endsLikelihood() && !c.Finished }

func (r *Run) verifyFile(step int, path string, want *fileSum, how scrutiny) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r.damaged(step, path, errMissing)
	}
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case want == nil && !isWholeSafetensors(file, info.Size()):
		return r.damaged(step, path, errors.New("is not a whole safetensors file"))
	case want != nil && info.Size() != want.Bytes:
		return r.damaged(step, path, fmt.Errorf("has %d bytes, not %d", info.Size(), want.Bytes))
	case want == nil, how.quick && info.Size() > quickBytes:
		return nil
	}
	switch got, err := sumOf(file, info); {
	case errors.Is(err, syscall.EIO):
		return r.damaged(step, path, fmt.Errorf("cannot be read (%w)", syscall.EIO))
	case err == nil && got != *want:
		return r.damaged(step, path, errChecksum)
	default:
		return err
	}
}

// largeSums holds a knownSum by path, since a workbench asks for its model at every summary.
var largeSums sync.Map

type knownSum struct {
	fileSum
	of fs.FileInfo
}

func sumOf(file *os.File, info fs.FileInfo) (sum fileSum, err error) {
	stored, _ := largeSums.Load(file.Name())
	if known, ok := stored.(knownSum); ok && os.SameFile(known.of, info) && known.of.ModTime().Equal(info.ModTime()) {
		return known.fileSum, nil
	}
	if _, err = io.Copy(&sum, file); err == nil && info.Size() > quickBytes {
		largeSums.Store(file.Name(), knownSum{sum, info})
	}
	return sum, err
}

// isWholeSafetensors is all that can be asked of a file without a checksum: that it ends where its header says.
func isWholeSafetensors(file io.Reader, size int64) bool {
	const lengthSize = 8
	var length int64
	if binary.Read(file, binary.LittleEndian, &length) != nil || length > largestHeader {
		return false
	}
	var tensors map[string]struct {
		Offsets [2]int64 `json:"data_offsets"`
	}
	if json.NewDecoder(io.LimitReader(file, length)).Decode(&tensors) != nil {
		return false
	}
	var end int64
	for _, tensor := range tensors {
		end = max(end, tensor.Offsets[1])
	}
	return end == size-lengthSize-length
}
