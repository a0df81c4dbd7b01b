package rate

import (
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"reins/engine/study"
	"reins/sessions"
	"reins/tui/internal/desk"
	"reins/tui/internal/keys"
	"reins/tui/internal/widget"
)

// booth puts a study's questions to one rater. It has only a Sitting, which does not know who wrote what.
type booth struct {
	sitting *study.Sitting
	// at indexes the sitting's steps, and is one past them at the end.
	at int
	// onSummaries gives the summaries the scrolling keys, and on a narrow screen most of the room.
	onSummaries         bool
	document, summaries widget.Scroll
	// reveal has the next frame scroll to the summary that is asked about.
	reveal bool
}

func newBooth(sitting *study.Sitting, at int) *booth {
	return &booth{sitting: sitting, at: at, onSummaries: sitting.Study.Kind == sessions.StudyRanking, reveal: true}
}

func (b *booth) atEnd() bool      { return b.sitting == nil || b.at == len(b.sitting.Steps) }
func (b *booth) step() study.Step { return b.sitting.Steps[b.at] }

// keys makes the open question a field, so that digits are its answer and do not turn to another screen.
func (b *booth) keys(shown bool, leave keys.Action) keys.Table {
	end, other := b.atEnd(), "summaries"
	if b.onSummaries {
		other = "document"
	}
	return keys.Table{Title: "Studies: rating", Active: shown, Typing: true, Bindings: []keys.Binding{
		{Keys: "left right", Label: "←→", Brief: "question", Help: "Go to the question before or after; typing a digit, y or n answers it",
			Do: keys.Step(func(by int) { b.goTo(b.at + by) })},
		{Keys: "up down", Label: "↑↓", Brief: "scroll", Help: "Scroll", Off: end, Do: keys.Step(func(by int) { b.scroll().Move(by) })},
		{Keys: "tab", Brief: other, Help: "Turn to the summaries or the document", Off: end,
			Do: keys.Call(func() { b.onSummaries, b.reveal = !b.onSummaries, true })},
		{Keys: "esc", Brief: "leave", Help: "Leave; every answer is saved already", Do: leave},
		{Keys: "enter", Brief: "unanswered", Help: "Go to the next question that has no answer", Off: b.sitting == nil || b.complete(), Do: keys.Call(b.toOpen)},
		{Keys: "backspace", Help: "Go back a question", Do: keys.Call(func() { b.goTo(b.at - 1) })},
		{Keys: "pgup pgdown", Help: "Scroll by a page", Off: end, Do: keys.Step(func(by int) { b.scroll().Page(by) })},
		{Keys: "home end", Help: "Go to the set of summaries before or after", Do: keys.Step(b.leap)},
	}}
}

func (b *booth) scroll() *widget.Scroll {
	if b.onSummaries {
		return &b.summaries
	}
	return &b.document
}

func (b *booth) complete() bool {
	given, size := b.sitting.Progress()
	return given == size
}

func (b *booth) goTo(at int) {
	from := *b
	if b.at = min(max(at, 0), len(b.sitting.Steps)); b.atEnd() {
		return
	}
	if from.atEnd() || from.step().Document != b.step().Document {
		b.document.Reset()
	}
	b.reveal = b.reveal || from.atEnd() || from.step().Item != b.step().Item || from.step().Summary != b.step().Summary
}

func (b *booth) toOpen() {
	next := b.sitting.NextOpen(b.at + 1)
	if next == len(b.sitting.Steps) {
		next = b.sitting.NextOpen(0)
	}
	b.goTo(next)
}

// bounds returns the half-open range of the steps that have the same item as one of them.
func (b *booth) bounds(at int) (from, to int) {
	steps := b.sitting.Steps
	for from = at; from > 0 && steps[from-1].Item == steps[at].Item; {
		from--
	}
	for to = at; to < len(steps) && steps[to].Item == steps[at].Item; {
		to++
	}
	return from, to
}

// leap goes to the first question of the next item, or of the one before.
func (b *booth) leap(by int) {
	from, to := b.at, b.at
	if !b.atEnd() {
		from, to = b.bounds(b.at)
	}
	if by < 0 {
		to, _ = b.bounds(max(from-1, 0))
	}
	b.goTo(to)
}

// answer saves what was typed, if it answers the question. It waits for the disk,
// so that answers are saved in their order and quitting loses none.
func (b *booth) answer(typed string) tea.Cmd {
	if b.atEnd() || typed == "" {
		return nil
	}
	step := b.step()
	for _, choice := range choices(step) {
		if !strings.EqualFold(typed, choice.key) {
			continue
		}
		_, revised := b.sitting.Answer(step)
		if err := b.sitting.Rate(step, choice.value); err != nil {
			return desk.Send(desk.Failure(err))
		}
		if revised {
			b.goTo(b.at + 1)
		} else {
			b.goTo(b.sitting.NextOpen(b.at))
		}
		return nil
	}
	var wanted []string
	for _, choice := range choices(step) {
		wanted = append(wanted, choice.key)
	}
	return desk.Send(desk.Notice{Text: "Answer with one of " + strings.Join(wanted, " ") + ", or leave with esc."})
}

// choice is an answer, the key that gives it, and how it is shown once given.
type choice struct {
	value     int
	key, word string
}

func choices(step study.Step) (all []choice) {
	if step.Question == study.Faithfulness {
		return []choice{{1, "y", step.Question.Highest}, {0, "n", step.Question.Lowest}}
	}
	for value := step.Scale().Least; value <= step.Scale().Most; value++ {
		all = append(all, choice{value, strconv.Itoa(value), strconv.Itoa(value)})
	}
	return all
}
