package rate

import (
	"fmt"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"reins/engine/study"
	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
	"reins/tui/internal/sheet"
)

// signIn asks who is rating. The name starts empty, so that nobody answers as the rater before.
type signIn struct {
	sheet       sheet.Sheet
	name, first *sheet.Field
}

func newSignIn() *signIn {
	f := &signIn{
		name:  sheet.Text("your name", "", "Give the same name again to go on where you left off."),
		first: sheet.Text("from document", "where you left off", "For raters who share out the documents: the number of your first."),
	}
	f.sheet = sheet.Sheet{
		Fields: func() []*sheet.Field { return []*sheet.Field{f.name, f.first} }, Changed: func() tea.Cmd { return nil },
		Button: "Start rating", Focus: f.name,
	}
	return f
}

func (s *Screen) askForRater() { s.mode, s.signIn = signingIn, newSignIn() }

func (s *Screen) sit() tea.Cmd {
	f, kept := s.signIn, s.shelf.current().KeptStudy
	first, err := strconv.Atoi(f.first.Value())
	if documents := len(kept.Study.Documents); f.first.Value() != "" && (err != nil || first < 1 || first > documents) {
		f.sheet.Refuse(f.first, fmt.Sprintf("the documents are numbered from 1 to %d", documents))
		return nil
	}
	name := f.name.Value()
	return s.start("Reading your answers", func() func() tea.Cmd {
		sitting, err := study.Sit(kept, name)
		return func() tea.Cmd {
			if err != nil {
				f.sheet.Refuse(f.name, err.Error())
				return nil
			}
			at := sitting.Resume
			if first > 0 {
				at = slices.IndexFunc(sitting.Steps, func(step study.Step) bool { return step.Document == first-1 })
			}
			s.mode, s.booth = rating, newBooth(sitting, at)
			return nil
		}
	})
}

func (s *Screen) leaveBooth() tea.Cmd {
	var notice desk.Notice
	if given, _ := s.booth.sitting.Progress(); given > 0 {
		notice.Text = "Your answers are in " + s.booth.sitting.File()
	}
	return tea.Batch(s.list(s.shelf.current().Name), desk.Send(notice))
}

var raterGuide = sheet.Guide("For raters",
	[2]string{"Blind", "The summaries are lettered afresh for each document, so a letter says nothing of where one came from."},
	[2]string{"Answers", "One key answers a question and goes to the next. The left arrow goes back, and a new answer replaces the old."},
	[2]string{"Breaks", "Every answer is saved at once. Leave with esc whenever you like."})

func (f *signIn) view(a draw.Area, e entry) []string {
	return f.sheet.View(a, "Rate "+plain.Line(e.Name), func(a draw.Area) []string {
		about := describeKind(e.Study.Kind) + " Every answer is saved at once, and can be changed."
		return slices.Concat([]string{""}, draw.Wrap(about, a.Width), []string{""}, raterLines(a, e.raters, e.size))
	}, raterGuide)
}
