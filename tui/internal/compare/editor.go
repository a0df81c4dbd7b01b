package compare

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"reins/engine/control"
	"reins/tui/internal/widget"
)

// editor is a form for one column's request, or for the names of all columns.
// Its rows are the settings and then, if the model takes names, a field to type one and those to tick.
type editor struct {
	title  string
	source source
	row    int
	// request is what the form says now. Its entities are the names ticked.
	request  control.Request
	settings []setting
	// result returns the columns that the form asks for, and the one to focus.
	result  func() (columns []control.Request, focus int)
	problem string

	// typed is nil if the model takes no names, and search until they are first wanted.
	typed   *widget.Field
	search  *search
	offers  []offer
	list    widget.List
	preview preview
}

// setting is a row whose value is stepped through.
type setting struct {
	name  string
	value func() string
	step  func(by int)
}

// offer is a name that can be ticked, with the places where the source has it.
type offer struct {
	name   string
	places [][]int
}

// columnEditor edits column i, or with adding a new one after it.
func columnEditor(j *job, columns []control.Request, i int, adding bool) *editor {
	e := &editor{source: j.source, request: columns[i]}
	if adding {
		i++
		columns = slices.Insert(columns, i, e.request)
	}
	e.title = fmt.Sprintf("Column %d of %d", i+1, len(columns))
	e.result = func() ([]control.Request, int) {
		columns[i] = e.request
		return columns, i
	}
	if j.obeys(control.Length) {
		e.settings = lengthSettings(&e.request, j.described.Bins)
	}
	if j.obeys(control.Abstractiveness) {
		e.settings = append(e.settings, abstractivenessSetting(&e.request))
	}
	if j.obeys(control.Entity) {
		e.takeNames(e.request.Entities)
	}
	return e
}

const notAsked = "any"

func lengthSettings(r *control.Request, bins control.Bins) []setting {
	const wordStep, mostSteps = 5, 40
	return []setting{{
		name: "length bin",
		value: func() string {
			if r.Length == 0 {
				return notAsked
			}
			return fmt.Sprintf("%d: %s words", r.Length, bins.Window(*r))
		},
		step: func(by int) { r.Length, r.Words = widget.Cycle(r.Length+by, bins.Count()+1), 0 },
	}, {
		name: "or words",
		value: func() string {
			if r.Words == 0 {
				return notAsked
			}
			return fmt.Sprint(r.Words)
		},
		step: func(by int) { r.Length, r.Words = 0, wordStep*widget.Cycle(r.Words/wordStep+by, mostSteps+1) },
	}}
}

func abstractivenessSetting(r *control.Request) setting {
	return setting{
		name: control.Abstractiveness,
		value: func() string {
			return [...]string{notAsked, "1: copies most", "2: copies some", "3: copies least"}[r.Abstractiveness]
		},
		step: func(by int) { r.Abstractiveness = widget.Cycle(r.Abstractiveness+by, control.AbstractivenessBins+1) },
	}
}

// namesEditor gives each name ticked a column, or all of them to every column.
func namesEditor(j *job, columns []control.Request) *editor {
	e := &editor{title: "Names", source: j.source, row: 1}
	together := len(shared(columns).Entities) > 0
	e.settings = []setting{{
		name: "ask for",
		value: func() string {
			if together {
				return "all in every column"
			}
			return "each in its own column"
		},
		step: func(int) { together = !together },
	}}
	e.result = func() ([]control.Request, int) {
		if together || len(e.request.Entities) == 0 {
			return everywhere(columns, control.Entity, e.request), 0
		}
		return sideBySide(columns, control.Entity, eachName(e.request.Entities)), 0
	}
	var names []string
	for _, column := range columns {
		names = append(names, column.Entities...)
	}
	e.takeNames(names)
	return e
}

func (e *editor) takeNames(ticked []string) {
	e.typed, e.request.Entities = widget.NewField("", "type any name"), nil
	for _, name := range ticked {
		e.tick(e.offer(name, len(e.offers)))
	}
}

// offer lists a name at a place, unless it is listed in some letter case already, and returns it as listed.
func (e *editor) offer(name string, at int) string {
	if i := slices.IndexFunc(e.offers, func(o offer) bool { return strings.EqualFold(o.name, name) }); i >= 0 {
		return e.offers[i].name
	}
	e.offers = slices.Insert(e.offers, at, offer{name, control.Occurrences(e.source.text, name)})
	return name
}

func (e *editor) ticked(name string) bool { return slices.Contains(e.request.Entities, name) }

func (e *editor) tick(name string) {
	if !e.ticked(name) {
		e.request.Entities = append(slices.Clip(e.request.Entities), name)
	}
}

func (e *editor) receive(f found) tea.Cmd {
	e.search.found = f
	if !f.ended {
		return e.search.listen
	}
	for _, name := range f.names {
		e.offer(name, len(e.offers))
	}
	return nil
}

func (e *editor) typing() bool { return e != nil && e.typed != nil && e.row == len(e.settings) }

// pointed is the offer that the pointer is on, or negative if it is above them.
func (e *editor) pointed() int { return e.row - len(e.settings) - 1 }

func (e *editor) move(by int) {
	rows := len(e.settings)
	if e.typed != nil {
		rows += 1 + len(e.offers)
	}
	e.row = widget.Cycle(e.row+by, rows)
}

// change steps the setting that the pointer is on, or ticks or unticks the name.
func (e *editor) change(by int) {
	e.problem = ""
	if e.row < len(e.settings) {
		e.settings[e.row].step(by)
		return
	}
	if name := e.offers[e.pointed()].name; e.ticked(name) {
		e.request.Entities = slices.DeleteFunc(slices.Clone(e.request.Entities), func(other string) bool { return other == name })
	} else {
		e.tick(name)
	}
}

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
