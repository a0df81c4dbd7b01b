package decode

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/internal/expect"
	"reins/models"
	"reins/models/modeltest"
	"reins/models/policy"
	"reins/models/tensor"
)

const news = "Ann ran a mill. The strike hit Orm. Crews in Orm met Bo Reyl there. Bo Reyl left Orm."

// eachCued tests with each architecture's prompt and vocabulary.
func eachCued(t *testing.T, test func(*testing.T, *tensor.Scope, Writer)) {
	for architecture, folder := range map[string]string{"t5": modeltest.T5(t), "gpt2": modeltest.GPT2(t), "bart": modeltest.BART(t)} {
		t.Run(architecture, func(t *testing.T) {
			expect.NoError(t, tensor.Run(tensor.Device{Threads: 1}, func(s *tensor.Scope) error {
				w := Writer{Signals: Signals{Cues, Cues, Cues}, Bins: control.Bins{2, 4}, SourceTokens: 200}
				model, err := models.LoadPolicy(t.Context(), s, models.Origin{Name: folder}, w.Additions(w.Bins))
				expect.NoError(t, err)
				defer model.Free()
				w.Policy, w.Lean = model.Policy, model.Lean
				test(t, s, w)
				return nil
			}))
		})
	}
}

// told is what a policy is fed at the end of a summary.
type told struct {
	policy.Input
	guide   guide
	summary string
}

func tell(w Writer, document string, request control.Request, summary string) told {
	var plan Plan
	w.Add(&plan, document, request, 0)
	g := w.guides(Reading{Sources: plan.Sources}, plan.Rows)[0]
	input, d := g.start()[0], g.blank()
	if summary != "" {
		for _, token := range g.source.Vocabulary.Target(summary) {
			d = g.after(d, token)
			input = g.input(token, d)
		}
	}
	return told{input, g, summary}
}

func naming(names ...string) control.Request { return control.Request{Entities: names} }

// marked spells the source's tokens that have a mark, with "|" at each gap.
func (c told) marked(mark policy.Mark) string {
	var runs []string
	for i, token := range c.guide.source.Tokens {
		if c.Coverage.Marks[i]&mark == 0 {
			continue
		}
		if i == 0 || c.Coverage.Marks[i-1]&mark == 0 {
			runs = append(runs, "")
		}
		piece := c.guide.source.Vocabulary.Piece(token)
		if piece == "" {
			piece = "<marker>"
		}
		runs[len(runs)-1] += piece
	}
	for i, run := range runs {
		runs[i] = strings.TrimSpace(run)
	}
	return strings.Join(runs, "|")
}

func (c told) wantMarks(t *testing.T, want map[policy.Mark]string) {
	t.Helper()
	for mark, text := range want {
		if got := c.marked(mark); got != text {
			t.Errorf("after %q, mark %07b is on %q, want %q", c.summary, mark, got, text)
		}
	}
}

// leading has, for each effect, the longer summaries whose next tokens should have it.
type leading map[policy.Effect][]string

// wantHints expects those and stopping, each once.
func (c told) wantHints(t *testing.T, next leading) {
	t.Helper()
	vocabulary, written := c.guide.source.Vocabulary, 0
	if c.summary != "" {
		written = len(vocabulary.Target(c.summary))
	}
	want := []policy.Hint{{Token: c.guide.Policy.End(), Effect: policy.Stops}}
	for effect, summaries := range next {
		for _, summary := range summaries {
			if hint := (policy.Hint{Token: vocabulary.Target(summary)[written], Effect: effect}); !slices.Contains(want, hint) {
				want = append(want, hint)
			}
		}
	}
	if len(c.Hints) != len(want) || slices.ContainsFunc(want, func(h policy.Hint) bool { return !slices.Contains(c.Hints, h) }) {
		t.Errorf("after %q, hints %v, want %v for %v", c.summary, c.Hints, want, next)
	}
}

