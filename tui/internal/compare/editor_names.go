package compare

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"reins/engine/control"
	"reins/tui/internal/widget"
)

// offer is a name that can be ticked, with the places where the source has it.
type offer struct {
	name   string
	places [][]int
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
