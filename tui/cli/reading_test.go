package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"reins/internal/expect"
)

// oddCorpus has no splits, columns of its own, and a bad row.
func (u *user) oddCorpus() (path string, flags []string) {
	var lines strings.Builder
	for i := range 60 {
		fmt.Fprintf(&lines, `{"key": "k%d", "prose": "the bridge will open. It cost %[1]d million.", "gist": "the bridge will open."}`+"\n", i)
	}
	return u.file("odd.jsonl", lines.String()+"{broken\n"),
		[]string{"--document-column", "prose", "--summary-column", "gist", "--id-column", "key", "--split-seed", "5", "--skip-bad-rows"}
}

func (u *user) summarizedIDs(args ...string) (ids []string) {
	u.Helper()
	r := u.run(append([]string{"summarize", "--json", "--words", "3", "--split", "test"}, args...)...)
	expect.Contains(u.T, r.stderr, "skipped 1 bad row", "line 61")
	for _, row := range rows[struct{ ID string }](u.T, r.stdout) {
		ids = append(ids, row.ID)
	}
	return ids
}

func TestARunKeepsHowItsCorpusWasRead(t *testing.T) {
	u := newUser(t)
	path, flags := u.oddCorpus()
	train := u.trainArgs("odd", 2, 0)
	train[slices.Index(train, "--corpus")+1] = path
	u.refused(exitFailure, "--skip-bad-rows leaves them out", slices.Concat(train, flags[:8])...)
	r := u.run(slices.Concat(train, flags)...)
	expect.Contains(t, r.stdout+r.stderr, "skipped 1 bad row")

	held := u.summarizedIDs(append([]string{path, "--model", "lead"}, flags...)...)
	expect.Equal(t, "the run's test split, with no flags", u.summarizedIDs(path, "--model", "odd"), held)
	if other := u.summarizedIDs(path, "--model", "odd", "--split-seed", "6"); slices.Equal(other, held) {
		t.Errorf("another seed has the same test split, %q", held)
	}
	unseeded := u.summarizedIDs(slices.Concat([]string{path, "--model", "lead", "--skip-bad-rows"}, flags[:6])...)
	expect.Equal(t, "the test split of seed 0", u.summarizedIDs(path, "--model", "odd", "--split-seed", "0"), unseeded)

	evaluate := []string{"evaluate", "--model", "odd", "--corpus", path, "--metrics", "rouge", "--json"}
	expect.Contains(t, u.run(evaluate...).stdout, fmt.Sprintf(`"documents":%d`, len(held)), "split-seed:5", "skipped 1 bad row")
	expect.Contains(t, u.run(append(evaluate, "--split-seed", "6")...).stdout, "may have learned from these documents")

	u.run("runs", "pin", "odd", "--id", "k7")
	u.run("runs", "fork", "odd@last", "--name", "child", "--cmdp-steps", "1")
	u.run("train", "--resume", "child")
	u.refused(exitUsage, "--split-seed cannot be used with --resume", "train", "--resume", "child", "--split-seed", "0")
}
