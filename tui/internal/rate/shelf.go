package rate

import (
	"fmt"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"reins/engine/study"
	"reins/sessions"
	"reins/tui/internal/draw"
	"reins/tui/internal/keys"
	"reins/tui/internal/layout"
	"reins/tui/internal/plain"
	"reins/tui/internal/widget"
)

// shelf is the list of studies, above the raters of the chosen one. Raters pass through it, so it names no system.
type shelf struct {
	studies []entry
	err     error
	chosen  int
	rows    widget.List
}

type entry struct {
	sessions.KeptStudy
	size   int
	raters []study.Rater
	// ratingsErr says why the raters could not be listed.
	ratingsErr error
}

// list reads the studies again, and turns to them with the one named chosen.
func (s *Screen) list(choose string) tea.Cmd {
	s.mode = listing
	store := s.desk.Store
	return s.start("Looking for studies", func() func() tea.Cmd {
		all, err := store.Studies()
		entries := make([]entry, len(all))
		for i, kept := range all {
			if entries[i].KeptStudy = kept; kept.Err == nil {
				entries[i].size = study.Size(kept.Study)
				entries[i].raters, entries[i].ratingsErr = study.Raters(kept)
			}
		}
		return func() tea.Cmd {
			s.shelf.studies, s.shelf.err = entries, err
			s.shelf.chosen = max(slices.IndexFunc(entries, func(e entry) bool { return e.Name == choose }), 0)
			return nil
		}
	})
}

// current is the chosen study, which is zero if there is none.
func (s *shelf) current() entry {
	if len(s.studies) == 0 {
		return entry{}
	}
	return s.studies[s.chosen]
}

func (s *shelf) move(rows int) { s.chosen = widget.Clamp(s.chosen+rows, len(s.studies)) }

func (s *Screen) shelfKeys(shown bool, leave keys.Action) keys.Table {
	none := len(s.shelf.studies) == 0
	unusable := none || s.shelf.current().Err != nil
	return keys.Table{Title: "Studies", Active: shown, Bindings: []keys.Binding{
		{Keys: "enter", Brief: "rate", Help: "Rate the study, or go on with it", Off: unusable, Do: keys.Call(s.askForRater)},
		{Keys: "r", Brief: "results", Help: "Merge its ratings, and show who wrote what", Off: unusable, Do: keys.Start(s.merge)},
		{Keys: "n", Brief: "new", Help: "Make a study of the evaluation that you came from", Off: s.evaluation == "", Do: keys.Start(s.setUp)},
		{Keys: "o", Brief: "open file", Help: "Open a study that you were sent", Do: keys.Call(s.askForStudy)},
		{Keys: "esc", Brief: "back", Help: "Go back to the evaluations", Do: leave},
		{Keys: "up down k j", Label: "↑↓", Brief: "choose", Help: "Choose a study", Off: none, Do: keys.Step(s.shelf.move)},
	}}
}

func (s *shelf) view(a draw.Area, canMake bool) []string {
	const about = "In a study, people rate an evaluation's outputs without knowing which system wrote them."
	switch {
	case s.err != nil:
		return a.Message(a.Bad, "✗ The studies could not be read", s.err.Error())
	case len(s.studies) == 0 && canMake:
		return a.Message(a.Accent, "No studies yet", about, "Press n to make one, or o to open one that you were sent.")
	case len(s.studies) == 0:
		return a.Message(a.Accent, "No studies yet", about, "Press o to open one that you were sent. To make one, evaluate a model first.")
	}
	top, bottom := a.CutTop(min(len(s.studies)+3, a.Height/2))
	return append(s.table(top), s.preview(bottom)...)
}

func (s *shelf) table(a draw.Area) []string {
	inside := a.Inside()
	from, to := s.rows.Window(s.chosen, len(s.studies), max(inside.Height-1, 0))
	rows := [][]string{a.Mute("  study", "from", "documents", "raters", "kept")}
	for i, e := range s.studies[from:to] {
		name, origin := a.Pointer(from+i == s.chosen, plain.Line(e.Name)), "here"
		if e.Err != nil {
			rows = append(rows, []string{name, a.Bad.Render("✗ damaged")})
			continue
		}
		if e.Key == nil {
			origin = "elsewhere"
		}
		rows = append(rows, []string{name, origin, strconv.Itoa(len(e.Study.Documents)), strconv.Itoa(len(e.raters)), e.Time.Format("2 Jan 15:04")})
	}
	lines, _ := layout.Table(inside.Width, 2, rows...)
	return a.Pane(draw.Pane{Title: a.Muted.Render("blind studies"), Corner: a.Muted.Render(fmt.Sprintf("%d/%d", s.chosen+1, len(s.studies)))}, lines...)
}

func (s *shelf) preview(a draw.Area) []string {
	e, inside := s.current(), a.Sized(min(a.Inside().Width, draw.ReadingWidth), 0)
	pane := draw.Pane{Title: a.Strong.Render(plain.Line(e.Name))}
	if e.Err != nil {
		return a.Pane(pane, draw.Paragraph(a.Bad, "✗ "+e.Err.Error(), inside.Width)...)
	}
	lines := append(draw.Wrap(fmt.Sprintf("%s It takes %s from each rater.", describeKind(e.Study.Kind), draw.Count(e.size, "answer")), inside.Width), "")
	if e.Key != nil {
		lines = slices.Concat(lines, []string{a.Muted.Render("Send raters this file, and not the key beside it:")}, draw.Wrap(e.File(), inside.Width), []string{""})
	}
	if e.ratingsErr != nil {
		return a.Pane(pane, append(lines, draw.Paragraph(a.Bad, "✗ "+e.ratingsErr.Error(), inside.Width)...)...)
	}
	return a.Pane(pane, append(lines, raterLines(inside, e.raters, e.size)...)...)
}

func describeKind(kind string) string {
	if kind == sessions.StudyRanking {
		return "Raters rank a system's three summaries of a document by abstractiveness."
	}
	return "Raters judge each summary's fluency, relevance and faithfulness."
}

func raterLines(a draw.Area, raters []study.Rater, size int) []string {
	if len(raters) == 0 {
		return []string{a.Muted.Render("Nobody has rated it yet.")}
	}
	var rows [][]string
	for _, rater := range raters {
		rows = append(rows, []string{
			draw.Cut(plain.Line(rater.Name), a.Width/3), a.Bar(float64(rater.Answers)/float64(size), min(a.Width/4, 20)), fmt.Sprintf("%d of %d", rater.Answers, size),
		})
	}
	lines, _ := layout.Table(a.Width, 2, rows...)
	return lines
}
