package sessions

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// folderLock is two locks, because the only way to see whether a flock is held is
// to take it for a moment. Writers compete for the first, which readers never
// touch. The winner then waits for the second, which is the one that readers try.
type folderLock struct{ writer, alive *flock.Flock }

func exclusive(path string) *flock.Flock {
	// NFS grants an exclusive lock only on a file open for writing.
	return flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
}

// amend lets one reader at a time change the run's edits or pins. The trainer never waits for it.
func (r *Run) amend(change func() error) error {
	lock := exclusive(r.path(amendLockFile))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	return change()
}

func (r *Run) acquire() (folderLock, error) {
	return lockFolder(r.Dir, fmt.Errorf("%w %q", ErrLocked, r.Name))
}

// lockFolder makes the caller a folder's only writer, or returns taken if it has one.
func lockFolder(dir string, taken error) (folderLock, error) {
	lock := folderLock{writer: exclusive(filepath.Join(dir, writerLockFile)), alive: exclusive(filepath.Join(dir, aliveLockFile))}
	won, err := lock.writer.TryLock()
	if err != nil {
		return folderLock{}, err
	}
	if !won {
		return folderLock{}, taken
	}
	if err := lock.alive.Lock(); err != nil {
		return folderLock{}, errors.Join(err, lock.writer.Unlock())
	}
	return lock, nil
}

func (l folderLock) release() error {
	return errors.Join(l.alive.Unlock(), l.writer.Unlock())
}

// ifAbandoned calls read if a folder has no writer, and holds one off meanwhile.
// It writes nothing, so it works on a read-only folder.
func ifAbandoned(dir string, read func() error) error {
	probe := flock.New(filepath.Join(dir, aliveLockFile), flock.SetFlag(os.O_RDONLY))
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
