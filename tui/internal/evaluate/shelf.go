package evaluate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"reins/engine/report"
	"reins/engine/study"
	"reins/sessions"
	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
	"reins/tui/internal/keys"
	"reins/tui/internal/layout"
	"reins/tui/internal/plain"
	"reins/tui/internal/widget"
)

// shelf is the list of kept evaluations, above the figures of the chosen one.
type shelf struct {
	store sessions.Store
	kept  []report.Kept
	// read is false until the store has been listed.
	read bool
	err  error

	chosen int
	rows   widget.List
	// opening names the evaluation whose outputs are being read.
	opening string
	// doomed names the one whose removal waits for a yes.
	doomed string
}

type (
	listed struct {
		kept []report.Kept
		err  error
	}
	loaded struct {
		name   string
		report report.Report
		// corpus is the path of its corpus if that was found, and otherwise its name.
		corpus string
		err    error
	}
	removed desk.Notice
)

func (s *shelf) list() tea.Msg {
	kept, err := report.List(s.store)
	return listed{kept, err}
}

func (s *shelf) take(msg listed) {
	s.kept, s.err, s.read, s.doomed = msg.kept, msg.err, true, ""
	s.move(0)
}

func (s *shelf) empty() bool { return s.read && s.err == nil && len(s.kept) == 0 }

func (s *shelf) move(rows int) { s.chosen = widget.Clamp(s.chosen+rows, len(s.kept)) }

// open reads the chosen evaluation. Its corpus may be the one at hint.
func (s *shelf) open(hint string) tea.Cmd {
	name := s.kept[s.chosen].Name
	s.opening = name
	return func() tea.Msg {
		found, err := report.Load(s.store, name)
		corpus := found.Corpus
		if likely := study.LikelyCorpora(s.store, found, hint); len(likely) > 0 {
			corpus = likely[0].Path
		}
		return loaded{name, found, corpus, err}
	}
}

func (s *shelf) remove() tea.Cmd {
	name := s.doomed
	s.doomed = ""
	return func() tea.Msg {
		if err := s.store.RemoveEvaluation(name); err != nil {
			return removed(desk.Failure(err))
		}
		return removed{Text: "Removed " + name + "."}
	}
}

func (s *shelf) keys(shown bool, open, setUp keys.Action, export keys.Binding, elsewhere []keys.Binding) []keys.Table {
	none := len(s.kept) == 0
	return []keys.Table{{Title: "Evaluate", Active: shown && s.doomed == "", Bindings: slices.Concat([]keys.Binding{
		{Keys: "enter", Brief: "open", Help: "Open the evaluation", Off: none || s.kept[s.chosen].Err != nil, Do: open},
		{Keys: "n", Brief: "new", Help: "Set up a new evaluation", Do: setUp},
	}, elsewhere, []keys.Binding{
		{Keys: "d", Brief: "remove", Help: "Remove the evaluation, after asking", Off: none,
			Do: keys.Call(func() { s.doomed, s.opening = s.kept[s.chosen].Name, "" })},
		{Keys: "up down k j", Label: "↑↓", Brief: "choose", Help: "Choose an evaluation", Off: none, Do: keys.Step(s.move)},
		export,
		{Keys: "pgup pgdown", Help: "Move a page through the list", Off: none, Do: keys.Step(func(by int) { s.move(by * s.rows.Page()) })},
	})}, {Title: "Evaluate: remove", Active: shown && s.doomed != "", Bindings: []keys.Binding{
		{Keys: "y", Brief: "remove", Help: "Remove the report and its outputs", Do: keys.Start(s.remove)},
		{Keys: "n esc", Brief: "keep", Help: "Keep it", Do: keys.Call(func() { s.doomed = "" })},
	}}}
}

func (s *shelf) view(a draw.Area) []string {
	switch {
	case !s.read:
		return a.Message(a.Accent, "Looking for evaluations…")
	case s.err != nil:
		return a.Message(a.Bad, "✗ The evaluations could not be read", s.err.Error())
	}
	top, bottom := a.CutTop(min(len(s.kept)+3, a.Height/2))
	return append(s.table(top), s.preview(bottom)...)
}

func (s *shelf) table(a draw.Area) []string {
	inside := a.Inside()
	from, to := s.rows.Window(s.chosen, len(s.kept), max(inside.Height-1, 0))
	rows := [][]string{a.Mute("  model", "corpus", "requests", "documents", "ROUGE-1", "bin %", "appear %", "made", "against")}
	for i, kept := range s.kept[from:to] {
		r, name := kept.Report, func(text string) string { return a.Pointer(from+i == s.chosen, shortened(text, a.Width/5)) }
		if kept.Err != nil {
			rows = append(rows, []string{name(kept.Name), a.Bad.Render("✗ damaged")})
			continue
		}
		var rivals []string
		for _, rival := range r.Against {
			rivals = append(rivals, shortened(rival.Model.Name, a.Width/5))
		}
		rows = append(rows, []string{
			name(r.Model.Name), shortened(r.Corpus, a.Width/6), plain.Line(r.Requests), strconv.Itoa(r.Documents),
			draw.Optional(r.Rouge1, 2), draw.Optional(r.BinPercent, 2), draw.Optional(r.AppearPercent, 2),
			kept.Time.Format("2 Jan 15:04"), strings.Join(rivals, ", "),
		})
	}
	lines, _ := layout.Table(inside.Width, 3, rows...)
	return a.Pane(draw.Pane{
		Title:  a.Muted.Render(draw.Count(len(s.kept), "kept evaluation")),
		Corner: a.Muted.Render(fmt.Sprintf("%d/%d", s.chosen+1, len(s.kept))),
	}, lines...)
}

func (s *shelf) preview(a draw.Area) []string {
	kept, inside := s.kept[s.chosen], a.Inside()
	pane := draw.Pane{Title: a.Strong.Render(plain.Line(kept.Name))}
	switch {
	case s.doomed != "":
		return a.Pane(draw.Pane{Title: a.Bad.Render("Remove " + plain.Line(s.doomed) + "?"), Focused: true},
			draw.Wrap("Its report and outputs will be deleted for good. Studies made from it stay.\nPress y to remove it, or n to keep it.", inside.Width)...)
	case kept.Err != nil:
		return a.Pane(pane, draw.Paragraph(a.Bad, "✗ "+kept.Err.Error(), inside.Width)...)
	case kept.Name == s.opening:
		return a.Pane(pane, inside.Message(a.Accent, "Reading its outputs…")...)
	}
	figures := slices.DeleteFunc(report.Figures(kept.Report.Systems()...), isDetail)
	lines := figureTable(inside, figures, kept.Report, kept.Report.Against)
	if len(lines) > inside.Height {
		pane.Corner = a.Muted.Render("enter shows the rest")
	}
	return a.Pane(pane, lines...)
}
