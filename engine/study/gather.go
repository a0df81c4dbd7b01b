package study

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"reins/sessions"
)

// ratings is the standing answers of every rater, in the order of their names.
type ratings struct {
	raters []answered
	// size is how many answers the study takes from each.
	size     int
	warnings []string
}

type answered struct {
	name   string
	values map[sessions.Subject]int
}

// asking is one question put to one rater.
type asking struct {
	rater string
	sessions.Subject
}

// history is one file's answers to an asking, of which the last stands.
type history struct {
	path    string
	answers []sessions.Rating
}

func (h history) latest() sessions.Rating { return h.answers[len(h.answers)-1] }

// continues reports whether h has the other's standing answer, as a later copy of the same file does.
func (h history) continues(other history) bool {
	theirs := other.latest()
	return slices.ContainsFunc(h.answers, func(r sessions.Rating) bool { return r.Value == theirs.Value && r.Time.Equal(theirs.Time) })
}

// gather reads files of ratings, and refuses any line that does not belong to the study.
func gather(study *sessions.Study, paths []string) (ratings, error) {
	asked, histories := scales(study), map[asking][]history{}
	all := ratings{size: len(asked)}
	var order []asking
	for _, path := range paths {
		read, torn, err := sessions.ReadRatings(path)
		if err != nil {
			return all, err
		}
		if torn > 0 {
			all.warnings = append(all.warnings, fmt.Sprintf("%s, line %d, was cut short and is left out", path, torn))
		}
		for _, rating := range read {
			if err := check(rating, study, asked); err != nil {
				return all, fmt.Errorf("%s, line %d, %w", path, rating.Line, err)
			}
			key := asking{sessions.RaterID(rating.Rater), rating.Subject}
			files := histories[key]
			if len(files) == 0 {
				order = append(order, key)
			}
			if len(files) == 0 || files[len(files)-1].path != path {
				files = append(files, history{path: path})
			}
			last := &files[len(files)-1]
			last.answers, histories[key] = append(last.answers, rating), files
		}
	}

	raters := map[string]answered{}
	for _, key := range order {
		rating, err := settle(histories[key])
		if err != nil {
			return all, err
		}
		if _, known := raters[key.rater]; !known {
			raters[key.rater] = answered{rating.Rater, map[sessions.Subject]int{}}
		}
		raters[key.rater].values[key.Subject] = rating.Value
	}
	for _, id := range slices.Sorted(maps.Keys(raters)) {
		all.raters = append(all.raters, raters[id])
	}
	return all, nil
}

func check(rating sessions.Rating, study *sessions.Study, asked map[sessions.Subject]Scale) error {
	switch scale, known := asked[rating.Subject]; {
	case rating.Study != study.ID:
		return fmt.Errorf("is a rating of another study: %q, not %q", rating.Study, study.ID)
	case sessions.RaterID(rating.Rater) == "":
		return errors.New("names no rater")
	case !known:
		return fmt.Errorf("answers a question that the study does not ask: %q of summary %q", rating.Question, rating.Summary)
	case !scale.Has(rating.Value):
		return fmt.Errorf("needs a value from %d to %d for %s", scale.Least, scale.Most, rating.Question)
	}
	return nil
}

// settle picks the answer that stands among files. Files that differ conflict, unless one is an earlier copy of another.
func settle(files []history) (sessions.Rating, error) {
	standing := slices.DeleteFunc(slices.Clone(files), func(h history) bool {
		return slices.ContainsFunc(files, func(other history) bool { return other.continues(h) && !h.continues(other) })
	})
	if len(standing) == 0 {
		standing = files
	}
	first := standing[0].latest()
	for _, other := range standing[1:] {
		if second := other.latest(); second.Value != first.Value {
			return first, fmt.Errorf("%s, line %d, and %s, line %d, conflict: %s gave %d and %d for the %s of one summary",
				standing[0].path, first.Line, other.path, second.Line, first.Rater, first.Value, second.Value, first.Question)
		}
	}
	return first, nil
}

// Files lists the ratings in a study's folder, and then the files named, where a folder stands for those in it.
func Files(kept sessions.KeptStudy, named ...string) ([]string, error) {
	paths, err := kept.RatingFiles()
	if err != nil {
		return nil, err
	}
	for _, path := range named {
		found := []string{path}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if found, err = sessions.RatingFilesIn(path); err != nil {
				return nil, err
			}
			if len(found) == 0 {
				return nil, fmt.Errorf("%s has no .jsonl files", path)
			}
		}
		paths = append(paths, found...)
	}
	return paths, nil
}

// Receive copies files of ratings into a study's folder, unless they could not be merged with those there.
func Receive(kept sessions.KeptStudy, named ...string) error {
	if kept.Dir == "" {
		return fmt.Errorf("%s is not kept here, so its ratings cannot be", kept.Name)
	}
	all, err := Files(kept, named...)
	if err != nil {
		return err
	}
	if _, err := gather(kept.Study, all); err != nil {
		return err
	}
	arrivals, err := Files(sessions.KeptStudy{}, named...)
	for i := 0; i < len(arrivals) && err == nil; i++ {
		err = kept.Receive(arrivals[i])
	}
	return err
}

// Rater is how far someone has got.
type Rater struct {
	Name    string `json:"name"`
	Answers int    `json:"answers"`
}

// Raters lists those whose ratings are in a study's folder.
func Raters(kept sessions.KeptStudy) ([]Rater, error) {
	paths, err := kept.RatingFiles()
	if err != nil {
		return nil, err
	}
	given, err := gather(kept.Study, paths)
	return given.progress(), err
}

func (r ratings) progress() []Rater {
	raters := []Rater{}
	for _, rater := range r.raters {
		raters = append(raters, Rater{rater.name, len(rater.values)})
	}
	return raters
}
