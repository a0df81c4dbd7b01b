package cli

import (
	"testing"

	"reins/engine"
	"reins/internal/expect"
	"reins/models/modeltest"
)

const draftedRows = `{"id": "a", "document": "the mill will open. it is new.", "draft": "café opens at the mill", "summary": "café opens at the old mill"}
{"id": "b", "document": "the ferry crews said so", "summary": "ferry crews"}
`

func summariesOf(t *testing.T, stdout string) (summaries []string) {
	for _, row := range rows[summaryRow](t, stdout) {
		summaries = append(summaries, row.Summary)
	}
	return summaries
}

func TestRestyleTakesDraftsFromRowsAndThenTheDrafter(t *testing.T) {
	u := newUser(t)
	file := u.file("rows.jsonl", draftedRows)
	out := u.run("restyle", file, "--model=draft", "--words=1..2", "--drafts=command:tr a-z A-Z", "--json").stdout
	expect.Equal(t, "words", summariesOf(t, out), []string{"café", "café opens", "THE", "THE FERRY"})
	expect.Equal(t, "draft", rows[summaryRow](t, out)[2].Draft, "THE FERRY CREWS SAID SO")
	out = u.run("summarize", file, "--split=all", "--model=draft", "--bytes=4", "--drafts", u.file("out.jsonl", `{"id": "b", "summary": "strike"}`), "--json").stdout
	expect.Equal(t, "bytes", summariesOf(t, out), []string{"caf", "stri"})

	u.refused(exitFailure, `rows.jsonl, line 2: the row's "draft" is missing`, "restyle", file, "--model=draft", "--words=3")
	u.refused(exitFailure, `document "b": exit status 1`, "restyle", file, "--model=draft", "--words=3", "--drafts=command:false")
	u.refused(exitUsage, "--words or --bytes", "restyle", file, "--model=draft")
	u.refused(exitUsage, "not both", "restyle", file, "--model=draft", "--words=3", "--bytes=30")
	u.refused(exitUsage, "does not rewrite", "restyle", file, "--model=lead", "--words=3")
	u.refused(exitUsage, "does not rewrite", "summarize", file, "--model=lead", "--drafts=lead")
}

func TestEvaluateHoldsEverySystemToTheLength(t *testing.T) {
	u := newUser(t)
	file := u.file("rows.jsonl", draftedRows)
	other := u.file("other.jsonl", `{"id": "a", "summary": "a mill is to open soon"}`+"\n"+`{"id": "b", "summary": "crews"}`)
	evaluate := func(args ...string) engine.Report {
		all := []string{"evaluate", "--corpus", file, "--split=all", "--metrics=rouge", "--json", "--model=draft", "--drafts=lead:3", "--against", other}
		return rows[engine.Report](t, u.run(append(all, args...)...).stdout)[0]
	}
	alike := evaluate("--bytes=11", "--against=lead", "--against", modeltest.T5(t))
	expect.Equal(t, "overruns", []float64{*alike.OverrunPercent, *alike.Against[0].OverrunPercent}, []float64{0, 50})
	expect.Equal(t, "recall", *alike.Rouge1Recall, 75)
	for _, rival := range alike.Against {
		if _, tested := rival.PValues["rouge1_recall"]; !tested || !rival.Cut || rival.OverrunPercent == nil {
			t.Errorf("%s was not cut and compared: %+v", rival.Model.Name, rival)
		}
	}
	apart := evaluate("--bytes=11", "--reference-bytes=17")
	expect.Equal(t, "recall of longer references", *apart.Rouge1Recall, 50)
	expect.Contains(t, apart.Signatures.Rouge, "|bytes:11|", "|reference-bytes:17")

	counted := evaluate("--counts=3,4")
	expect.Equal(t, "exact", []float64{*counted.ExactPercent, *counted.Against[0].ExactPercent}, []float64{75, 50})
	expect.Equal(t, "exact at the references' lengths", *evaluate("--requests=words").ExactPercent, 50)

	u.refused(exitUsage, "give --bytes", "evaluate", "--model=lead", "--requests=bytes")
	u.refused(exitUsage, "no use", "evaluate", "--model=lead", "--drafts=lead")
}

func TestAStylizerTrainedOnACommandsDrafts(t *testing.T) {
	u := newUser(t)
	const command = "--drafts=command:cut -c 5-40"
	config := u.file("tiny.toml", "[recurrent]\nembedding = 8\nhidden = 8\n[validation]\nchecks = 2\n")
	u.run("train", "--name=style", "--model=stylizer", "--corpus", u.corpus(), "--config", config, "--ml-steps=4", command)

	file := u.file("rows.jsonl", draftedRows)
	for _, model := range []string{"--model=style", "--model=ensemble:style"} {
		u.refused(exitUsage, "only when you name it", "summarize", file, "--split=all", model, "--words=3")
		written := rows[summaryRow](t, u.run("restyle", file, model, "--bytes=10,20", command, "--json").stdout)
		expect.Equal(t, "drafts", []string{written[1].Draft, written[2].Draft}, []string{"café opens at the mill", "ferry crews said so"})
		for _, row := range written {
			if len(row.Summary) > row.Request.Bytes {
				t.Errorf("%q is over %d bytes", row.Summary, row.Request.Bytes)
			}
		}
	}
	table := u.run("evaluate", "--model=style", "--against=ensemble:style", "--against=draft", "--corpus", file, "--split=all", "--metrics=rouge", "--bytes=20", command)
	expect.Contains(t, table.stdout, "overrun %", "the ensemble has style@", "drafts|given:1|drafter:command:cut", "length|bytes:20")
}