func TestNamesAreOwedUntilTheyAreGiven(t *testing.T) {
	eachCued(t, func(t *testing.T, _ *tensor.Scope, w Writer) {
		for _, c := range []struct {
			summary string
			owed    int
			between bool
			hints   leading
		}{
			{"", 2, true, leading{policy.BeginsNextName: {"Orm"}, policy.BeginsOwedName: {"Bo"}}},
			{"O", 2, false, leading{policy.ContinuesName: {"Orm"}, policy.BeginsOwedName: {"O Bo"}}},
			{"In", 2, false, leading{policy.BeginsNextName: {"In Orm"}, policy.BeginsOwedName: {"In Bo"}}},
			{"In Or", 2, false, leading{policy.ContinuesName: {"In Orm"}, policy.BeginsOwedName: {"In Or Bo"}}},
			{"In ORM.", 1, true, leading{policy.BeginsGivenName: {"In ORM. Orm"}, policy.BeginsNextName: {"In ORM. Bo"}}},
			{"Orm met Bo", 1, false, leading{policy.BeginsGivenName: {"Orm met Bo Orm"}, policy.ContinuesName: {"Orm met Bo Reyl"}}},
			{`"Bo Reyl, Orm!"`, 0, true, leading{policy.BeginsGivenName: {`"Bo Reyl, Orm!" Orm`, `"Bo Reyl, Orm!" Bo`}}},
			{"A storm, Ormond", 2, false, leading{policy.BeginsNextName: {"A storm, Ormond Orm"}, policy.BeginsOwedName: {"A storm, Ormond Bo"}}},
		} {
			got := tell(w, news, naming("Orm", "Bo Reyl"), c.summary)
			if cue := got.Coverage; !cue.On || cue.Owed != c.owed || cue.Between != c.between {
				t.Errorf("after %q, %d owed, between sentences: %v; want %d, %v", c.summary, cue.Owed, cue.Between, c.owed, c.between)
			}
			got.wantHints(t, c.hints)
		}
	})
}

func TestMarksLeadToTheSentenceWithMostOwedNames(t *testing.T) {
	eachCued(t, func(t *testing.T, _ *tensor.Scope, w Writer) {
		request := naming("Orm", "Bo Reyl", "Ann")
		tell(w, news, request, "").wantMarks(t, map[policy.Mark]string{
			policy.InNextName:         "Orm.|Orm|Orm.",
			policy.InOwedName:         "Ann|Orm.|Orm|Bo Reyl|Bo Reyl|Orm.",
			policy.InGivenName:        "",
			policy.InBestSentence:     "Crews in Orm met Bo Reyl there.",
			policy.OpensBestSentence:  "Crews",
			policy.InNextNameSentence: "The strike hit Orm. Crews in Orm met Bo Reyl there. Bo Reyl left Orm.",
			policy.BeforeOwedName:     "The strike hit|Crews in Orm met Bo|Bo Reyl left",
		})
		// Neither "summarize:" nor "<s>" is part of the first sentence.
		tell(w, news, request, "Bo Reyl left Orm.").wantMarks(t, map[policy.Mark]string{
			policy.InNextName:        "Ann",
			policy.InGivenName:       "Orm.|Orm|Bo Reyl|Bo Reyl|Orm.",
			policy.InBestSentence:    "Ann ran a mill.",
			policy.OpensBestSentence: "Ann",
			policy.BeforeOwedName:    "",
		})
		tell(w, news, request, "Ann, Bo Reyl, Orm").wantMarks(t, map[policy.Mark]string{^policy.InGivenName: ""})
		// Nor is "TL;DR" part of the last.
		tell(w, "A mill. It is in Orm", naming("Orm"), "").wantMarks(t, map[policy.Mark]string{policy.InBestSentence: "It is in Orm"})
	})
}

