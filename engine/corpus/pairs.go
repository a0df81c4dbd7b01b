package corpus

import (
	"errors"
	"os"
)

// Pair is a candidate summary with what it is scored against: references, a
// document, or both.
type Pair struct {
	ID, Candidate string
	References    []string
	Document      string
}

// ReadPairs reads JSON Lines, plain or gzip, with rows of id, candidate,
// reference or references, and document. The path "-" is standard input.
// A candidate may be empty, since a system can write nothing, but not missing.
func ReadPairs(path string) ([]Pair, error) {
	name, input := "standard input", os.Stdin
	if path != "-" {
		opened, err := os.Open(path)
		if err != nil {
			return nil, readError(path, err)
		}
		defer opened.Close()
		name, input = path, opened
	}
	content, err := loadStream(name, input)
	if err != nil {
		return nil, err
	}
	return parseRows(name, content, pairOf)
}

func pairOf(r *row) Pair {
	r.require("candidate")
	pair := Pair{
		ID:         r.id(""),
		Candidate:  r.text("candidate"),
		References: r.texts("reference", "references"),
		Document:   r.text("document"),
	}
	if len(pair.References) == 0 && pair.Document == "" {
		r.fail(errors.New(`the row has no "reference", "references" or "document" to score its candidate against`))
	}
	return pair
}
