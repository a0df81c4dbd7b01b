package sessions_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reins/sessions"
)

func update(step int) sessions.Event { return sessions.Event{Kind: sessions.KindUpdate, Step: step} }
func resume(step int) sessions.Event { return sessions.Event{Kind: sessions.KindResume, Step: step} }
func validation(step int, loss float64) sessions.Event {
	return sessions.Event{Kind: sessions.KindValidation, Step: step, Loss: loss}
}

func TestAResumeDropsWhatItReplays(t *testing.T) {
	_, run := newRun(t)
	writer := lock(t, run)
	for _, event := range []sessions.Event{
		update(1), update(2), validation(2, 0.5), update(3), validation(3, 0.5),
		resume(2), validation(2, 0.25), update(3),
	} {
		must(t, writer.Append(event))
	}
	events, err := run.Events()
	must(t, err)
	equal(t, "events", events, []sessions.Event{update(1), update(2), resume(2), validation(2, 0.25), update(3)})
}

func TestFoldGivesEachUpdateOnceAndSparesItsInput(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var history []sessions.Event
		step := 0
		for range rapid.IntRange(1, 6).Draw(t, "lives") {
			step = rapid.IntRange(0, step).Draw(t, "checkpoint")
			life := []sessions.Event{resume(step)}
			for range rapid.IntRange(0, 5).Draw(t, "updates") {
				step++
				life = append(life, update(step))
			}
			before, snapshot := history, slices.Clone(history)
			history = sessions.Fold(history, life...)
			if !slices.EqualFunc(before, snapshot, func(a, b sessions.Event) bool { return a.Kind == b.Kind && a.Step == b.Step }) {
				t.Fatalf("Fold changed %v to %v", snapshot, before)
			}
		}
		updates := slices.DeleteFunc(history, func(e sessions.Event) bool { return e.Kind != sessions.KindUpdate })
		for i, event := range updates {
			if event.Step != i+1 {
				t.Fatalf("update %d has step %d", i+1, event.Step)
			}
		}
		if len(updates) != step {
			t.Fatalf("%d updates after step %d", len(updates), step)
		}
	})
}

func TestAFollowerReadsALongHistoryInPiecesThenOnlyWhatIsNew(t *testing.T) {
	_, run := newRun(t)
	follower := run.Follow()
	next := func() sessions.Batch {
		batch, err := follower.Next()
		must(t, err)
		return batch
	}
	equal(t, "before any trainer", next(), sessions.Batch{})

	const long = 5000
	writer := lock(t, run)
	must(t, writer.AppendSamples(make([]sessions.Sample, long)))
	read := 0
	for more := true; more; {
		batch := next()
		if len(batch.Samples) == long {
			t.Fatal("the whole history came at once")
		}
		read, more = read+len(batch.Samples), batch.More
	}
	equal(t, "samples", read, long)

	must(t, writer.Append(update(1)))
	equal(t, "new", next(), sessions.Batch{Events: []sessions.Event{update(1)}})
	equal(t, "nothing new", next(), sessions.Batch{})
}

func TestATornLineIsIgnoredThenMended(t *testing.T) {
	for _, whole := range []string{"", `{"kind":"update","step":1}` + "\n"} {
		_, run := newRun(t)
		appendTo(t, filepath.Join(run.Dir, "events.jsonl"), whole+`{"kind":"note","message":"`+strings.Repeat("long ", 3000))
		follower := run.Follow()
		batch, err := follower.Next()
		must(t, err)
		equal(t, "whole lines", len(batch.Events), strings.Count(whole, "\n"))
		equal(t, "more", batch.More, false)

		must(t, lock(t, run).Append(update(2)))
		later, err := follower.Next()
		must(t, err)
		equal(t, "after mending", later.Events, []sessions.Event{update(2)})
		events, err := run.Events()
		must(t, err)
		equal(t, "history", events, append(batch.Events, update(2)))
	}
}

func TestADamagedLineIsNamedAndHidesNoOther(t *testing.T) {
	_, run := newRun(t)
	writer := lock(t, run)
	must(t, writer.Append(update(1)))
	appendTo(t, filepath.Join(run.Dir, "events.jsonl"), "\x00\x00\n")
	must(t, writer.Append(update(2)))
	events, err := run.Events()
	wantError(t, err, "events.jsonl:2")
	equal(t, "events", events, []sessions.Event{update(1), update(2)})
}
