package compare

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"reins/engine/control"
)

// openEditor shows a form.
func (s *Screen) openEditor(e *editor) tea.Cmd {
	s.editor = e
	return s.searchIfWanted()
}

// searchIfWanted calls the tagger once the pointer has reached the names, since it may have to be downloaded.
func (s *Screen) searchIfWanted() (cmd tea.Cmd) {
	if e := s.editor; e.search == nil && e.row >= len(e.settings) {
		e.search, cmd = s.tagger.search(s.ctx, s.job.document.Text)
	}
	return cmd
}

func (s *Screen) closeEditor() {
	if s.editor != nil && s.editor.search != nil {
		s.editor.search.stop()
	}
	s.editor = nil
}

// submitEditor ticks a name that was typed. If the field is empty or has been left, it also sets the columns.
func (s *Screen) submitEditor() {
	e := s.editor
	if e.typed != nil && strings.TrimSpace(e.typed.Value()) != "" {
		name := strings.Join(strings.Fields(e.typed.Value()), " ")
		if err := s.refusal(control.Request{Entities: []string{name}}); err != nil {
			e.problem = err.Error()
			return
		}
		e.tick(e.offer(name, 0))
		if e.typed.Set(""); e.typing() {
			return
		}
	}
	if err := s.choose(e.result()); err != nil {
		e.problem = err.Error()
		return
	}
	s.closeEditor()
}
