package compare

import (
	tea "charm.land/bubbletea/v2"

	"reins/tui/internal/keys"
	"reins/tui/internal/widget"
)

// Keys returns the keys of the columns, the model picker and the prompt for lengths.
func (s *Screen) Keys() []keys.Table {
	// rewrite makes an action of a change after which other summaries may be wanted.
	rewrite := func(change func()) keys.Action {
		return func(string) tea.Cmd { change(); return s.sync() }
	}
	several := len(s.columns()) > 1
	return []keys.Table{
		{Title: "Compare", Active: s.picker == nil && s.asking == nil, Bindings: []keys.Binding{
			{Keys: "esc", Brief: "cancel", Help: "Stop writing", Off: !s.job.running(), Do: keys.Call(func() { s.job.cancel() })},
			{Keys: "m", Brief: "model", Help: "Choose a model, a run or a checkpoint",
				Do: keys.Call(func() { s.picker = newPicker(s.desk.Runs, s.model) })},
			{Keys: "b", Brief: "bins", Help: "Choose length bins", Do: keys.Call(func() { s.asking = binsQuestion() })},
			{Keys: "a", Brief: "all", Help: "Switch between all ten bins and 1 4 7 10", Do: rewrite(s.toggleAllBins)},
			{Keys: "n p", Brief: "document", Help: "Go to the next or previous document", Off: len(s.desk.Documents) < 2, Do: s.turnDocument},
			{Keys: "left right h l", Label: "←→", Brief: "column", Help: "Focus a column; the source marks what it copied", Off: !several,
				Do: keys.Step(func(by int) { s.focus = widget.Cycle(s.focused()+by, len(s.columns())) })},
			{Keys: "enter", Brief: "widen", Help: "Give the focused column the whole width, or take it back", Off: !several,
				Do: keys.Call(func() { s.zoomed = !s.zoomed })},
			{Keys: "up down k j", Label: "↑↓", Brief: "scroll", Help: "Scroll the summaries, or the source",
				Do: keys.Step(func(by int) { s.scroll(func(in *widget.Scroll) { in.Move(by) }) })},
			{Keys: "pgup pgdown", Help: "Scroll by a page",
				Do: keys.Step(func(by int) { s.scroll(func(in *widget.Scroll) { in.Page(by) }) })},
			{Keys: "tab", Brief: "source", Help: "Move between the summaries and the source", Do: keys.Call(func() { s.reading = !s.reading })},
			{Keys: "w", Brief: "words", Help: "Ask for word counts instead of bins", Do: keys.Call(func() { s.asking = wordsQuestion() })},
			{Keys: "s", Brief: "strict", Help: "Force the lengths by strict decoding, or stop forcing", Do: rewrite(func() { s.strict = !s.strict })},
			{Keys: "r", Brief: "again", Help: "Write again, with a live run's newest choice of checkpoint", Do: rewrite(s.discard)},
		}},
		{Title: "Compare: model", Active: s.picker != nil, Typing: true, Bindings: []keys.Binding{
			{Keys: "enter", Brief: "use", Help: "Use this model",
				Do: rewrite(func() { s.model, s.picked, s.picker = s.picker.model(), true, nil })},
			{Keys: "up down", Label: "↑↓", Brief: "choose", Help: "Choose a model", Do: keys.Step(func(by int) { s.picker.move(by) })},
			{Keys: "esc", Brief: "cancel", Help: "Cancel", Do: keys.Call(func() { s.picker = nil })},
		}},
		{Title: "Compare: lengths", Active: s.asking != nil, Typing: true, Bindings: []keys.Binding{
			{Keys: "enter", Brief: "write", Help: "Write these lengths", Do: rewrite(s.takeAnswer)},
			{Keys: "esc", Brief: "cancel", Help: "Cancel", Do: keys.Call(func() { s.asking = nil })},
		}},
	}
}

func (s *Screen) toggleAllBins() {
	if len(s.requests) == mostColumns {
		s.requests = defaultBins()
	} else {
		s.requests = allBins()
	}
	s.focus, s.zoomed = 0, false
}

func (s *Screen) turnDocument(key string) tea.Cmd {
	s.desk.Chosen = widget.Cycle(s.desk.Chosen+keys.Direction(key), len(s.desk.Documents))
	return s.sync()
}

func (s *Screen) takeAnswer() {
	requests, err := s.asking.answer()
	if err != nil {
		s.asking.Problem = err.Error()
		return
	}
	s.requests, s.asking, s.focus, s.zoomed = requests, nil, 0, false
}
