package compare

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/metrics"
	"reins/tui/internal/desk"
	"reins/tui/internal/diff"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
	"reins/tui/internal/widget"
)

// drafting is what the reader has chosen for rewriters to rewrite. The zero value leaves that to each one's run.
type drafting struct {
	drafter string
	// typed takes the place of any drafter's work, for one document.
	typed string
}

// draftPrompt asks for one part of a drafting.
type draftPrompt struct {
	widget.Prompt
	take func(answer string) drafting
}

func (j *job) rewrites() bool {
	return j != nil && slices.ContainsFunc(j.described, func(m control.Model) bool { return m.Rewrites })
}

// draftSide is the model whose draft shows: the focused one if it rewrites, and otherwise the one that does.
func (s *Screen) draftSide() int {
	if side := s.focused() % len(s.job.models); s.job.described[side].Rewrites {
		return side
	}
	return slices.IndexFunc(s.job.described, func(m control.Model) bool { return m.Rewrites })
}

// shownDraft is empty until it has been made.
func (s *Screen) shownDraft() string { return cmp.Or(s.job.typed, s.job.drafts[s.draftSide()]) }

func (s *Screen) askDrafter() {
	s.redrafting = &draftPrompt{take: func(name string) drafting { return drafting{drafter: name} }, Prompt: widget.Prompt{
		Field: widget.NewField(s.drafting.drafter, plain.Line(s.job.described[s.draftSide()].Drafts)),
		Title: "Drafter",
		Hint:  desk.AboutDrafters + " Leave it empty for the run's own.",
	}}
}

func (s *Screen) editDraft(text string) {
	text, before, shown := corpus.OneLine(text), s.drafting, corpus.OneLine(s.shownDraft())
	take := func(typed string) drafting {
		if typed == shown {
			return before
		}
		return drafting{drafter: before.drafter, typed: typed}
	}
	s.redrafting = &draftPrompt{take: take, Prompt: widget.Prompt{
		Field: widget.NewField(text, "type or paste another system's summary"),
		Title: "Draft", Tall: true,
		Hint: "It holds for this document. ctrl+u clears it, and an empty one brings back the drafter's.",
	}}
}

// paste takes text for a draft, where there is a model to rewrite one.
func (s *Screen) paste(msg tea.Msg) {
	if pasted, ok := msg.(tea.PasteMsg); ok && s.job.rewrites() {
		s.editDraft(pasted.Content)
	}
}

func (s *Screen) takeDraft() {
	s.drafting, s.redrafting = s.redrafting.take(strings.TrimSpace(s.redrafting.Value())), nil
}

// markRewriting marks what a finished rewrite added to its draft, and what it dropped.
func (c *column) markRewriting(draft string) {
	if c.done && draft != "" && c.changes == nil {
		d := diff.Words(draft, c.Summary)
		c.changes, c.dropped = &changes{d.After, d.Added}, &changes{d.Before, d.Removed}
	}
}

// withDraft sets the draft beside its rewrites, or above them where that would crowd them.
func (s *Screen) withDraft(body draw.Area) []string {
	const border, roomyColumn = 2, 34
	if shown := s.layout(body).perRow; !s.job.paired() && body.Width/(shown+1) >= roomyColumn {
		left, right := body.CutLeft(body.Width / (shown + 1))
		rewrites := s.summaries(right)
		return draw.Beside(s.draftPane(left.Sized(left.Width, len(rewrites))), rewrites)
	}
	// The room is for the draft with every other word marked, so that nothing moves with the focus.
	text := s.shownDraft()
	lines := len(draw.Wrap(text+strings.Repeat(" -", metrics.WordCount(text)/2), body.Inside().Width))
	top, rest := body.CutTop(border + min(max(lines, 1), max(body.Height/5, 1)))
	return append(s.draftPane(top), s.summaries(rest)...)
}

// draftPane marks the words that the focused rewrite dropped.
func (s *Screen) draftPane(a draw.Area) []string {
	j, text, inside := s.job, s.shownDraft(), a.Inside()
	from := "from " + plain.Line(cmp.Or(j.drafter, j.described[s.draftSide()].Drafts))
	if j.typed != "" {
		from = "as typed"
	} else if strings.TrimSpace(j.document.Draft) != "" {
		from = "from the corpus"
	}
	size := draw.Count(metrics.WordCount(text), "word") + ", " + draw.Count(len(text), "byte")
	pane := draw.Pane{Title: a.Dotted(a.Strong.Render("draft"), a.Muted.Render(from)), Footer: a.Muted.Render(size)}
	lines := draw.Wrap(text, inside.Width)
	if c := &j.columns[s.focused()]; c.dropped != nil && s.diffing(c) {
		lines, _ = a.WrapMarked(c.dropped.words, inside.Width)
		pane.Note = a.Muted.Render("against " + label(c.Request, true))
	}
	return s.draftScroll.Pane(a, pane, lines)
}

func rewritingLegend(a draw.Area) string {
	return a.Dotted(a.Marked(draw.Mark{Removed: true}, "[-dropped from the draft-]"), a.Marked(draw.Mark{Added: true}, "{+added+}"),
		a.Marked(draw.Mark{Fragment: 1}, "¹copied"))
}
