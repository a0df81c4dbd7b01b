package rate

import (
	"fmt"
	"slices"
	"strings"

	"reins/engine/study"
	"reins/tui/internal/draw"
	"reins/tui/internal/layout"
	"reins/tui/internal/plain"
)

const (
	// besideWidth is the least at which the document stands beside the summaries.
	besideWidth = 120
	// leastDocument is the rows that the document keeps under the summaries.
	leastDocument = 4
)

func (b *booth) view(a draw.Area) []string {
	top, body := a.CutTop(1)
	heading := top.Fill(b.heading(a))
	if b.atEnd() {
		return append(heading, b.endView(body)...)
	}
	if a.Width >= besideWidth {
		return append(heading, b.beside(body)...)
	}
	return append(heading, b.stacked(body)...)
}

// beside has the document on the left, and on the right the question above every summary.
func (b *booth) beside(a draw.Area) []string {
	left, right := a.CutLeft(a.Width / 2)
	text := prose(right)
	asked := append(nameLines(text, b.step(), right.Height/3), questionLines(text, b.step())...)
	upper, lower := right.CutTop(len(asked) + 2)
	question := upper.Pane(draw.Pane{Title: a.Strong.Render("question")}, asked...)
	return draw.Beside(b.documentPane(left), append(question, b.summariesPane(lower, b.listSummaries(text, true))...))
}

// stacked makes room above the document for the summary in question, or for all of them while they have the keys.
func (b *booth) stacked(a draw.Area) []string {
	text := prose(a)
	list := b.listSummaries(text, false)
	room, wanted := a.Height*3/5, list.end-list.start
	if b.onSummaries {
		room, wanted = a.Height-leastDocument, len(list.lines)
	}
	names, question := draw.Indent("  ", nameLines(text, b.step(), room/4)), draw.Indent("  ", questionLines(text, b.step()))
	summaries := b.summariesPane(a.Sized(a.Width, min(wanted+2, max(room-len(names)-len(question), 3))), list)
	upper, lower := a.CutTop(len(names) + len(summaries) + len(question))
	return append(upper.Fill(slices.Concat(names, summaries, question)...), b.documentPane(lower)...)
}

// prose is the width of text in a pane.
func prose(a draw.Area) draw.Area { return a.Sized(min(a.Inside().Width, draw.ReadingWidth), 0) }

func (b *booth) heading(a draw.Area) string {
	given, size := b.sitting.Progress()
	place := ""
	if !b.atEnd() {
		place = fmt.Sprintf("document %d of %d", b.step().Document+1, len(b.sitting.Study.Documents))
	}
	progress := fmt.Sprintf("%d/%d ", given, size)
	if a.Width >= 70 {
		progress = a.Bar(float64(given)/float64(size), a.Width/5) + " " + progress
	}
	return draw.Spread(" "+a.Dotted(a.Strong.Render(draw.Cut(plain.Line(b.sitting.Rater), a.Width/4)), place), progress, a.Width)
}

func (b *booth) endView(a draw.Area) []string {
	given, size := b.sitting.Progress()
	file := "Send this file to whoever made the study:\n" + b.sitting.File()
	if given == size {
		return a.Message(a.Good, "✓ Every question is answered", file)
	}
	return a.Message(a.Accent, "This is the end", fmt.Sprintf("%d of %d questions have no answer. Enter goes to the first.", size-given, size), file)
}

// nameLines has the names that were asked for, in at most so many lines.
func nameLines(a draw.Area, step study.Step, most int) []string {
	if len(step.Item.Entities) == 0 {
		return nil
	}
	const labelWidth = 7
	lines := draw.Paragraph(a.Accent, strings.Join(step.Item.Entities, "; "), a.Width-labelWidth)
	if most = max(most, 1); len(lines) > most {
		lines = append(lines[:most-1], draw.Cut(strings.Join(lines[most-1:], " "), a.Width-labelWidth))
	}
	return layout.Labelled(a.Muted.Render("names"), labelWidth, lines)
}

// summaryList is an item's summaries. The one in question has the lines from start to end.
type summaryList struct {
	lines      []string
	start, end int
}

