// Package documents is the screen for finding, opening and pasting documents.
package documents

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"reins/engine/corpus"
	"reins/tui/internal/desk"
	"reins/tui/internal/widget"
)

type mode int

const (
	browsing mode = iota
	filtering
	opening
	pasting
)

// Screen lists the documents of one split, after any that were pasted.
type Screen struct {
	desk *desk.Desk
	mode mode

	shelf  shelf
	pasted []entry
	// loading names what is being read, and loads tells its result from an earlier one.
	loading string
	loads   int
	// problem is why there is no shelf at all.
	problem error

	filter *widget.Field
	path   *widget.Prompt
	draft  string

	list    widget.List
	listed  listed
	preview widget.Scroll
}

// New returns the screen, which is empty until Restore.
func New(d *desk.Desk) *Screen {
	return &Screen{
		desk:   d,
		filter: widget.NewField("", "words in the title, id or text"),
		path: &widget.Prompt{
			Field: widget.NewField("", ""),
			Title: "Open a file or folder",
			Hint:  "JSON Lines, text or Markdown, or a folder of them. Leave it empty for the built-in sample.",
		},
	}
}

// Update takes what was read, and text for whichever field is open.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case loaded:
		return s.receive(msg)
	case desk.Shown:
		s.preview.Reset()
	case tea.PasteMsg:
		if s.mode == browsing {
			s.mode, s.draft = pasting, ""
		}
		s.edit(msg, msg.Content)
	case tea.MouseMsg:
		if s.mode == browsing || s.mode == filtering {
			s.mouse(msg)
		}
	case tea.KeyPressMsg:
		s.edit(msg, msg.Text)
	}
	return nil
}

func (s *Screen) edit(msg tea.Msg, text string) {
	switch s.mode {
	case filtering:
		if s.filter.Edit(msg) {
			s.applyFilter()
		}
	case opening:
		if s.path.Edit(msg) {
			s.path.Problem = ""
		}
	case pasting:
		// Terminals paste a line break as a carriage return.
		s.draft += strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	}
}

func (s *Screen) receive(msg loaded) tea.Cmd {
	if msg.id != s.loads {
		return nil
	}
	s.loading, s.desk.Reading = "", false
	switch {
	case msg.err != nil && s.mode == opening:
		s.path.Problem = msg.err.Error()
		return nil
	case msg.err != nil && len(s.shelf.entries)+len(s.pasted) == 0:
		s.problem = msg.err
		return nil
	case msg.err != nil:
		return desk.Send(desk.Failure(msg.err))
	}
	if s.mode == opening {
		s.mode = browsing
		s.filter.Set("")
	}
	s.shelf, s.problem = msg.shelf, nil
	if s.shelf.hasReferences() {
		s.desk.CorpusPath = s.shelf.path
	}
	s.applyFilter()
	s.chooseByID(msg.document)
	return nil
}

// applyFilter puts on the desk the documents that hold every word of the filter.
func (s *Screen) applyFilter() {
	words := strings.Fields(strings.ToLower(s.filter.Value()))
	var matching []corpus.Document
	from := desk.Shelf{Path: s.shelf.path, Split: s.shelf.split}
	for i, entry := range slices.Concat(s.pasted, s.shelf.entries) {
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(entry.searchable, word) }) {
			matching, from.Positions = append(matching, entry.Document), append(from.Positions, max(i-len(s.pasted)+1, 0))
		}
	}
	s.desk.Documents, s.desk.Shelf = matching, from
	s.choose(0)
}

func (s *Screen) clearFilter() {
	s.mode = browsing
	s.filter.Set("")
	s.applyFilter()
}

func (s *Screen) choose(i int) {
	s.desk.Chosen = widget.Clamp(i, len(s.desk.Documents))
	s.preview.Reset()
}

func (s *Screen) nextSplit() tea.Cmd {
	splits := s.shelf.splits
	return s.load(s.shelf.path, splits[widget.Cycle(slices.Index(splits, s.shelf.split)+1, len(splits))])
}

// keepDraft makes the pasted text the first document, and summarizes it.
func (s *Screen) keepDraft() tea.Cmd {
	document, err := corpus.FromText(fmt.Sprintf("pasted-%d", len(s.pasted)+1), s.draft)
	if err != nil {
		return desk.Send(desk.Failure(err))
	}
	s.pasted = slices.Insert(s.pasted, 0, newEntry(document))
	s.problem = nil
	s.clearFilter()
	return s.desk.Show(desk.Compare)
}
