package control

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func wantCost(t *testing.T, name string, episode Episode, value float64, words []int) {
	t.Helper()
	all := Constraints()
	got := all[slices.IndexFunc(all, func(c Constraint) bool { return c.Name == name })].Cost(episode)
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