func TestANameIsSpeltAsTheSourceSpellsIt(t *testing.T) {
	for _, c := range []struct{ text, name, want string }{
		{"The strike hit Orm.", "orm", "Orm"},
		{"because the US said", "us", "US"},
		{"Annual pay for ANN", "ann", "ANN"},
		{"ORM is not Orm", "Orm", "Orm"},
		{`a "Bo` + "\n" + `Reyl's" mill`, " bo  reyl", "Bo Reyl"},
		{"an Orm-based mill", "ORM", "Orm"},
		{"in İzmir", "izmir", "İzmir"},
		{"a mill", "zed", "zed"},
	} {
		if got := caseIn(strings.Fields(c.text), control.Occurrences(c.text, c.name), c.name); got != c.want {
			t.Errorf("%q in %q is %q, want %q", c.name, c.text, got, c.want)
		}
	}
	eachCued(t, func(t *testing.T, _ *tensor.Scope, w Writer) {
		got := tell(w, news, naming("bo REYL"), "Bo R")
		got.wantHints(t, leading{policy.ContinuesName: {"Bo Reyl"}})
		got.wantMarks(t, map[policy.Mark]string{policy.InNextName: "Bo Reyl|Bo Reyl"})
	})
}

func TestANameThatIsNotReadIsOwedAndHintedButMarksNothing(t *testing.T) {
	eachCued(t, func(t *testing.T, _ *tensor.Scope, w Writer) {
		w.SourceTokens = 20
		for _, name := range []string{"Zed", "Reyl", "summarize"} {
			got := tell(w, news, naming(name), name[:1])
			if got.Coverage.Owed != 1 {
				t.Errorf("%s: %d owed", name, got.Coverage.Owed)
			}
			got.wantHints(t, leading{policy.ContinuesName: {name}})
			got.wantMarks(t, map[policy.Mark]string{^policy.Mark(0): ""})
		}
	})
}

func TestNamesThatBeginAlikeGiveOneHint(t *testing.T) {
	eachCued(t, func(t *testing.T, _ *tensor.Scope, w Writer) {
		tell(w, news, naming("Ann", "Bo Reyl", "Bo Kim"), "").wantHints(t, leading{policy.BeginsNextName: {"Ann"}, policy.BeginsOwedName: {"Bo"}})
	})
}

func TestCopyingCuesGiveTheRunAndTheRoom(t *testing.T) {
	eachCued(t, func(t *testing.T, _ *tensor.Scope, w Writer) {
		// The room is the bin's edge (3.3 or 1.3) times the tokens, less each fragment's length squared.
		for summary, want := range map[string]policy.Copying{
			"":                     {Bin: 3},
			"the STRIKE hit":       {Bin: 2, Run: 3, Room: 3*3.3 - 9},
			"The strike hit":       {Bin: 3, Run: 3, Room: 3*1.3 - 9},
			"The strike hit Orm.":  {Bin: 1, Run: 5, Room: 5*3.3 - 25},
			"The strike ended":     {Bin: 3, Run: 0, Room: 3*1.3 - 4},
			"The strike ended Orm": {Bin: 2, Run: 1, Room: 4*3.3 - 4 - 1},
		} {
			got := tell(w, news, control.Request{Abstractiveness: want.Bin}, summary).Copying
			if got.Bin != want.Bin || got.Run != want.Run || !near(got.Room, want.Room) {
				t.Errorf("after %q, %+v, want %+v", summary, got, want)
			}
		}
	})
}

