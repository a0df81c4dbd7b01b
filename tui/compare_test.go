package tui

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"reins/sessions"
)

func withRun(t *testing.T, test func(d *driver)) {
	scenario(t, func(d *driver) {
		d.trained("len-a", 80).end(sessions.StateFinished)
		d.open(80, 24)
		test(d)
	})
}

func TestColumnsStreamInAfterTheDownload(t *testing.T) {
	withRun(t, func(d *driver) {
		d.engine.downloading, d.engine.halfway = make(chan struct{}), make(chan struct{})
		d.press("enter")
		d.sees("downloading len-a@80…", "60 of 240 MB")
		close(d.engine.downloading)
		d.wait(time.Second)
		d.sees("✓ 15 words", "writing… 5", "Monday▌", "1✓ 4… 7… 10…")
		close(d.engine.halfway)
		d.wait(time.Second)
		d.sees("bin 7 55–59", "✗ 61 words, +2", "R-1 ", "1✓ 4✓ 7✗ 10✓")
		d.lacks("▌")
	})
}

func TestAJobIsCancelledByEscOrByAnother(t *testing.T) {
	withRun(t, func(d *driver) {
		d.engine.halfway = make(chan struct{})
		d.press("enter n esc")
		d.sees("Rooftop bees", "cancelled", "unfinished")
		d.lacks("Ferry", "context canceled")
		if d.engine.cancelled != 2 {
			d.Fatalf("%d jobs were cancelled, want 2", d.engine.cancelled)
		}
		close(d.engine.halfway)
		d.press("r")
		d.sees("10✓")
		d.press("1")
		d.sees("▸ Rooftop bees")
	})
}

func TestNothingIsWrittenUntilCompareShowsNorTwice(t *testing.T) {
	withRun(t, func(d *driver) {
		d.press("down down 3 4 2 1 2")
		if len(d.engine.jobs) != 1 {
			d.Fatalf("%d jobs, want 1", len(d.engine.jobs))
		}
	})
}

func TestAllTenBinsCanBeReadToTheirEndsInASmallWindow(t *testing.T) {
	withRun(t, func(d *driver) {
		d.press("2 a")
		d.sees("1✓ 2✓ 3✓ 4✓ 5✓ 6✓ 7✗ 8✓ 9✓ 10✓")
		d.press("pgdown pgdown pgdown")
		for bin := 1; bin <= 10; bin++ {
			d.sees(fmt.Sprintf("▸ bin %d ", bin))
			d.press("right pgdown pgdown pgdown")
			if ends := strings.Count(d.text(), "END."); ends != 4 {
				d.Fatalf("%d of the 4 columns show their end:\n%s", ends, d.text())
			}
		}
	})
}

func TestLengthsAreReadAsTyped(t *testing.T) {
	withRun(t, func(d *driver) {
		for _, c := range []struct {
			key, typed string
			want       []string
			refusal    string
		}{
			{"b", "9, 2-3 2", []string{"bin 2", "bin 3", "bin 9"}, ""},
			{"w", "45 20", []string{"20 words", "45 words"}, ""},
			{"b", "11", nil, "there is no bin 11: bins go from 1 to 10"},
			{"b", "0", nil, "there is no bin 0"},
			{"w", "many", nil, "many is not a number of words"},
			{"w", "9000", nil, "cannot ask for 9000 words"},
		} {
			d.press("2 " + c.key)
			d.typeIn(c.typed)
			d.press("enter")
			d.sees(c.refusal)
			if c.want != nil {
				d.asked(c.want...)
			}
			d.press("esc")
		}
	})
}

func TestTheBuiltinModelWritesUntilARunHasACheckpoint(t *testing.T) {
	scenario(t, func(d *driver) {
		d.createRun("no-checkpoint")
		d.open(80, 24)
		d.press("enter")
		d.sees("builtin", "bin 1 ", "bin 4 ", "bin 7 ", "bin 10 ")
		if job := d.engine.lastJob(); job.Model != "builtin" || job.Decoding.Strict {
			d.Fatalf("the job is %+v", job)
		}
	})
}

func TestAPretrainedModelWritesOneSummaryUnlessForced(t *testing.T) {
	scenario(t, func(d *driver) {
		d.open(80, 24)
		d.press("enter m t5-small enter")
		d.sees("t5-small", "plain summary", "no controls", "train a run", "strict decoding")
		d.press("s")
		d.sees("lengths forced", "bin 10", "forced to 15")
		if !d.engine.lastJob().Decoding.Strict {
			d.Fatal("the job is not strict")
		}
	})
}

func TestTheModelIsTheNewestRunThenTheOneOpenedOrPicked(t *testing.T) {
	scenario(t, func(d *driver) {
		d.trained("older", 100).end(sessions.StateFinished)
		d.trained("newer", 60).end(sessions.StateStopped)
		d.open(80, 24)
		d.press("2")
		d.sees("newer@60")
		d.press("4 down enter 2")
		d.sees("older@100")
		d.press("m")
		d.sees("older@last", "older@80", "older@ml", "before CMDP", "distilgpt2")
		d.press("older@m enter 1 2")
		d.sees("older@40")
		d.press("m someone/model enter")
		d.sees("someone/model", "plain summary")
	})
}

func TestAFailedJobSaysWhyAndCanBeTriedAgain(t *testing.T) {
	withRun(t, func(d *driver) {
		d.engine.err = errors.New("the hub is out of reach")
		d.press("2")
		d.sees("✗ No summaries", "the hub is out of reach")
		d.engine.err = nil
		d.press("r")
		d.sees("1✓")
	})
}
