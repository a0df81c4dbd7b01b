package documents

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"reins/engine/corpus"
)

// shelf is one split of a corpus, read into memory.
type shelf struct {
	name, path string
	splits     []string
	split      string
	entries    []entry
}

type entry struct {
	corpus.Document
	// searchable is lower-cased once, so that filtering keeps up with typing.
	searchable string
}

func newEntry(d corpus.Document) entry {
	return entry{d, strings.ToLower(d.ID + "\n" + d.Title + "\n" + d.Text)}
}

func (s shelf) hasReferences() bool {
	return slices.ContainsFunc(s.entries, func(e entry) bool { return len(e.Summaries) > 0 })
}

type loaded struct {
	id    int
	shelf shelf
	err   error
	// document is the id of the one to choose.
	document string
}

func (s *Screen) load(path, split string) tea.Cmd {
	s.loads++
	s.loading, s.desk.Reading = describe(path, split), true
	id := s.loads
	return func() tea.Msg {
		shelf, err := read(path, split)
		return loaded{id: id, shelf: shelf, err: err}
	}
}

func describe(path, split string) string { return cmp.Or(split, path, "the sample") }

// read opens the last split unless told otherwise, since no model has trained on that.
func read(path, split string) (shelf, error) {
	opened, err := corpus.Open(path)
	if err != nil {
		return shelf{}, err
	}
	s := shelf{name: opened.Name, path: opened.Path, splits: opened.Splits(), split: split}
	if split == "" && len(s.splits) > 0 {
		s.split = s.splits[len(s.splits)-1]
	}
	documents, err := opened.Read(s.split)
	if err != nil {
		return shelf{}, err
	}
	for _, document := range documents {
		s.entries = append(s.entries, newEntry(document))
	}
	return s, nil
}
