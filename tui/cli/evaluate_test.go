package cli

import (
	"os"
	"testing"

	"reins/engine"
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
	equal(t, "a second evaluation", u.run(args...).stdout, r.stdout)

	report := rows[engine.Report](t, r.stdout)[0]
	written, err := os.ReadFile(path)
	must(t, err)
	outputs := rows[engine.ScoredOutput](t, string(written))
	equal(t, "documents, bins and outputs", []int{report.Documents, len(report.Bins), len(outputs)}, []int{3, 10, 30})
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
	equal(t, "requests", []string{report.Requests, report.Against.Requests}, []string{"reference", "none"})
	if report.BinPercent == nil || report.Against.BinPercent != nil || report.BERTScore != nil {
		t.Errorf("wrong figures in %+v against %+v", report, report.Against)
	}
	for name, shared := range map[string]bool{"rouge1": true, "costs.trigram": true, "costs.length": false, "bin_percent": false} {
		equal(t, name+" is tested", report.PValues[name] > 0, shared)
	}
	contains(t, u.run(append(args, "--strict", "--block-trigrams")...).stdout, "ROUGE-Lsum", "bin %", "length forced, trigrams blocked")
}

func TestEvaluateRefusesBeforeItDecodes(t *testing.T) {
	u := newUser(t)
	model, outputs := modeltest.T5(t), u.file("outputs.jsonl", "old")
	u.refused(exitFailure, "no reference", "evaluate", "--model", model, "--corpus", u.file("story.txt", "A story."), "--split", "all")
	u.refused(exitFailure, "outputs.jsonl/x", "evaluate", "--model", model, "--outputs", outputs+"/x")
	u.refused(exitFailure, "bert-base-uncased", "evaluate", "--model", model, "--outputs", outputs)
	kept, err := os.ReadFile(outputs)
	must(t, err)
	equal(t, "the old outputs", string(kept), "old")
}
