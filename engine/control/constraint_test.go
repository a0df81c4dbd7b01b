package control

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reins/metrics"
)

func costOf(name string, episode Episode) Cost {
	all := Constraints()
	return all[slices.IndexFunc(all, func(c Constraint) bool { return c.Name == name })].Cost(episode)
}

func wantCost(t *testing.T, name string, episode Episode, value float64, words []int) {
	t.Helper()
	got := costOf(name, episode)
	if math.Abs(got.Value-value) > 1e-12 || !slices.Equal(got.Words, words) {
		t.Errorf("%s cost of %q, %v: %+v, want %v on words %v", name, episode.Summary, episode.Request, got, value, words)
	}
}

func TestTrigramCost(t *testing.T) {
	for _, c := range []struct {
		summary   string
		tokenized bool
		value     float64
		words     []int
	}{
		{"red fox ran red fox ran home", false, 1.0 / 5, []int{3, 4, 5}},
		{"go go go go go", false, 2.0 / 3, []int{1, 2, 3, 4}},
		{"two words", false, 1, nil},
		{"", false, 1, nil},
		{"three new words", false, 0, nil},
		{"Red fox. red FOX.", false, 1.0 / 4, []int{2, 3}},
		{"Red fox. red FOX.", true, 0, nil},
	} {
		wantCost(t, "trigram", Episode{Summary: c.summary, Tokenized: c.tokenized}, c.value, c.words)
	}
}

// A short summary is charged for stopping, and a long one for its extra words.
func TestLengthCost(t *testing.T) {
	for _, c := range []struct {
		length  int
		request Request
		value   float64
		words   []int
	}{
		{34, Request{Length: 1}, 0.1, []int{33}},
		{47, Request{Length: 8}, 0.3, []int{46, 47}},
		{130, Request{Length: 10}, 0, nil},
		{0, Request{Length: 1}, 0, nil},
		{0, Request{Length: 10}, 0.9, []int{0}},
		{50, Request{}, 0, nil},
		{22, Request{Words: 20}, 0, nil},
		{24, Request{Words: 20}, 0.1, []int{22, 23}},
		{12, Request{Words: 20}, 0.2, []int{11, 12}},
		{1, Request{Words: 200}, 0.9, []int{0, 1}},
	} {
		wantCost(t, "length", Episode{Summary: strings.Repeat("w ", c.length), Request: c.request, Bins: PaperBins()}, c.value, c.words)
	}
}

func TestInTokenisedTextTheFinalStopIsNotBlamedForALongSummary(t *testing.T) {
	episode := Episode{Summary: strings.Repeat("w ", 33) + ".", Request: Request{Length: 1}, Bins: PaperBins(), Tokenized: true}
	wantCost(t, "length", episode, 0.1, []int{32})
}

// The last column of the table of costs.
func TestCostsOfAnEmptySummary(t *testing.T) {
	for _, questions := range [][]Question{nil, {{Text: "[MASK] won the vote.", Answer: "Tarn"}}} {
		episodes := []Episode{{
			Document: "Tarn won the vote.", References: []string{"Tarn won."}, Bins: PaperBins(), Summary: " \n",
			Request: Request{Length: 4, Entities: []string{"Tarn"}, Abstractiveness: 3}, Questions: questions,
		}}
		if err := Ask(nil, episodes); err != nil {
			t.Fatal(err)
		}
		for name, want := range map[string]float64{Trigram: 1, Length: 0.3, QA: 0, EntityRepetition: 0, Abstractiveness: 1, Conjunction: 0, Appear: 1} {
			if got := costOf(name, episodes[0]); got.Value != want || got.Moot {
				t.Errorf("%s: %+v, want %v", name, got, want)
			}
		}
	}
}

func TestACostIsMootWithoutItsPartOfTheRequest(t *testing.T) {
	for _, summary := range []string{"", "Tarn won the vote."} {
		for _, name := range []string{Length, QA, Appear, EntityRepetition, Abstractiveness} {
			if got := costOf(name, Episode{Summary: summary, Bins: PaperBins()}); !got.Moot || got.Value != 0 {
				t.Errorf("%s of %q: %+v", name, summary, got)
			}
		}
	}
}

// oddText mixes words that the costs look for with any characters at all.
var oddText = rapid.Custom(func(t *rapid.T) string {
	known := rapid.SampledFrom([]string{
		"Ida Voss", "Tarn", "but", "the mill", "U.S.", "1,000.5", "’s", "İstanbul'da", "北京", "👍🏽", "e\u0301", "\xff", "\x1b[2J",
		" ", " ", " ", ". ", "\n", "\u00a0", "\u2028", "-", `"`,
	})
	return strings.Join(rapid.SliceOfN(rapid.OneOf(known, known, rapid.StringN(0, 3, -1)), 0, 40).Draw(t, "parts"), "")
})

func TestCostsStayInTheirRangesAndBlameWordsThatExist(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := Episode{
			Document: oddText.Draw(t, "document"), Summary: oddText.Draw(t, "summary"), References: []string{oddText.Draw(t, "reference")},
			Bins: Bins{1, 2, 3, 4, 5, 6, 7, 8, 9}, Tokenized: rapid.Bool().Draw(t, "tokenized"),
			Request: Request{
				Length: rapid.IntRange(0, 10).Draw(t, "length"), Abstractiveness: rapid.IntRange(0, 3).Draw(t, "abstractiveness"),
				Entities: []string{"Tarn", oddText.Draw(t, "name")},
			},
			Questions: []Question{{Answer: oddText.Draw(t, "gold")}}, answers: []string{oddText.Draw(t, "answer")},
		}
		words := metrics.WordCount(e.Summary)
		for _, constraint := range Constraints() {
			cost, low, high := constraint.Cost(e), 0.0, 1.0
			switch constraint.Name {
			case QA:
				low, high = -1, 0
			case Length:
				high = 0.9
			}
			if inRange := cost.Value >= low && cost.Value <= high; !inRange || cost.Value == 0 && len(cost.Words) > 0 {
				t.Errorf("%s: %+v", constraint.Name, cost)
			}
			for i, word := range cost.Words {
				if word < 0 || word > words || i > 0 && word < cost.Words[i-1] {
					t.Errorf("%s blames %v of %d words", constraint.Name, cost.Words, words)
				}
			}
		}
		if got, want := len(EntityWarnings(e.Document, e.Summary, e.Request.Entities)), len(Judge(e).Missing); got != want {
			t.Errorf("%d warnings for %d missing names", got, want)
		}
		if e.Request = Label(e, Controls()...); Judge(e).Met != (words > 0) {
			t.Errorf("a summary against its own label: %+v", Judge(e))
		}
	})
}
