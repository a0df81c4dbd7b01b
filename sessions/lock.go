package sessions

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
)

// runLock is two locks, because the only way to see whether a flock is held is
// to take it for a moment. Writers compete for the first, which readers never
// touch. The winner then waits for the second, which is the one that readers try.
type runLock struct{ writer, alive *flock.Flock }

func (r *Run) exclusive(name string) *flock.Flock {
	// NFS grants an exclusive lock only on a file open for writing.
	return flock.New(r.path(name), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
}

// amend lets one reader at a time change the run's edits or pins. The trainer never waits for it.
func (r *Run) amend(change func() error) error {
	lock := r.exclusive(amendLockFile)
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	return change()
}

func (r *Run) acquire() (runLock, error) {
	lock := runLock{writer: r.exclusive(writerLockFile), alive: r.exclusive(aliveLockFile)}
	won, err := lock.writer.TryLock()
	if err != nil {
		return runLock{}, err
	}
	if !won {
		return runLock{}, fmt.Errorf("%w %q", ErrLocked, r.Name)
	}
	if err := lock.alive.Lock(); err != nil {
		return runLock{}, errors.Join(err, lock.writer.Unlock())
	}
	return lock, nil
}

func (l runLock) release() error {
	return errors.Join(l.alive.Unlock(), l.writer.Unlock())
}

// ifAbandoned calls read if the run has no writer, and holds one off meanwhile.
// It writes nothing, so it works on a read-only folder.
func (r *Run) ifAbandoned(read func() error) error {
	probe := flock.New(r.path(aliveLockFile), flock.SetFlag(os.O_RDONLY))
	free, err := probe.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return read()
	}
	if !free {
		return err
	}
	defer probe.Close()
	return read()
}
