package sessions

import "os"

// RemoveEvaluation deletes a kept evaluation, even a damaged one. Studies made from it stay.
func (s Store) RemoveEvaluation(name string) error {
	kept, err := s.Evaluation(name)
	if err != nil {
		return err
	}
	// Renamed first, so that an interrupted removal leaves no half of it.
	doomed := hiddenPath(s.evaluations())
	if err := os.Rename(kept.Dir, doomed); err != nil {
		return err
	}
	return os.RemoveAll(doomed)
}
