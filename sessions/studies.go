package sessions

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	studyFile    = "study.json"
	studyKeyFile = "key.json"
	ratingsDir   = "ratings"
)

// KeptStudy is a study's folder, which also holds its ratings.
type KeptStudy struct {
	Name, Dir string
	Time      time.Time
	Study     *Study
	// Key is nil for a study that was made elsewhere.
	Key *StudyKey
	// Err, in a list, says why the study could not be read.
	Err error
}

// File is the one to send to raters.
func (k KeptStudy) File() string { return filepath.Join(k.Dir, studyFile) }

func (s Store) studies() string { return filepath.Join(s.Home, "studies") }

// KeepStudy writes a sealed study, and its key unless that is nil. If the study
// is kept already, its key and its ratings stay.
func (s Store) KeepStudy(study *Study, key *StudyKey) (KeptStudy, error) {
	if err := study.check(); err != nil {
		return KeptStudy{}, fmt.Errorf("%s %w", study.Name(), err)
	}
	dir := filepath.Join(s.studies(), study.Name())
	if err := os.MkdirAll(filepath.Join(dir, ratingsDir), 0o777); err != nil {
		return KeptStudy{}, err
	}
	var files []newFile
	if key != nil {
		files = append(files, newFile{filepath.Join(dir, studyKeyFile), writeIndented(key)})
	}
	if err := replaceFiles(append(files, newFile{filepath.Join(dir, studyFile), writeIndented(study)})...); err != nil {
		return KeptStudy{}, err
	}
	syncDir(s.studies())
	return s.Study(study.Name())
}

// WriteFile writes the study for a rater, without its key.
func (s *Study) WriteFile(path string) error { return replaceFiles(newFile{path, writeIndented(s)}) }

func writeIndented(value any) func(io.Writer) error {
	return func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", " ")
		return encoder.Encode(value)
	}
}

// Study reads a kept study. The error is fs.ErrNotExist if there is none.
func (s Store) Study(name string) (KeptStudy, error) {
	kept := KeptStudy{Name: name, Dir: filepath.Join(s.studies(), name)}
	info, err := os.Stat(kept.File())
	if !validName.MatchString(name) || errors.Is(err, fs.ErrNotExist) {
		return kept, noStudy(name)
	}
	if err != nil {
		return kept, err
	}
	kept.Time = info.ModTime()
	if kept.Study, err = ReadStudy(kept.File()); err != nil {
		return kept, err
	}
	if kept.Key, err = readStudyKey(filepath.Join(kept.Dir, studyKeyFile), kept.Study); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return kept, err
}

type noStudy string

func (name noStudy) Error() string { return fmt.Sprintf("there is no study named %q", string(name)) }
func (noStudy) Unwrap() error      { return fs.ErrNotExist }

// Studies lists the kept studies, newest first. One that cannot be read has Err set.
func (s Store) Studies() ([]KeptStudy, error) {
	entries, err := readDirIfAny(s.studies())
	var all []KeptStudy
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			continue
		}
		if kept, err := s.Study(entry.Name()); !errors.Is(err, fs.ErrNotExist) {
			kept.Err = err
			all = append(all, kept)
		}
	}
	slices.SortStableFunc(all, func(a, b KeptStudy) int { return b.Time.Compare(a.Time) })
	return all, err
}
