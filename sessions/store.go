// Package sessions keeps training runs on disk, each as a folder of plain
// files: settings, events, samples and checkpoints. One trainer writes a run
// while any number of readers follow it and leave commands for the trainer.
package sessions

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/pelletier/go-toml/v2"
)

// Errors to look for with errors.Is.
var (
	ErrNotFound     = errors.New("there is no run")
	ErrExists       = errors.New("there is already a run")
	ErrInvalidName  = errors.New("a run cannot be named")
	ErrLocked       = errors.New("a trainer is working on run")
	ErrNoCheckpoint = errors.New("no checkpoint")
)

// validName leaves out whatever would read as a path, a flag or NAME@STEP. The
// length fits a file name even at four bytes a letter.
var validName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_.+=-]{0,59}$`)

// Home returns $REINS_HOME, or else reins in the XDG data folder. It creates nothing.
func Home() (string, error) {
	if home := os.Getenv("REINS_HOME"); home != "" {
		return filepath.Abs(home)
	}
	// The XDG specification says to ignore a relative path.
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "reins"), nil
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("set REINS_HOME to say where runs are kept: %w", err)
	}
	return filepath.Join(user, ".local", "share", "reins"), nil
}

// Store is the runs under one home folder.
type Store struct{ Home string }

func (s Store) runs() string { return filepath.Join(s.Home, "runs") }

// Create makes the run that settings names. Readers see all of it or nothing.
func (s Store) Create(settings Settings) (*Run, error) {
	return s.create(settings, func(*Run) error { return nil })
}

// create lets fill add to the run's folder before anyone else can see it.
func (s Store) create(settings Settings, fill func(*Run) error) (*Run, error) {
	if !validName.MatchString(settings.Name) {
		return nil, fmt.Errorf("%w %q: use up to 60 letters, digits and . _ - + =, starting with a letter or digit",
			ErrInvalidName, settings.Name)
	}
	settings.Format = Format
	text, err := toml.Marshal(settings)
	if err != nil {
		return nil, err
	}
	draft := hiddenPath(s.runs())
	if err := os.MkdirAll(draft, 0o777); err != nil {
		return nil, err
	}
	defer os.RemoveAll(draft)
	if err := replaceFiles(newFile{filepath.Join(draft, settingsFile), writeBytes(text)}); err != nil {
		return nil, err
	}
	if err := fill(&Run{Name: settings.Name, Dir: draft, Settings: settings}); err != nil {
		return nil, err
	}
	err = os.Rename(draft, filepath.Join(s.runs(), settings.Name))
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%w named %q", ErrExists, settings.Name)
	}
	if err != nil {
		return nil, err
	}
	return s.Open(settings.Name)
}

// Open reads a run's settings. The error is ErrNotFound if there is no such run.
func (s Store) Open(name string) (*Run, error) {
	run, err := s.find(name)
	if err != nil {
		return nil, err
	}
	if err := run.readSettings(); err != nil {
		return nil, err
	}
	return run, nil
}

func (s Store) find(name string) (*Run, error) {
	notFound := fmt.Errorf("%w named %q", ErrNotFound, name)
	if !validName.MatchString(name) {
		return nil, notFound
	}
	dir := filepath.Join(s.runs(), name)
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil, notFound
	}
	if err != nil {
		return nil, err
	}
	return &Run{Name: name, Dir: dir}, nil
}

// List returns every run, newest first. One that cannot be opened has Err set.
func (s Store) List() ([]*Run, error) {
	entries, err := readDirIfAny(s.runs())
	if err != nil {
		return nil, err
	}
	var runs []*Run
	created := map[*Run]time.Time{}
	for _, entry := range entries {
		name := entry.Name()
		if name[0] == '.' || entry.Type().IsRegular() {
			continue
		}
		run, err := s.Open(name)
		if !validName.MatchString(name) {
			err = fmt.Errorf("%w %q: rename its folder", ErrInvalidName, name)
		}
		if err != nil {
			run = &Run{Name: name, Dir: filepath.Join(s.runs(), name), Err: err}
		}
		// The settings are written once, when the run is created.
		if info, err := os.Stat(run.path(settingsFile)); err == nil {
			created[run] = info.ModTime()
		}
		runs = append(runs, run)
	}
	slices.SortStableFunc(runs, func(a, b *Run) int { return created[b].Compare(created[a]) })
	return runs, nil
}

// Remove deletes a run, even a damaged one. The error is ErrLocked if it has a trainer.
func (s Store) Remove(name string) error {
	run, err := s.find(name)
	if err != nil {
		return err
	}
	lock, err := run.acquire()
	if err != nil {
		return err
	}
	// Renamed first, so that an interrupted removal leaves no half of a run.
	doomed := hiddenPath(s.runs())
	if err := errors.Join(os.Rename(run.Dir, doomed), lock.release()); err != nil {
		return err
	}
	return os.RemoveAll(doomed)
}