func (b *booth) listSummaries(a draw.Area, spaced bool) (list summaryList) {
	for i := range b.step().Item.Summaries {
		if i > 0 && spaced {
			list.lines = append(list.lines, "")
		}
		block := b.summaryLines(a, i)
		if i == b.step().Summary {
			list.start, list.end = len(list.lines), len(list.lines)+len(block)
		}
		list.lines = append(list.lines, block...)
	}
	return list
}

func (b *booth) summariesPane(a draw.Area, list summaryList) []string {
	if b.reveal {
		b.summaries.Reset()
		b.summaries.Move(min(list.start, list.end-a.Inside().Height))
		b.reveal = false
	}
	title := fmt.Sprintf("summary %d of %d", b.step().Summary+1, len(b.step().Item.Summaries))
	lines, more := b.summaries.Window(a.Inside(), list.lines)
	return a.Pane(draw.Pane{Title: a.Strong.Render(title), Corner: more, Focused: b.onSummaries}, lines...)
}

// summaryLines has a summary under its letter and its answers.
func (b *booth) summaryLines(a draw.Area, summary int) []string {
	from, to := b.bounds(b.at)
	var parts []string
	for at, step := range b.sitting.Steps[from:to] {
		if step.Summary != summary {
			continue
		}
		answer := "–"
		if value, given := b.sitting.Answer(step); given {
			all := choices(step)
			answer = all[slices.IndexFunc(all, func(c choice) bool { return c.value == value })].word
		}
		if from+at == b.at {
			parts = append(parts, a.Focus.Reverse(true).Render(step.Question.Label+" ‹"+answer+"›"))
		} else {
			parts = append(parts, a.Muted.Render(step.Question.Label+" ")+a.Strong.Render(answer))
		}
	}
	name := "  " + a.Strong.Render(letter(summary))
	if summary == b.step().Summary {
		name = a.Pointer(true, letter(summary))
	}
	lines := layout.Labelled(name, 5, layout.Flow(a.Sized(a.Width-5, 0), parts...))
	if text := b.step().Item.Summaries[summary].Text; text != "" {
		return append(lines, draw.Wrap(text, a.Width)...)
	}
	return append(lines, a.Muted.Render("(empty)"))
}

// letter counts A to Z, and then AA.
func letter(i int) string {
	if i >= 26 {
		return letter(i/26-1) + letter(i%26)
	}
	return string(rune('A' + i))
}

// questionLines has the question, and the keys that answer it.
func questionLines(a draw.Area, step study.Step) []string {
	question, all := step.Question, choices(step)
	var scale []string
	for i, choice := range all {
		meaning := ""
		switch {
		case len(all) == 1:
			meaning = " go on, since there is nothing to set it against"
		case question == study.Faithfulness:
			meaning = " " + choice.word
		case i == 0:
			meaning = " " + question.Lowest
		case i == len(all)-1:
			meaning = " " + question.Highest
		}
		scale = append(scale, a.Key.Render(choice.key)+a.Muted.Render(meaning))
	}
	if question == study.Abstractiveness && len(all) > 1 {
		scale = append(scale, a.Muted.Render("ties are allowed"))
	}
	return append(draw.Paragraph(a.Strong, letter(step.Summary)+": "+question.Prompt, a.Width), layout.Flow(a, scale...)...)
}

func (b *booth) documentPane(a draw.Area) []string {
	step, width := b.step(), prose(a).Width
	pane := draw.Pane{Title: a.Strong.Render("document"), Focused: !b.onSummaries}
	// Faithfulness is judged against all of it, however long.
	lines := draw.Wrap(b.sitting.Study.Documents[step.Document].Text, width)
	if reference := step.Item.Reference; reference != "" {
		pane.Title = a.Strong.Render("reference and document")
		lines = slices.Concat(draw.Paragraph(a.Muted, "Reference: "+strings.Join(strings.Fields(reference), " "), width), []string{""}, lines)
	}
	lines, pane.Corner = b.document.Window(a.Inside(), lines)
	return a.Pane(pane, lines...)
}
