package sessions_test

import (
	"fmt"
	"strings"
	"testing"

	"reins/sessions"
)

func TestPinsAreBounded(t *testing.T) {
	_, run := newRun(t)
	wantRefusal(t, run.Pin(sessions.Pin{ID: "blank", Text: " \n"}), "some text")
	wantRefusal(t, run.Pin(sessions.Pin{ID: "huge", Text: strings.Repeat("a", 1<<20+1)}), "1 MiB")
	for i := range sessions.MaxPins {
		must(t, run.Pin(sessions.Pin{ID: fmt.Sprint(i), Text: "text"}))
	}
	wantRefusal(t, run.Pin(sessions.Pin{ID: "more", Text: "text"}), "at most 8")
	must(t, run.Pin(sessions.Pin{ID: "1", Text: "other"}))
	wantRefusal(t, run.Unpin("1", "more"), `no pin "more"`)
	must(t, run.Unpin("0"))
	pins, err := run.Pins()
	must(t, err)
	equal(t, "pins", fmt.Sprint(len(pins), pins[0]), "7 {1 other}")
}

func TestPinResultsAreThoseOfThePresentTextsAndHistory(t *testing.T) {
	_, run := newRun(t)
	writer := lock(t, run)
	pin := sessions.Pin{ID: "ferry", Text: "text"}
	must(t, run.Pin(pin))
	write := func(step int, summary string) {
		must(t, writer.AppendPinned(pin, step, sessions.PhaseML, []sessions.PinOutput{{Summary: summary}}))
	}
	summaries := func() (all []string) {
		results, err := run.PinResults()
		must(t, err)
		for _, result := range results {
			all = append(all, result.Outputs[0].Summary)
		}
		return all
	}
	write(2, "replaced")
	write(3, "undone")
	must(t, writer.Append(sessions.Event{Kind: sessions.KindResume, Step: 2}))
	write(2, "second")
	write(1, "first")
	equal(t, "results", summaries(), []string{"first", "second"})
	must(t, run.Pin(sessions.Pin{ID: "ferry", Text: "another text"}))
	equal(t, "for another text", summaries(), nil)
}
