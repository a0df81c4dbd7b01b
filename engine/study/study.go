// Package study runs the human evaluations of Chan et al. 2021: it makes a blind
// study of a kept evaluation, deals it to raters, and merges their answers.
//
// It needs no cgo, and is not part of the offered API.
package study

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"reins/sessions"
)

// Question is something that raters are asked of a summary.
type Question struct {
	// Name is its name in files, and Label on a screen.
	Name, Label string
	Prompt      string
	// Lowest and Highest describe the ends of its scale.
	Lowest, Highest string
}

// The questions, after section 6 of the paper.
var (
	Fluency         = Question{"fluency", "fluency", "How readable and grammatical is it?", "unreadable", "flawless"}
	Relevance       = Question{"relevance", "relevance", "How well does it keep the document's salient information?", "not at all", "fully"}
	EntityRelevance = Question{"entity_relevance", "entity relevance", "How well does it keep the key information about the names?", "not at all", "fully"}
	Faithfulness    = Question{"faithfulness", "faithful", "Is it free of any factual inconsistency with the document?", "no", "yes"}
	Abstractiveness = Question{"abstractiveness", "rank", "Rank it by how far it puts the document in words of its own.", "most copied", "most abstractive"}
)

var allQuestions = []Question{Fluency, Relevance, EntityRelevance, Faithfulness, Abstractiveness}

// Questions lists those that are asked of each of an item's summaries.
func Questions(kind string, item *sessions.StudyItem) []Question {
	switch {
	case kind == sessions.StudyRanking:
		return []Question{Abstractiveness}
	case len(item.Entities) > 0:
		return []Question{Fluency, EntityRelevance, Faithfulness}
	}
	return []Question{Fluency, Relevance, Faithfulness}
}

// Scale is the answers that a question takes. For faithfulness 0 is no and 1 is yes.
type Scale struct{ Least, Most int }

// Has reports whether a value is on the scale.
func (s Scale) Has(value int) bool { return s.Least <= value && value <= s.Most }

func (q Question) scale(item *sessions.StudyItem) Scale {
	switch q {
	case Faithfulness:
		return Scale{0, 1}
	case Abstractiveness:
		return Scale{1, len(item.Summaries)}
	}
	return Scale{1, 5}
}

// about leaves out the item where it has no bearing, so that a summary in two items is asked about once.
func (q Question) about(place sessions.StudyPlace) sessions.Subject {
	if q != EntityRelevance && q != Abstractiveness {
		place.Item = ""
	}
	return sessions.Subject{StudyPlace: place, Question: q.Name}
}

// Find reads a study by its name or from its file. A file brings the folder of the
// same study if that is kept, and is otherwise not kept.
func Find(store sessions.Store, nameOrPath string) (sessions.KeptStudy, error) {
	kept, err := store.Study(nameOrPath)
	if !errors.Is(err, fs.ErrNotExist) {
		return kept, err
	}
	if _, missing := os.Stat(nameOrPath); errors.Is(missing, fs.ErrNotExist) {
		return kept, fmt.Errorf("%w, and no such file", err)
	}
	read, err := sessions.ReadStudy(nameOrPath)
	if err != nil {
		return sessions.KeptStudy{}, err
	}
	if kept, err = store.Study(read.Name()); errors.Is(err, fs.ErrNotExist) {
		return sessions.KeptStudy{Name: read.Name(), Study: read}, nil
	}
	return kept, err
}
