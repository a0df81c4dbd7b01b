package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reins/engine"
	"reins/internal/expect"
	"reins/models/modeltest"
)

func TestEvaluateReportsTheMeansOfItsOutputs(t *testing.T) {
	u := newUser(t)
	u.run(u.trainArgs("demo", 2, 2)...)
	path := u.file("outputs.jsonl", "old")
	args := []string{
		"evaluate", "--model", "demo", "--corpus", u.corpus(), "--limit", "3", "--requests", "all", "--strict", "--block-trigrams",
		"--encoder", modeltest.BERT(t), "--outputs", path, "--json",
	}
	r := u.run(args...)
	wantFields(t, rows[object](t, r.stdout)[0], true, "documents", "rouge1", "rouge2", "rougeL", "rougeLsum", "bertscore", "bin_percent")
	expect.Equal(t, "a second evaluation", u.run(args...).stdout, r.stdout)

	report := rows[engine.Report](t, r.stdout)[0]
	expect.Contains(t, lastLine(r.stderr), "kept in "+filepath.Join(u.home, "evaluations"))
	written, err := os.ReadFile(path)
	expect.NoError(t, err)
	outputs := rows[engine.ScoredOutput](t, string(written))
	expect.Equal(t, "documents, bins and outputs", []int{report.Documents, len(report.Length.Bins), len(outputs)}, []int{3, 10, 30})
	var rouge, bertscore, met, length float64
	for _, output := range outputs {
		rouge += *output.Rouge1
		bertscore += *output.BERTScore
		length += output.Costs["length"]
		if output.Met {
			met += 100
		}
	}
	if bertscore == 0 || met == 0 {
		t.Fatal("the outputs are too poor to check a mean by")
	}
	near(t, "rouge1", report.Rouge1, rouge/30)
	near(t, "bertscore", report.BERTScore, bertscore/30)
	near(t, "bin_percent", report.BinPercent, met/30)
	near(t, "length cost", new(report.Costs["length"]), length/30)
}

func TestEvaluateAgainstAModelWithoutControls(t *testing.T) {
	u := newUser(t)
	u.run(u.trainArgs("demo", 2, 2)...)
	args := []string{"evaluate", "--model", "demo", "--against", modeltest.T5(t), "--corpus", u.corpus(), "--limit", "2", "--metrics", "rouge"}
	report := rows[engine.Report](t, u.run(append(args, "--json")...).stdout)[0]
	expect.Equal(t, "requests", []string{report.Requests, report.Against[0].Requests}, []string{"reference", "none"})
	if report.BinPercent == nil || report.Against[0].BinPercent != nil || report.BERTScore != nil {
		t.Errorf("wrong figures in %+v against %+v", report, report.Against)
	}
	for name, shared := range map[string]bool{"rouge1": true, "costs.trigram": true, "costs.length": false, "bin_percent": false} {
		expect.Equal(t, name+" is tested", report.Against[0].PValues[name] > 0, shared)
	}
	expect.Contains(t, u.run(append(args, "--strict", "--block-trigrams")...).stdout, "ROUGE-Lsum", "bin %", "length forced, trigrams blocked")
}

func TestEvaluateRefusesBeforeItDecodes(t *testing.T) {
	u := newUser(t)
	model, outputs := modeltest.T5(t), u.file("outputs.jsonl", "old")
	u.refused(exitFailure, "no reference", "evaluate", "--model", model, "--corpus", u.file("story.txt", "A story."), "--split", "all")
	u.refused(exitFailure, "outputs.jsonl/x", "evaluate", "--model", model, "--outputs", outputs+"/x")
	u.refused(exitFailure, "bert-base-uncased", "evaluate", "--model", model, "--outputs", outputs)
	kept, err := os.ReadFile(outputs)
	expect.NoError(t, err)
	expect.Equal(t, "the old outputs", string(kept), "old")
}

func TestEvaluateScoresWhatSummarizeWrote(t *testing.T) {
	u := newUser(t)
	u.run(u.trainArgs("demo", 2, 2)...)
	corpus := u.corpus()
	file := u.file("written.jsonl", u.run("summarize", corpus, "--model", "demo", "--length", "all", "--strict", "--limit", "2", "--json").stdout)
	args := []string{"evaluate", "--corpus", corpus, "--limit", "2", "--metrics", "rouge,moverscore", "--mover-encoder", modeltest.DistilBERT(t)}
	both := filepath.Join(t.TempDir(), "both.jsonl")
	decoded := rows[engine.Report](t, u.run(append(args, "--model", "demo", "--requests", "all", "--strict", "--against", file, "--outputs", both, "--json")...).stdout)[0]
	expect.Equal(t, "the file's figures", decoded.Against[0].Intervals, decoded.Intervals)
	expect.Equal(t, "warnings", decoded.Warnings, nil)

	// The rows that evaluate writes hold their bins, so they outlive their run.
	u.run("runs", "remove", "demo")
	again := rows[engine.Report](t, u.run(append(args, "--from", both, "--json")...).stdout)[0]
	expect.Equal(t, "the figures from --outputs", []any{again.Intervals, again.Against[0].Intervals}, []any{decoded.Intervals, decoded.Intervals})
	expect.Contains(t, u.run(append(args, "--from", filepath.Join(decoded.Kept, "outputs.jsonl"))...).stdout,
		"from a file, length forced", "MoverScore", "ROUGE-1 recall", `asked \ reached`, "moverscore|unigram", "length|edges:")
}

func TestEvaluateFindsTheBinsThatAFileMeans(t *testing.T) {
	u := newUser(t)
	u.run(u.trainArgs("demo", 1, 1)...)
	args := []string{"evaluate", "--corpus", u.corpus(), "--limit", "1", "--metrics", "rouge", "--json", "--from"}
	// Twenty words are in the last of the run's bins, and the first of the paper's.
	row := `{"id": "test-0", "summary": "` + strings.Repeat("word ", 20) + `", "request": {"length": 10}, "bin": 10`
	unnamed := u.file("unnamed.jsonl", row+"}")
	for _, more := range [][]string{
		{unnamed, "--bins-of", "demo"}, {unnamed, "--against", "demo"},
		{u.file("named.jsonl", row+`, "model": "demo"}`)}, {u.file("edges.jsonl", row+`, "bins": [1,2,3,4,5,6,7,8,9]}`)},
	} {
		near(t, fmt.Sprint("bin % of ", more), rows[engine.Report](t, u.run(append(args, more...)...).stdout)[0].BinPercent, 100)
	}
	expect.Contains(t, u.run(append(args, unnamed)...).stderr, "other length bins")
}

func TestEvaluateCutsTextsForRougeAndShowsNamesAsText(t *testing.T) {
	u := newUser(t)
	file := u.file("rows.jsonl", `{"id": "test-0", "summary": "The council left.", "model": "ours\u001b[2J"}`)
	args := []string{"evaluate", "--from", file, "--corpus", u.corpus(), "--limit", "1", "--metrics", "rouge"}
	for limit, recall := range map[string]float64{"--seed=1": 50, "--words=2": 100, "--bytes=16": 200.0 / 3} {
		near(t, "recall with "+limit, rows[engine.Report](t, u.run(append(args, limit, "--json")...).stdout)[0].Rouge1Recall, recall)
	}
	if r := u.run(args...); strings.Contains(r.stdout+r.stderr, "\x1b") {
		t.Errorf("an escape sequence got through: %+v", r)
	}
	u.refused(exitUsage, "not both", append(args, "--model", "t5-small")...)
	u.refused(exitFailure, "rows.jsonl, line 1", append(args, "--split", "train")...)
}
