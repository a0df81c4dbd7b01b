package rate

import (
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"reins/engine/report"
	"reins/engine/study"
	"reins/sessions"
	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
	"reins/tui/internal/sheet"
)

// source is what a kept evaluation offers a study.
type source struct {
	name, corpus               string
	documents                  int
	systems, parts, usualParts []string
}

// form is the fields of a new study.
type form struct {
	source
	sheet sheet.Sheet

	kind, systemTicks, partTicks, size, seed, path *sheet.Field
}

func newForm(from source) *form {
	ticks := func(label, about string, names, ticked []string) *sheet.Field {
		var options []sheet.Option
		for _, name := range names {
			options = append(options, sheet.Option{Name: name, About: about})
		}
		return sheet.Ticks(label, ticked, options...)
	}
	f := &form{
		source: from,
		kind: sheet.Choice("kind",
			sheet.Option{Name: sessions.StudyQuality, About: describeKind(sessions.StudyQuality)},
			sheet.Option{Name: sessions.StudyRanking, About: describeKind(sessions.StudyRanking) + " It needs an evaluation of all requests."}),
		systemTicks: ticks("systems", "Space ticks a system whose outputs are to be rated.", from.systems, from.systems),
		partTicks:   ticks("parts", "Space ticks a request whose outputs are to be rated.", from.parts, from.usualParts),
		size:        sheet.Text("documents", "", "How many to draw at random. The paper takes 100, with three raters each."),
		seed:        sheet.Text("seed", "0", "It decides the documents, each rater's order, and the intervals."),
		path:        sheet.Path("corpus", "look for it", "Where the evaluation's corpus is. Its content is checked against the evaluation's hash."),
	}
	f.size.Set(strconv.Itoa(min(from.documents, study.UsualDocuments)))
	f.path.Set(from.corpus)
	f.sheet = sheet.Sheet{Fields: f.fields, Changed: func() tea.Cmd { return nil }, Button: "Make the study"}
	return f
}

func (f *form) hasParts() bool { return len(f.parts) > 0 && f.kind.Value() == sessions.StudyQuality }

func (f *form) fields() []*sheet.Field {
	fields := []*sheet.Field{f.kind}
	if len(f.systems) > 1 {
		fields = append(fields, f.systemTicks)
	}
	if f.hasParts() {
		fields = append(fields, f.partTicks)
	}
	return append(fields, f.size, f.seed, f.path)
}

// setUp reads the evaluation, and turns to the form for a study of it.
func (s *Screen) setUp() tea.Cmd {
	store, from, hint := s.desk.Store, source{name: s.evaluation}, s.desk.CorpusPath
	return s.start("Reading the evaluation", func() func() tea.Cmd {
		r, err := report.Load(store, from.name)
		if err != nil {
			return fail(err)
		}
		from.documents, from.systems = r.Documents, study.Systems(r)
		from.parts, from.usualParts = study.Parts(r)
		if likely := study.LikelyCorpora(store, r, hint); len(likely) == 1 {
			from.corpus = likely[0].Path
		}
		return func() tea.Cmd { s.mode, s.form = making, newForm(from); return nil }
	})
}

// design returns what the fields ask for, and the first of them that is wrong, if any.
func (f *form) design() (d study.Design, wrong *sheet.Field, problem string) {
	d = study.Design{Evaluation: f.name, Kind: f.kind.Value(), Corpus: f.path.Value()}
	if ticked := f.systemTicks.Values(); !slices.Equal(ticked, f.systems) {
		if d.Systems = ticked; len(ticked) == 0 {
			return d, f.systemTicks, "tick at least one system"
		}
	}
	if f.hasParts() {
		if d.Parts = f.partTicks.Values(); len(d.Parts) == 0 {
			return d, f.partTicks, "tick at least one part"
		}
	}
	var err error
	if d.Documents, err = strconv.Atoi(f.size.Value()); err != nil || d.Documents < 1 {
		return d, f.size, "the documents must be a whole number above 0"
	}
	if seed := f.seed.Value(); seed != "" {
		if d.Seed, err = strconv.ParseUint(seed, 10, 64); err != nil {
			return d, f.seed, "the seed must be a whole number, 0 or more"
		}
	}
	return d, nil, ""
}

func (s *Screen) make() tea.Cmd {
	design, wrong, problem := s.form.design()
	if s.form.sheet.Refuse(wrong, problem); wrong != nil {
		return nil
	}
	store := s.desk.Store
	design.Hints = []string{s.desk.CorpusPath}
	return s.start("Reading the corpus", func() func() tea.Cmd {
		kept, warnings, err := study.Make(store, design)
		return func() tea.Cmd {
			if err != nil {
				s.form.sheet.Problem = err.Error()
				return nil
			}
			notice := strings.Join(append([]string{"Made " + kept.Name}, warnings...), "; ") + "."
			return tea.Batch(s.list(kept.Name), desk.Send(desk.Notice{Text: notice}))
		}
	})
}

func (f *form) command() []string {
	d, wrong, _ := f.design()
	if wrong != nil {
		return nil
	}
	command := []string{"reins", "study", "create", d.Evaluation, "--kind", d.Kind, "--documents", strconv.Itoa(d.Documents)}
	for _, system := range d.Systems {
		command = append(command, "--system", system)
	}
	if len(d.Parts) > 0 {
		command = append(command, "--parts", strings.Join(d.Parts, ","))
	}
	if d.Seed != 0 {
		command = append(command, "--seed", strconv.FormatUint(d.Seed, 10))
	}
	if d.Corpus != "" {
		command = append(command, "--corpus", d.Corpus)
	}
	return command
}

var formGuide = sheet.Guide("How a study goes",
	[2]string{"Make", "Documents are drawn from the evaluation, and written to one file with their outputs. Which system wrote what goes into a key, which stays here."},
	[2]string{"Rate", "Raters open that file, and need neither the corpus nor the runs. Each sees the outputs in an order of their own, and their answers go into a file of their own."},
	[2]string{"Merge", "Add their files to the results for means, agreement, p-values and the study's power."})

func (f *form) view(a draw.Area) []string {
	return f.sheet.View(a, "New study", func(a draw.Area) []string {
		if f.sheet.Focus != nil {
			return nil
		}
		return draw.Paragraph(a.Muted, "Its outputs come from "+f.name+", which has "+draw.Count(f.documents, "document")+".", a.Width)
	}, formGuide)
}
