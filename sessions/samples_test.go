package sessions_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"reins/sessions"
)

func summariesAt(t *testing.T, run *sessions.Run, step int) string {
	t.Helper()
	samples, err := run.SamplesAt(step)
	must(t, err)
	var summaries []string
	for _, sample := range samples {
		summaries = append(summaries, sample.Summary)
	}
	return strings.Join(summaries, " ")
}

func TestAStepsSamplesAreThoseThatStillHold(t *testing.T) {
	_, run := newRun(t)
	writer := lock(t, run)
	must(t, writer.AppendSamples([]sessions.Sample{
		{Step: 1, Summary: "good", Reward: 0.5},
		{Step: 1, Summary: "costly", Reward: 0.9, Costs: map[string]float64{"length": 0.3}, Lambdas: map[string]float64{"length": 2}},
		{Step: 1, Summary: "checked", Validation: true}, {Step: 2, Summary: "undone"}, {Step: 3, Summary: "undone"},
	}))
	equal(t, "worst first", summariesAt(t, run, 1), "costly good checked")
	must(t, writer.Close())
	appendTo(t, filepath.Join(run.Dir, "samples.jsonl"), `{"step":4,"summary":"never indexed"}`+"\n"+`{"step":4,"su`)

	writer = lock(t, run)
	must(t, writer.Append(sessions.Event{Kind: sessions.KindResume, Step: 1}))
	equal(t, "right after a resume", summariesAt(t, run, 2), "")
	must(t, writer.AppendSamples([]sessions.Sample{{Step: 1, Summary: "again", Validation: true}, {Step: 2, Summary: "replayed"}}))
	for step, want := range map[int]string{1: "costly good again", 2: "replayed", 3: "", 4: ""} {
		equal(t, fmt.Sprint("step ", step), summariesAt(t, run, step), want)
	}
	steps, err := run.SampledSteps()
	must(t, err)
	equal(t, "steps", steps, []int{1, 2})
}

func TestSamplesFromBeforeTheIndexAreFound(t *testing.T) {
	_, run := newRun(t)
	for i, step := range []int{1, 2, 2, 3, 2} {
		appendTo(t, filepath.Join(run.Dir, "samples.jsonl"), fmt.Sprintf(`{"step":%d,"summary":"old%d"}`+"\n", step, i))
	}
	must(t, lock(t, run).AppendSamples([]sessions.Sample{{Step: 4, Summary: "new"}}))
	for step, want := range map[int]string{1: "old0", 2: "old4", 3: "", 4: "new"} {
		equal(t, fmt.Sprint("step ", step), summariesAt(t, run, step), want)
	}
}

// The run has as many samples as one of 100,000 updates.
func BenchmarkSamplesAt(b *testing.B) {
	run, err := sessions.Store{Home: b.TempDir()}.Create(sessions.Settings{Name: "long"})
	if err != nil {
		b.Fatal(err)
	}
	writer, err := run.Lock()
	if err != nil {
		b.Fatal(err)
	}
	defer writer.Close()
	for step := range 9000 {
		sample := sessions.Sample{Step: step, Summary: strings.Repeat("word ", 120)}
		if err := writer.AppendSamples([]sessions.Sample{sample, sample, sample, sample}); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		if samples, err := run.SamplesAt(4500); err != nil || len(samples) != 4 {
			b.Fatal(len(samples), err)
		}
	}
}
