package sessions_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"reins/sessions"
)

// checkpointAt belongs to a run whose likelihood phase ends at step 20.
func checkpointAt(step, kept int) sessions.Checkpoint {
	c := sessions.Checkpoint{Step: step, MLSteps: min(step, 20), MLDone: step >= 20}
	if kept > 0 {
		c.Kept = &sessions.Kept{Step: kept}
	}
	return c
}

func save(t *testing.T, writer *sessions.Writer, c sessions.Checkpoint) {
	t.Helper()
	must(t, writer.SaveCheckpoint(c, writes(fmt.Sprint("weights ", c.Step)), writes("optimizer")))
}

func TestPruningKeepsTheLastTwoTheKeptAndTheEndOfLikelihood(t *testing.T) {
	_, run := newRun(t)
	writer := lock(t, run)
	for _, c := range []struct {
		step, kept int
		want       []int
	}{
		{10, 0, []int{10}},
		{20, 20, []int{10, 20}},
		{30, 30, []int{20, 30}},
		{40, 30, []int{20, 30, 40}},
		{50, 30, []int{20, 30, 40, 50}},
		{60, 60, []int{20, 30, 50, 60}},
		{100, 60, []int{20, 60, 100}},
	} {
		save(t, writer, checkpointAt(c.step, c.kept))
		checkpoints, err := run.Checkpoints()
		must(t, err)
		var steps []int
		for i, checkpoint := range checkpoints {
			steps = append(steps, checkpoint.Step)
			equal(t, "weights", contents(t, run.WeightsPath(checkpoint.Step)), fmt.Sprint("weights ", checkpoint.Step))
			_, err := os.Stat(run.OptimizerPath(checkpoint.Step))
			equal(t, "has an optimizer", err == nil, i >= len(checkpoints)-2)
		}
		equal(t, "steps", steps, c.want)
		equal(t, "files", len(namesIn(t, filepath.Dir(run.WeightsPath(0)))), 2*len(steps)+min(2, len(steps)))
	}
}

func TestFindingACheckpoint(t *testing.T) {
	_, run := newRun(t)
	if _, err := run.Checkpoint(""); !errors.Is(err, sessions.ErrNoCheckpoint) {
		t.Errorf("got %v, want ErrNoCheckpoint", err)
	}
	find := func(which string) int {
		c, err := run.Checkpoint(which)
		must(t, err)
		return c.Step
	}
	writer := lock(t, run)
	save(t, writer, checkpointAt(10, 0))
	equal(t, "before any validation", find(""), 10)
	_, err := run.Checkpoint("ml")
	wantError(t, err, `"ml"`, "it has 10")

	for _, c := range []sessions.Checkpoint{checkpointAt(20, 20), checkpointAt(30, 30), checkpointAt(40, 30)} {
		save(t, writer, c)
	}
	for which, want := range map[string]int{"": 30, "last": 40, "ml": 20, "40": 40} {
		equal(t, "checkpoint "+which, find(which), want)
	}
	for _, which := range []string{"10", "best", "-1"} {
		_, err := run.Checkpoint(which)
		wantError(t, err, which, "20, 30, 40")
	}
}

func TestAStepIsSavedAgainWhollyOrNotAtAll(t *testing.T) {
	_, run := newRun(t)
	writer := lock(t, run)
	save(t, writer, checkpointAt(10, 0))

	fails := func(io.Writer) error { return errors.New("disk full") }
	wantError(t, writer.SaveCheckpoint(checkpointAt(10, 10), writes("newer"), fails), "disk full")
	got, err := run.Checkpoints()
	must(t, err)
	equal(t, "after a failure", got, []sessions.Checkpoint{checkpointAt(10, 0)})
	equal(t, "weights", contents(t, run.WeightsPath(10)), "weights 10")

	must(t, writer.SaveCheckpoint(checkpointAt(10, 10), writes("newer"), writes("")))
	got, err = run.Checkpoints()
	must(t, err)
	equal(t, "after a success", got, []sessions.Checkpoint{checkpointAt(10, 10)})
	equal(t, "weights", contents(t, run.WeightsPath(10)), "newer")
}

func TestWhatAKilledSaveLeftIsIgnoredThenCleared(t *testing.T) {
	_, run := newRun(t)
	writer := lock(t, run)
	save(t, writer, checkpointAt(10, 0))
	must(t, writer.Close())
	dir := filepath.Dir(run.WeightsPath(0))
	appendTo(t, filepath.Join(dir, "notes.txt"), "a user's own file")
	whole := namesIn(t, dir)

	appendTo(t, run.WeightsPath(20), "renamed, but never described")
	appendTo(t, run.OptimizerPath(20)+".tmp", "half")
	last, err := run.Checkpoint("last")
	must(t, err)
	equal(t, "last", last.Step, 10)

	lock(t, run)
	equal(t, "files", namesIn(t, dir), whole)
}
