package sessions

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"
)

// Contest is the folder of a contest, which need not exist yet. Its runs and evaluations are ordinary ones, kept with the others.
type Contest struct{ Name, Dir string }

// CheckContestName refuses a name that would not do for a folder.
func CheckContestName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("a contest cannot be named %q: set name to up to 60 letters, digits and . _ - + =, starting with a letter or digit", name)
	}
	return nil
}

func (s Store) contests() string { return filepath.Join(s.Home, "contests") }

// Contest gives the folder for a name. It creates nothing.
func (s Store) Contest(name string) (Contest, error) {
	if err := CheckContestName(name); err != nil {
		return Contest{}, err
	}
	return Contest{Name: name, Dir: filepath.Join(s.contests(), name)}, nil
}

// Contests lists those that have begun, by name.
func (s Store) Contests() (contests []Contest, err error) {
	entries, err := readDirIfAny(s.contests())
	for _, entry := range entries {
		if contest, err := s.Contest(entry.Name()); err == nil && entry.IsDir() {
			contests = append(contests, contest)
		}
	}
	return contests, err
}

// Lock makes the folder, and the caller its only writer.
func (c Contest) Lock() (unlock func() error, err error) {
	if err := os.MkdirAll(c.outputs(), 0o777); err != nil {
		return nil, err
	}
	lock, err := lockFolder(c.Dir, fmt.Errorf("contest %q is already running", c.Name))
	if err != nil {
		return nil, err
	}
	return lock.release, nil
}

// Running reports whether a process holds the lock. It writes nothing.
func (c Contest) Running() bool {
	held := true
	err := ifAbandoned(c.Dir, func() error {
		held = false
		return nil
	})
	return err == nil && held
}

// RecordPath is the file of the contest's results.
func (c Contest) RecordPath() string { return filepath.Join(c.Dir, "contest.json") }

// ReadRecord returns that file's text.
func (c Contest) ReadRecord() ([]byte, error) { return readFile(c.RecordPath(), largestFile) }

// KeepRecord replaces it. Readers see all of it or nothing.
func (c Contest) KeepRecord(text []byte) error {
	return replaceFiles(newFile{c.RecordPath(), writeBytes(text)})
}

func (c Contest) outputs() string { return filepath.Join(c.Dir, "outputs") }

// OutputsPath is the file to which one model's outputs are appended as they are decoded.
func (c Contest) OutputsPath(digest string) string {
	return filepath.Join(c.outputs(), digest+".jsonl")
}

// DecodeStrictly reads a TOML file that holds settings among other things, with the errors of ApplyConfig.
func DecodeStrictly(path string, text []byte, into any) error {
	if len(text) > largestConfig {
		return fmt.Errorf("%s is over 1 MiB, so it is not a file of settings", path)
	}
	if err := checkFormat(path, text); err != nil {
		return err
	}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into); err != nil {
		return locateTOMLError(path, err)
	}
	return nil
}
