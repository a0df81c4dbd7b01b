package control

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestPaperBins(t *testing.T) {
	bins := PaperBins()
	var windows []Window
	for bin := 1; bin <= bins.Count(); bin++ {
		windows = append(windows, bins.Window(Request{Length: bin}))
		for words := 1; words < 100; words++ {
			if inside := windows[bin-1].Miss(words) == 0; inside != (bins.Of(words) == bin) {
				t.Errorf("%d words are in bin %d, and in the window of bin %d: %v", words, bins.Of(words), bin, inside)
			}
		}
	}
	if got, want := fmt.Sprint(windows), "[≤33 34–38 39–42 43–46 47–50 51–54 55–59 60–64 65–72 ≥73]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFitBins(t *testing.T) {
	var descending []int
	for length := 100; length > 0; length-- {
		descending = append(descending, length)
	}
	for _, c := range []struct {
		lengths []int
		want    Bins
	}{
		{descending, Bins{10, 20, 30, 40, 50, 60, 70, 80, 90}},
		{[]int{20}, Bins{20, 21, 22, 23, 24, 25, 26, 27, 28}},
		{nil, PaperBins()},
	} {
		if got := FitBins(c.lengths); !slices.Equal(got, c.want) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}

func TestJudge(t *testing.T) {
	for _, want := range []Output{
		{Request: Request{Length: 2}, Summary: " a b,\nc . ", Words: 4, Bin: 2, Met: true},
		{Request: Request{Length: 1}, Summary: "a b c d", Words: 4, Bin: 2, Miss: 2},
		{Request: Request{Words: 5}, Summary: "a b c", Words: 3, Bin: 2, Met: true},
		{Request: Request{Words: 5}, Summary: "a b", Words: 2, Bin: 1, Miss: -1},
		{Request: Request{Length: 1}, Bin: 1, Miss: -1},
		{Request: Request{Words: 1}, Bin: 1, Miss: -1},
		{Bin: 1, Miss: -1},
	} {
		got := Judge(Episode{Bins: Bins{2, 4}, Request: want.Request, Summary: want.Summary})
		if got.Words != want.Words || got.Bin != want.Bin || got.Miss != want.Miss || got.Met != want.Met {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestAccepts(t *testing.T) {
	for _, c := range []struct {
		controls []string
		request  Request
		strict   bool
		refusal  string
	}{
		{[]string{Length}, Request{Length: 10}, false, ""},
		{nil, Request{}, false, ""},
		{nil, Request{Words: 20}, true, ""},
		{nil, Request{Words: 20}, false, "not trained for length control (it has no controls)"},
		{[]string{"entity"}, Request{Length: 1}, false, "it has only entity"},
		{nil, Request{Length: 11}, true, "bins go from 1 to 10"},
		{nil, Request{Length: -1}, true, "no length bin -1"},
		{nil, Request{Words: -1}, true, "cannot ask for -1 words"},
		{nil, Request{Length: 1, Words: 5}, true, "not both"},
	} {
		err := Model{Controls: c.controls, Bins: PaperBins()}.Accepts(c.request, Decoding{Strict: c.strict})
		refusal, refused := errors.AsType[*RequestError](err)
		if refused != (c.refusal != "") || refused && !strings.Contains(refusal.Reason, c.refusal) {
			t.Errorf("%+v: error %v", c, err)
		}
	}
}
