package rate

import (
	tea "charm.land/bubbletea/v2"

	"reins/engine/study"
	"reins/sessions"
	"reins/tui/internal/keys"
	"reins/tui/internal/widget"
)

// pathPrompt asks for a file. take runs off the drawing goroutine.
type pathPrompt struct {
	widget.Prompt
	take func(path string) (then func() tea.Cmd, err error)
}

func (s *Screen) ask(title, hint string, take func(string) (func() tea.Cmd, error)) {
	s.asking = &pathPrompt{widget.Prompt{Field: widget.NewField("", "path"), Title: title, Hint: hint + " Tab completes a path."}, take}
}

func (s *Screen) askForStudy() {
	store := s.desk.Store
	s.ask("Open a study", "The file that you were sent.", func(path string) (func() tea.Cmd, error) {
		read, err := sessions.ReadStudy(path)
		if err != nil {
			return nil, err
		}
		_, err = store.KeepStudy(read, nil)
		return func() tea.Cmd { return s.list(read.Name()) }, err
	})
}

func (s *Screen) askForRatings() {
	kept := s.shelf.current().KeptStudy
	s.ask("Add ratings", "A rater's file, or a folder of them.", func(path string) (func() tea.Cmd, error) {
		return s.merge, study.Receive(kept, path)
	})
}

func (s *Screen) askingKeys(shown bool) keys.Table {
	return keys.Table{Title: "Studies: path", Active: shown, Typing: true, Bindings: []keys.Binding{
		{Keys: "enter", Brief: "read", Help: "Read the file", Off: s.asking == nil || s.asking.Path() == "", Do: keys.Start(s.takePath)},
		{Keys: "tab", Brief: "complete", Help: "Complete the path", Do: keys.Start(func() tea.Cmd { return s.asking.CompletePath() })},
		{Keys: "esc", Brief: "cancel", Help: "Cancel", Do: keys.Call(func() { s.asking = nil })},
	}}
}

func (s *Screen) takePath() tea.Cmd {
	asking, path := s.asking, s.asking.Path()
	return s.start("Reading "+path, func() func() tea.Cmd {
		then, err := asking.take(path)
		return func() tea.Cmd {
			if err != nil {
				asking.Problem = err.Error()
				return nil
			}
			s.asking = nil
			return then()
		}
	})
}
