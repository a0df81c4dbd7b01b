package study

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"reins/sessions"
)

// Step is one question on a rater's way through a study.
type Step struct {
	// Document indexes the study's documents.
	Document int
	// Item has its summaries in this rater's order, and Summary indexes them.
	Item     *sessions.StudyItem
	Summary  int
	Question Question
}

// Scale is the answers that the step takes.
func (s Step) Scale() Scale { return s.Question.scale(s.Item) }

func (s Step) subject() sessions.Subject {
	return s.Question.about(sessions.StudyPlace{Item: s.Item.ID, Summary: s.Item.Summaries[s.Summary].ID})
}

// deal lists a rater's steps. Everyone takes the documents in the same order, so that unfinished
// work overlaps. Each has an order of their own for a document's items and an item's summaries.
func deal(study *sessions.Study, rater string) (steps []Step) {
	rater = sessions.RaterID(rater)
	for i, document := range study.Documents {
		for _, item := range shuffled(document.Items, func(item sessions.StudyItem) string { return item.ID }, study.ID, rater) {
			item.Summaries = shuffled(item.Summaries, func(s sessions.StudySummary) string { return s.ID }, study.ID, rater, item.ID)
			for summary := range item.Summaries {
				for _, question := range Questions(study.Kind, &item) {
					steps = append(steps, Step{i, &item, summary, question})
				}
			}
		}
	}
	return steps
}

// scales has everything that a study asks.
func scales(study *sessions.Study) map[sessions.Subject]Scale {
	asked := map[sessions.Subject]Scale{}
	for _, step := range deal(study, "") {
		asked[step.subject()] = step.Scale()
	}
	return asked
}

// Size is how many answers a study takes from each rater.
func Size(study *sessions.Study) int { return len(scales(study)) }

// Sitting is one rater's work on a study. It does not hold the key.
type Sitting struct {
	Rater string
	Study *sessions.Study
	Steps []Step
	// Resume is the first open step after the rater's furthest answer, or len(Steps).
	Resume int

	kept    sessions.KeptStudy
	size    int
	answers map[sessions.Subject]int
}

// Sit begins a rater's work, or takes it up again. It writes nothing.
func Sit(kept sessions.KeptStudy, rater string) (*Sitting, error) {
	if rater = strings.Join(strings.Fields(valid(rater)), " "); rater == "" {
		return nil, refuse("a rater needs a name")
	}
	kept.Key = nil
	var files []string
	if _, err := os.Stat(kept.RaterFile(rater)); !errors.Is(err, fs.ErrNotExist) {
		files = append(files, kept.RaterFile(rater))
	}
	given, err := gather(kept.Study, files)
	if err != nil {
		return nil, err
	}
	s := &Sitting{Rater: rater, Study: kept.Study, Steps: deal(kept.Study, rater), kept: kept, size: given.size, answers: map[sessions.Subject]int{}}
	if i := slices.IndexFunc(given.raters, func(r answered) bool { return sessions.RaterID(r.name) == sessions.RaterID(rater) }); i >= 0 {
		s.Rater, s.answers = given.raters[i].name, given.raters[i].values
	}
	s.Resume = s.resume()
	return s, nil
}

func (s *Sitting) resume() int {
	next, seen := 0, map[sessions.Subject]bool{}
	for i, step := range s.Steps {
		// A question that comes again is answered without the rater having got there.
		if _, given := s.Answer(step); given && !seen[step.subject()] {
			next = i + 1
		}
		seen[step.subject()] = true
	}
	return s.NextOpen(next)
}

// File is where the answers go.
func (s *Sitting) File() string { return s.kept.RaterFile(s.Rater) }

// Progress counts the answers given, and those that the study asks for.
func (s *Sitting) Progress() (given, size int) { return len(s.answers), s.size }

// Answer returns the rater's latest answer to a step.
func (s *Sitting) Answer(step Step) (value int, given bool) {
	value, given = s.answers[step.subject()]
	return value, given
}

// NextOpen is the first step without an answer from one on, or len(Steps).
func (s *Sitting) NextOpen(from int) int {
	for ; from < len(s.Steps); from++ {
		if _, given := s.Answer(s.Steps[from]); !given {
			return from
		}
	}
	return len(s.Steps)
}

// Rate saves an answer. It counts only once it is on the disk.
func (s *Sitting) Rate(step Step, value int) error {
	if scale := step.Scale(); !scale.Has(value) {
		return refuse("%s is from %d to %d", step.Question.Label, scale.Least, scale.Most)
	}
	if err := s.kept.Record(s.Rater, step.subject(), value); err != nil {
		return fmt.Errorf("the answer was not saved: %w", err)
	}
	s.answers[step.subject()] = value
	return nil
}
