package sessions

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Evaluation is the folder of a kept evaluation.
type Evaluation struct {
	Name, Dir string
	Time      time.Time
}

func (s Store) evaluations() string { return filepath.Join(s.Home, "evaluations") }

// KeepEvaluation writes files, by name, as one evaluation, replacing any of the
// same name. Readers see all of it or nothing.
func (s Store) KeepEvaluation(name string, contents map[string][]byte) (Evaluation, error) {
	if !validName.MatchString(name) {
		return Evaluation{}, fmt.Errorf("an evaluation cannot be named %q", name)
	}
	draft := hiddenPath(s.evaluations())
	if err := os.MkdirAll(draft, 0o777); err != nil {
		return Evaluation{}, err
	}
	defer os.RemoveAll(draft)
	var files []newFile
	for file, content := range contents {
		files = append(files, newFile{filepath.Join(draft, file), writeBytes(content)})
	}
	if err := replaceFiles(files...); err != nil {
		return Evaluation{}, err
	}
	dir, replaced := filepath.Join(s.evaluations(), name), draft+".old"
	defer os.RemoveAll(replaced)
	if err := os.Rename(dir, replaced); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Evaluation{}, err
	}
	if err := os.Rename(draft, dir); err != nil {
		_ = os.Rename(replaced, dir)
		return Evaluation{}, err
	}
	syncDir(s.evaluations())
	return s.Evaluation(name)
}

// Evaluation finds a kept evaluation.
func (s Store) Evaluation(name string) (Evaluation, error) {
	dir := filepath.Join(s.evaluations(), name)
	info, err := os.Stat(dir)
	if !validName.MatchString(name) || errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return Evaluation{}, fmt.Errorf("there is no evaluation named %q", name)
	}
	if err != nil {
		return Evaluation{}, err
	}
	return Evaluation{Name: name, Dir: dir, Time: info.ModTime()}, nil
}

// Evaluations lists the kept evaluations, newest first.
func (s Store) Evaluations() ([]Evaluation, error) {
	entries, err := readDirIfAny(s.evaluations())
	var kept []Evaluation
	for _, entry := range entries {
		if evaluation, err := s.Evaluation(entry.Name()); err == nil {
			kept = append(kept, evaluation)
		}
	}
	slices.SortStableFunc(kept, func(a, b Evaluation) int { return b.Time.Compare(a.Time) })
	return kept, err
}