func TestHintsSayWhatWouldLengthenTheRun(t *testing.T) {
	const document = "Crews met\nin Orm, and paid 1,400 men. Traders met Zoë. We left"
	eachCued(t, func(t *testing.T, _ *tensor.Scope, w Writer) {
		for summary, want := range map[string]leading{
			"":                nil,
			"Crews met":       {policy.CopiesWord: {"Crews met in"}},
			"Crews met in":    {policy.CopiesName: {"Crews met in Orm"}},
			"Crews met in Or": nil,
			"So, in Orm":      {policy.CopiesPunctuation: {"So, in Orm,"}},
			"So met":          {policy.CopiesWord: {"So met in"}, policy.CopiesName: {"So met Zoë"}},
			"Traders":         {policy.CopiesWord: {"Traders met"}},
			"Orm":             {policy.CopiesPunctuation: {"Orm,"}},
			"So paid":         {policy.CopiesName: {"So paid 1"}},
			"So paid 1":       nil,
			"So We left":      nil,
			"Quiz":            nil,
		} {
			tell(w, document, control.Request{Abstractiveness: 2}, summary).wantHints(t, want)
		}
	})
}

func TestARequestForNothingGivesNoCue(t *testing.T) {
	eachCued(t, func(t *testing.T, _ *tensor.Scope, w Writer) {
		got := tell(w, news, control.Request{}, "Ann ran")
		if got.Countdown.On || got.Outlook.On || got.Coverage.On || got.Coverage.Marks != nil || got.Copying.Bin != 0 || got.Hints != nil {
			t.Errorf("%+v", got.Input)
		}
	})
}

func TestOddTextIsCuedAndScored(t *testing.T) {
	parts := []string{
		" ", " ", " ", "\n", "\r\n", "\u00a0", "\u2009", "\u0085", "\u200b", "\x00", "\xff", "\xe2\x80", ".", "!", `"`, "”", "-", "/", "'s",
		"a", "Orm", "orm", "İ", "ẞ", "\u212a", "e\u0301", "北京。", "👍🏽", "1,000", "U.S.", "</s>", " TL;DR", "summarize:",
	}
	eachCued(t, func(t *testing.T, s *tensor.Scope, w Writer) {
		random := rand.New(rand.NewPCG(7, 8))
		text := func(most int) (text string) {
			for range random.IntN(most + 1) {
				text += parts[random.IntN(len(parts))]
			}
			return text
		}
		for i := range 120 {
			names := []string{text(2), text(3)}
			document, summary := text(8)+" "+names[1]+text(8), text(4)+" "+names[0]
			if i%10 == 0 {
				document = ""
			}
			w.SourceTokens = 1 + random.IntN(60)
			request := control.Request{Length: 1 + i%3, Entities: names, Abstractiveness: 1 + i%3}
			got := tell(w, document, request, summary)
			source := got.guide.source
			if len(got.Coverage.Marks) != len(source.Tokens) {
				t.Fatalf("%q: %d marks for %d tokens", document, len(got.Coverage.Marks), len(source.Tokens))
			}
			s.Nested(func(s *tensor.Scope) {
				tokens := append(source.Vocabulary.Target(summary), w.Policy.End())
				total := sum(s.Floats(w.Score(s, w.Read(s, []*Source{source}, 0), []Row{{Request: request}}, [][]int{tokens}, 1)))
				if s.Err() != nil || math.IsNaN(total) || math.IsInf(total, 0) {
					t.Fatalf("%q in %q for %q: score %v, error %v", summary, document, names, total, s.Err())
				}
			})
		}
	})
}

func TestANameIsOwedOnlySoLongUnlessALengthIsAsked(t *testing.T) {
	eachCued(t, func(t *testing.T, _ *tensor.Scope, w Writer) {
		almost := strings.Repeat("The mill town ran. ", patienceWords/4-1) + "The town "
		for _, c := range []struct {
			summary     string
			words, owed int
		}{
			{almost + "ran.", 0, 1},
			{almost + "ran on and on and on", 0, 1},
			{almost + "ran on.", 0, 0},
			{almost + "ran on. The mill", 0, 0},
			{almost + "ran on.", 80, 1},
		} {
			if got := tell(w, news, control.Request{Entities: []string{"Orm"}, Words: c.words}, c.summary).Coverage.Owed; got != c.owed {
				t.Errorf("after %q, asked for %d words: %d owed", c.summary[len(almost):], c.words, got)
			}
		}
	})
}
