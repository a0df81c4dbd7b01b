package control

import (
	"slices"
	"testing"
)

func TestTheCostsOfAHeadlineNameTheirWords(t *testing.T) {
	for summary, want := range map[string][2][]int{
		"crews in dover end strike in may heat": {nil, nil},
		"crews end strike as Crews vote to":     {{4}, {6}},
		"crews vote to to strike ,":             {{3}, {5}},
	} {
		for i, cost := range []Cost{wordRepetition(Episode{Summary: summary}), danglingEnd(Episode{Summary: summary})} {
			if !slices.Equal(cost.Words, want[i]) || (cost.Value > 0) != (want[i] != nil) {
				t.Errorf("%q: cost %d is %+v, want the words %v", summary, i, cost, want[i])
			}
		}
	}
}

func TestAScrapDoesNotCloseADanglingPhrase(t *testing.T) {
	const document = "Crews ended a strike in the UK's ports."
	for summary, want := range map[string]float64{"crews end strike in s": 1, "crews end strike in ed": 1, "crews end strike in uk": 0, "": 1} {
		if got := danglingEnd(Episode{Summary: summary, Document: document}).Value; got != want {
			t.Errorf("%q costs %v, want %v", summary, got, want)
		}
	}
}

func TestAnExactCountIsMissedByOneWord(t *testing.T) {
	episode := Episode{Summary: "crews end long strike", Request: Request{Words: 3}, Bins: PaperBins()}
	if !Judge(episode).Met {
		t.Error("a count that is not exact was missed by one word")
	}
	episode.Exact = true
	if output, cost := Judge(episode), binDistance(episode); output.Met || output.Miss != 1 || cost.Value != 0.1 || !slices.Equal(cost.Words, []int{3}) {
		t.Errorf("output %+v at the cost %+v", output, cost)
	}
}

func TestASummaryIsCutToItsBudgetAtACharactersEdge(t *testing.T) {
	for budget, want := range map[int]Output{
		14: {Summary: "new café open", Met: true},
		9:  {Summary: "new café", Overrun: true, Miss: 1},
		8:  {Summary: "new caf", Overrun: true, Miss: 2},
	} {
		got := Judge(Episode{Summary: "new café open", Request: Request{Bytes: budget}, Bins: PaperBins()})
		if got.Summary != want.Summary || got.Met != want.Met || got.Overrun != want.Overrun || got.Miss != want.Miss {
			t.Errorf("in %d bytes: %+v, want %+v", budget, got, want)
		}
	}
	for _, request := range []Request{{Bytes: -1}, {Bytes: 30, Words: 5}} {
		if PaperBins().Check(request) == nil {
			t.Errorf("%+v was accepted", request)
		}
	}
}
