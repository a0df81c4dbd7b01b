package cli

import (
	"strings"
	"testing"

	"reins/engine/audit"
	"reins/internal/expect"
	"reins/models/modeltest"
	"reins/sessions"
)

func TestInspectWorksWithoutATokenizer(t *testing.T) {
	u := newUser(t)
	r := u.run("corpus", "inspect", u.corpus(), "--bins", "paper")
	expect.Contains(t, r.stdout, "34 documents", "✗ 6 leaks between splits", "test shares 6 documents with train", "the paper's", "Not measured")
	expect.Contains(t, r.stderr, "HF_HUB_OFFLINE")
	u.refused(exitFailure, `no model "nothing"`, "corpus", "inspect", u.corpus(), "--model", "nothing")
}

func TestInspectCountsTheDocumentsThatSummarizingCuts(t *testing.T) {
	u := newUser(t)
	u.run(append(u.trainArgs("short", 1, 0), "--config", u.file("short.toml", tinyConfig+"corpus.source_tokens = 40\n"))...)
	var lines strings.Builder
	for i := range 30 {
		lines.WriteString(`{"document": "` + strings.Repeat("the bridge {", i+1) + `"}` + "\n")
	}
	path := u.file("long.jsonl", lines.String())
	cut := strings.Count(u.run("summarize", path, "--model", "short", "--json").stdout, `"source_cut":true`)
	if cut == 0 || cut == 30 {
		t.Fatalf("%d documents were cut, which shows nothing", cut)
	}
	inspect := func(model string) *audit.Cut {
		return rows[audit.Report](t, u.run("corpus", "inspect", path, "--model", model, "--json").stdout)[0].Cut
	}
	run := inspect("short")
	expect.Equal(t, "limit and documents cut", []int{run.Tokens, run.Count}, []int{40, cut})
	expect.Equal(t, "a folder's limit", inspect(modeltest.GPT2(t)).Tokens, 512)
	pointer := inspect("pointer")
	expect.Equal(t, "the pointer's limit and median", []int{pointer.Tokens, pointer.MedianTokens}, []int{400, 45})
}

func TestInspectFitsTheBinsThatARunDoes(t *testing.T) {
	u := newUser(t)
	u.run(u.trainArgs("fitted", 1, 0)...)
	run, err := sessions.Store{Home: u.home}.Open("fitted")
	expect.NoError(t, err)
	report := rows[audit.Report](t, u.run("corpus", "inspect", run.Settings.Corpus.Paths[0], "--json").stdout)[0]
	expect.Equal(t, "edges", []int(report.FittedBins.Edges), run.Settings.Length.Edges)
}

func TestInspectListsBadRowsAndFailsOnlyIfAllAre(t *testing.T) {
	u := newUser(t)
	torn := strings.Repeat("{torn\n", 150)
	path := u.file("torn.jsonl", `{"document": "One."}`+"\n"+torn)
	expect.Contains(t, u.run("corpus", "inspect", path).stdout, "✗ 150 bad rows", "line 101 ", "and 50 more")
	expect.Contains(t, u.run("corpus", "inspect", path, "--all").stdout, "line 151 ")
	expect.Equal(t, "in JSON", len(rows[audit.Report](t, u.run("corpus", "inspect", path, "--json").stdout)[0].BadRows), 150)
	expect.Equal(t, "status", u.try("corpus", "inspect", u.file("bad.jsonl", torn)).status, exitFailure)
}
