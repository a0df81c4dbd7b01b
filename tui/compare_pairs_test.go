package tui

import (
	"errors"
	"slices"
	"testing"
	"time"
)

// wrote wants the jobs since it was last called, each as its model and its number of requests.
func (d *driver) wrote(want ...written) {
	d.Helper()
	var got []written
	for _, job := range d.engine.jobs {
		got = append(got, written{job.Model, len(job.Items[0].Requests)})
	}
	if d.engine.jobs = nil; !slices.Equal(got, want) {
		d.Fatalf("wrote %v, want %v:\n%s", got, want, d.text())
	}
}

type written struct {
	model    string
	requests int
}

func TestASecondModelWritesAfterTheFirstAndOnlyWhatIsNew(t *testing.T) {
	withRun(t, func(d *driver) {
		d.press("2 v enter")
		d.sees("len-a@80 vs len-a@40", "bins 1✓✓ 4✓✓ 7✗✗ 10✓✓", "▸ len-a@80 · bin 1", "same words")
		d.wrote(written{"len-a@80", 4}, written{"len-a@40", 4})
		d.press("b 1,2 enter")
		d.wrote(written{"len-a@80", 1}, written{"len-a@40", 1})

		d.engine.halfway = make(chan struct{})
		d.press("n")
		d.sees("waiting…", "1✓… 2……")
		d.wrote(written{"len-a@80", 2})
		close(d.engine.halfway)
		d.wait(time.Second)
		d.wrote(written{"len-a@40", 2})

		d.press("p v enter")
		d.sees("len-a@80 · length", "bins 1✓ 2✓")
		d.wrote()
		d.press("r")
		d.wrote(written{"len-a@80", 2})
	})
}

func TestTheCheckpointFromBeforeCMDPIsOfferedTheLatest(t *testing.T) {
	withRun(t, func(d *driver) {
		d.press("2 m len-a@ml enter v enter")
		d.sees("len-a@40 vs len-a@80")
	})
}

func TestTwoModelsSummariesAreDiffed(t *testing.T) {
	scenario(t, withControls(allControls, func(d *driver, _ *steeredEngine) {
		d.resize(200, 50)
		d.press("2 x 1 enter b none enter v early-abstractiveness enter")
		d.sees("voted on [-Monday-] to end", "voted on {+Friday+} to end", "[-Fares may have to rise next spring.-]", "8 only here", "1 only here")
		d.press("d")
		d.lacks("[-", "{+")
		d.sees("¹Ferry crews voted on Friday")
	}))
}

func TestARequestThatOneModelCannotTakeIsRefusedInItsPlace(t *testing.T) {
	withRun(t, func(d *driver) {
		d.press("2 v t5 enter")
		d.sees("columns 1✓✓ 2✓– 3✓– 4✗– 5✓–", "t5-small · plain summary")
		d.wrote(written{"len-a@80", 4}, written{"len-a@80", 1}, written{"t5-small", 1})
		d.press("left")
		d.sees("▸ t5-small · bin 10", "cannot take this request", "t5-small was not trained for length")
		d.press("x")
		d.sees("not trained for abstractiveness control")
		d.press("s")
		d.sees("1✓✓ 4✓✓", "lengths forced")
	})
}

func TestOneModelFailingLeavesTheOthersSummaries(t *testing.T) {
	withRun(t, func(d *driver) {
		d.press("2 v len-a@7 enter")
		d.sees("4✓! 7✗!", "✗ failed", "no checkpoint", "✓ 15 words")
		d.engine.err = errors.New("out of memory")
		d.press("v len-a@ml enter right right")
		d.sees("out of memory", "✓ 45 words")
		d.press("r")
		d.sees("✗ No summaries")
	})
}

func TestEditingAColumnChangesItForBothModels(t *testing.T) {
	withRun(t, func(d *driver) {
		d.press("2 v enter right right right c right enter")
		d.sees("bins 1✓✓ 5✓✓ 7✗✗ 10✓✓", "▸ len-a@80 · bin 5")
		d.press("right -")
		d.sees("bins 1✓✓ 7✗✗ 10✓✓")
	})
}
