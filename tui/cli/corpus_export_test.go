package cli

import (
	"slices"
	"strings"
	"testing"

	"reins/internal/expect"
)

func TestAnExportedCorpusReadsBackTheSame(t *testing.T) {
	u := newUser(t)
	const want = `{"id":"a","title":"Ferry","document":"It <sails> \u001b[2J\u009b\u202e.\nAgain.","summaries":["One.\nTwo.","Three."],"draft":"Sails."}` + "\n" +
		`{"id":"7","document":"No summary.","summaries":[]}` + "\n"
	first := strings.SplitAfter(want, "\n")[0]
	expect.Equal(t, "export", u.run("corpus", "export", u.file("in.jsonl", first+`{"id": 7, "document": "No summary."}`)).stdout, want)
	expect.Equal(t, "export again", u.run("corpus", "export", u.file("out.jsonl", want), "--json").stdout, want)
}

func TestExportTakesASplitAndALimit(t *testing.T) {
	u := newUser(t)
	folder := u.corpus()
	all := u.run("corpus", "export", folder).stdout
	lines := slices.Collect(strings.Lines(all))
	expect.Equal(t, "documents", len(lines), 34)
	expect.Equal(t, "the first", u.run("corpus", "export", folder, "--limit", "1").stdout, lines[0])
	expect.Equal(t, "two of test", u.run("corpus", "export", folder, "--split", "test", "--limit", "2").stdout, lines[28]+lines[29])

	unsplit := u.file("all.jsonl", all)
	var parts []string
	for _, split := range []string{"train", "validation", "test"} {
		parts = slices.AppendSeq(parts, strings.Lines(u.run("corpus", "export", unsplit, "--split", split).stdout))
	}
	expect.Equal(t, "seeded splits together", slices.Sorted(slices.Values(parts)), slices.Sorted(slices.Values(lines)))
}

func TestExportStopsAtABadRowUnlessItIsSkipped(t *testing.T) {
	u := newUser(t)
	path := u.file("torn.jsonl", `{"document": "One."}`+"\n{torn\n"+`{"document": "Two."}`)
	stopped := u.try("corpus", "export", path)
	expect.Equal(t, "status", stopped.status, exitFailure)
	expect.Contains(t, stopped.stderr, "torn.jsonl, line 2", "--skip-bad-rows")

	skipped := u.run("corpus", "export", path, "--skip-bad-rows")
	expect.Equal(t, "documents", len(rows[exportedRow](t, skipped.stdout)), 2)
	expect.Contains(t, skipped.stderr, "1 bad row")
	u.refused(exitUsage, "exprot", "corpus", "exprot")
}
