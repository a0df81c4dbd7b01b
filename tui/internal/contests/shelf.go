package contests

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"reins/engine/contest"
	"reins/engine/report"
	"reins/sessions"
	"reins/tui/internal/keys"
	"reins/tui/internal/widget"
)

// shelf is the list of contests, above the chosen one's plot or progress.
type shelf struct {
	store   sessions.Store
	entries []entry
	// read is false until the store has been listed, and reading true while it is being.
	read, reading bool
	err           error

	chosen int
	rows   widget.List
}

type entry struct {
	name    string
	running bool
	// changed is when the record was written, or zero if it has not been.
	changed time.Time
	record  contest.Record
	err     error
	// sofar are the evaluations of one that is not done, newest first.
	sofar []report.Kept
}

type listed struct {
	entries []entry
	err     error
}

func (s *shelf) list() tea.Cmd {
	if s.reading {
		return nil
	}
	s.reading = true
	store, before := s.store, s.entries
	return func() tea.Msg {
		folders, err := store.Contests()
		entries := make([]entry, len(folders))
		for i, folder := range folders {
			entries[i] = readEntry(store, folder, before)
		}
		return listed{entries, err}
	}
}

// readEntry reuses an earlier reading of a record that has not changed.
func readEntry(store sessions.Store, folder sessions.Contest, before []entry) entry {
	// The lock is tried first, so that a contest which ends meanwhile is not taken for a stopped one.
	e := entry{name: folder.Name, running: folder.Running()}
	if info, err := os.Stat(folder.RecordPath()); err == nil {
		e.changed = info.ModTime()
	}
	for _, old := range before {
		if old.name == e.name && old.changed.Equal(e.changed) && old.running == e.running && old.err == nil {
			return old
		}
	}
	if e.record, e.err = contest.Load(folder); !e.record.Done {
		for _, name := range slices.Compact(slices.Sorted(maps.Values(e.record.Evaluations))) {
			if kept := report.Find(store, name); kept.Err == nil {
				e.sofar = append(e.sofar, kept)
			}
		}
		slices.SortStableFunc(e.sofar, func(a, b report.Kept) int { return b.Time.Compare(a.Time) })
	}
	return e
}

// take keeps the choice on its contest, which at first is the one that changed last.
func (s *shelf) take(msg listed) {
	name := s.current().name
	if name == "" && len(msg.entries) > 0 {
		name = slices.MaxFunc(msg.entries, func(a, b entry) int { return a.changed.Compare(b.changed) }).name
	}
	s.entries, s.err, s.read, s.reading = msg.entries, msg.err, true, false
	s.chosen, _ = slices.BinarySearchFunc(s.entries, name, func(e entry, name string) int { return cmp.Compare(e.name, name) })
	s.move(0)
}

func (s *shelf) current() entry {
	if len(s.entries) == 0 {
		return entry{}
	}
	return s.entries[s.chosen]
}

func (s *shelf) move(rows int) { s.chosen = widget.Clamp(s.chosen+rows, len(s.entries)) }

func (s *shelf) keys(shown bool, open, leave keys.Action, export keys.Binding) keys.Table {
	return keys.Table{Title: "Contests", Active: shown, Bindings: []keys.Binding{
		{Keys: "enter", Brief: "open", Help: "Open a finished contest", Off: !s.current().record.Done, Do: open},
		{Keys: "up down k j", Label: "↑↓", Brief: "choose", Help: "Choose a contest", Off: len(s.entries) < 2, Do: keys.Step(s.move)},
		{Keys: "esc", Brief: "back", Help: "Go back to the evaluations", Do: leave},
		export,
	}}
}
