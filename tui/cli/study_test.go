package cli

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"reins/engine"
	"reins/engine/study"
	"reins/internal/expect"
	"reins/sessions"
)

func TestAStudyGoesFromAnEvaluationToMergedRatings(t *testing.T) {
	u := newUser(t)
	u.refused(exitFailure, "reins evaluate makes one", "study", "create", "none")
	outputs := func(name, summary string) string {
		var lines strings.Builder
		for i := range 6 {
			fmt.Fprintf(&lines, `{"id": "test-%d", "summary": %q}`+"\n", i, summary)
		}
		return u.file(name, lines.String())
	}
	corpus := u.corpus()
	evaluated := u.run("evaluate", "--json", "--metrics", "rouge", "--corpus", corpus,
		"--from", outputs("good.jsonl", "The bridge will open."), "--against", outputs("poor.jsonl", "Bridge the."))
	evaluation, file := rows[engine.Report](t, evaluated.stdout)[0].Kept, filepath.Join(t.TempDir(), "study.json")

	u.refused(exitFailure, filepath.Base(evaluation), "study", "create", "none")
	u.refused(exitUsage, "was not found", "study", "create", evaluation)
	u.refused(exitUsage, "--requests all", "study", "create", evaluation, "--kind", "ranking")
	u.refused(exitFailure, "not the corpus that was evaluated", "study", "create", evaluation, "--corpus", u.file("other.txt", "Other."))
	made := rows[studyRow](t, u.run("study", "create", evaluation, "--corpus", corpus, "--documents", "5", "--out", file, "--json").stdout)[0]
	expect.Equal(t, "answers", made.Size, 5*2*3)
	u.refused(exitFailure, "has no ratings", "study", "merge", made.Name)

	// Two raters elsewhere, whose answers are test data.
	read, err := sessions.ReadStudy(file)
	expect.NoError(t, err)
	sent, err := sessions.Store{Home: t.TempDir()}.KeepStudy(read, nil)
	expect.NoError(t, err)
	var files []string
	for rater := range 2 {
		sitting, err := study.Sit(sent, fmt.Sprint("tester ", rater))
		expect.NoError(t, err)
		for _, step := range sitting.Steps {
			value := step.Scale().Most
			if step.Item.Summaries[step.Summary].Text == "Bridge the." {
				value = step.Scale().Least + rater*step.Document%2
			}
			expect.NoError(t, sitting.Rate(step, value))
		}
		files = append(files, sitting.File())
	}

	merged := rows[study.Results](t, u.run("study", "merge", file, files[0], files[1], "--effect", "0.5", "--keep", "--json").stdout)[0]
	expect.Equal(t, "means", []float64{merged.Measures[0].Mean, merged.Measures[1].Mean}, []float64{5, 1.2})
	expect.Equal(t, "effect", merged.Comparisons[0].Power.Effect, 0.5)
	expect.Contains(t, u.run("study", "merge", made.Name).stdout, "faithful %", "100.00 [100.00, 100.00]", "Krippendorff's α", "power at 0.2")
	expect.Contains(t, u.run("study", "list").stdout, made.Name, "tester 0 30/30, tester 1 30/30")
	expect.Equal(t, "raters", len(rows[study.Results](t, u.run("study", "merge", made.Name, files[0], "--only-given", "--json").stdout)[0].Raters), 1)
	u.refused(exitFailure, "good.jsonl, line 1, is not a rating", "study", "merge", made.Name, outputs("good.jsonl", ""))
	u.refused(exitUsage, "--effect", "study", "merge", made.Name, "--effect", "NaN")
}
