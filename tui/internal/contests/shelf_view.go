package contests

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reins/engine/contest"
	"reins/tui/internal/draw"
	"reins/tui/internal/layout"
	"reins/tui/internal/plain"
	"reins/tui/internal/shell"
)

func (s *shelf) view(a draw.Area) []string {
	switch {
	case !s.read:
		return a.Message(a.Accent, "Looking for contests…")
	case s.err != nil:
		return a.Message(a.Bad, "✗ The contests could not be read", s.err.Error())
	case len(s.entries) == 0:
		return a.Message(a.Accent, "No contest has been run",
			"A contest trains the systems that a TOML file describes, and measures them all on the same documents. Start one in a shell, and it shows here:",
			"reins contest FILE", "The source has files for the papers' tables in contests/, and small ones.")
	}
	top, bottom := a.CutTop(min(len(s.entries)+3, a.Height/3+1))
	return append(s.table(top), s.current().preview(bottom)...)
}

func (s *shelf) table(a draw.Area) []string {
	inside := a.Inside()
	from, to := s.rows.Window(s.chosen, len(s.entries), max(inside.Height-1, 0))
	rows := [][]string{a.Mute("  contest", "state", "changed", "title")}
	for i, e := range s.entries[from:to] {
		changed := ""
		if !e.changed.IsZero() {
			changed = e.changed.Format("2 Jan 15:04")
		}
		rows = append(rows, []string{a.Pointer(from+i == s.chosen, draw.Cut(e.name, a.Width/3)), e.state(a.Theme), changed, draw.Cut(plain.Line(e.record.Title), a.Width)})
	}
	// The pane cuts a long title, where the table would leave it out.
	lines, _ := layout.Table(3*a.Width, len(rows[0]), rows...)
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return a.Pane(draw.Pane{
		Title:  a.Muted.Render(draw.Count(len(s.entries), "contest")),
		Corner: a.Muted.Render(fmt.Sprintf("%d/%d", s.chosen+1, len(s.entries))),
	}, lines...)
}

func (e entry) state(t *draw.Theme) string {
	switch {
	case errors.Is(e.err, contest.ErrNewer):
		return t.Warn.Render("! newer format")
	case e.err != nil:
		return t.Bad.Render("✗ damaged")
	case e.running:
		return t.Accent.Render("▶ running")
	case e.record.Done:
		return t.Good.Render("✓ finished")
	}
	return t.Warn.Render("■ stopped")
}

func (e entry) preview(a draw.Area) []string {
	pane, inside := draw.Pane{Title: a.Strong.Render(e.name)}, a.Inside()
	switch {
	case errors.Is(e.err, contest.ErrNewer):
		return a.Pane(pane, inside.Message(a.Warn, "! A newer reins wrote its record", e.err.Error())...)
	case e.err != nil:
		return a.Pane(pane, inside.Message(a.Bad, "✗ Its record could not be read", e.err.Error())...)
	case e.record.Done:
		return overview(a, e.record)
	}
	standing := "It is running, and this follows it. Its tables come when every system has been evaluated."
	if !e.running {
		standing = "It stopped before its tables were made.\n" + toGoOn(e.record, "goes on with it")
	}
	lines := append(draw.Wrap(standing, inside.Width), "")
	if len(e.sofar) == 0 {
		return a.Pane(pane, append(lines, a.Muted.Render("Nothing has been evaluated yet."))...)
	}
	const figuresWidth = 49
	rows := [][]string{a.Mute("model", "requests", "documents", "ROUGE-1", "bin %", "appear %")}
	for _, kept := range e.sofar {
		r := kept.Report
		rows = append(rows, []string{
			draw.Cut(plain.Line(r.Model.Name), max(inside.Width-figuresWidth, inside.Width/3)), plain.Line(r.Requests), strconv.Itoa(r.Documents),
			draw.Optional(r.Rouge1, 2), draw.Optional(r.BinPercent, 2), draw.Optional(r.AppearPercent, 2),
		})
	}
	table, _ := layout.Table(inside.Width, 2, rows...)
	pane.Footer = a.Muted.Render(draw.Count(len(e.sofar), "evaluation") + " so far, newest first")
	return a.Pane(pane, slices.Concat(lines, table)...)
}

// overview has the trade-off of as many tables as fit side by side.
func overview(a draw.Area, record contest.Record) []string {
	count := min(max(a.Width/plotWidth, 1), len(record.Tables))
	return a.Grid(count, count, func(i int, in draw.Area) []string {
		plot := newFocus(record.Tables[i]).tradeOff(in)
		plot.Note = a.Dotted(plot.Note, a.Muted.Render(plain.Line(record.Tables[i].Name)))
		return plot.Draw(in)
	})
}

// toGoOn says what running a contest again does, and how.
func toGoOn(record contest.Record, effect string) string {
	if words := command(record); words != nil {
		return "The same command " + effect + ", given any --data that it had:\n" + shell.Line(words)
	}
	return "The same command " + effect + "."
}
