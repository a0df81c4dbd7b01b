package control

import (
	"slices"
	"strings"
	"testing"
)

func TestRunOnBlamesThePadding(t *testing.T) {
	for summary, want := range map[string][]int{
		"A mill has been closed after a fire that was seen for miles.":       nil,
		"The mill will have closed by May, but crews say it is safe.":        nil,
		"The mill burned. The mill is shut.":                                 nil,
		"A mill has been closed in the town has been confirmed.":             {8},
		"Nobody was hurt. Crews have saved a mill near a mill.":              {10},
		"Crews ran " + strings.Repeat("on and ", 15) + "on to the very end.": {32, 33, 34, 35, 36},
	} {
		got := runOn(Episode{Summary: summary, Request: Request{Abstractiveness: 3}})
		if !slices.Equal(got.Words, want) || got.Value != float64(min(len(want), 1)) || got.Moot {
			t.Errorf("%q: %+v, want words %v", summary, got, want)
		}
	}
}

func TestRunOnIsMootWherePaddingGainsNothing(t *testing.T) {
	for bin := range 2 {
		if got := runOn(Episode{Summary: "A mill is a mill is a mill.", Request: Request{Abstractiveness: bin}}); !got.Moot {
			t.Errorf("bin %d: %+v", bin, got)
		}
	}
}
