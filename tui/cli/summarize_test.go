package cli

import (
	"fmt"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/internal/expect"
	"reins/models/modeltest"
)

func TestSummarize(t *testing.T) {
	u := newUser(t)
	u.run(u.trainArgs("demo", 2, 2)...)

	r := u.run("summarize", u.corpus(), "--model", "demo", "--length", "9,1..2", "--limit", "2", "--json")
	var asked []string
	for _, row := range rows[summaryRow](t, r.stdout) {
		asked = append(asked, fmt.Sprint(row.ID, " ", row.Request.Length))
		expect.Equal(t, "words", row.Words, len(strings.Fields(row.Summary)))
		expect.Equal(t, "met", row.Met, row.Words > 0 && row.Bin == row.Request.Length)
	}
	expect.Equal(t, "order", asked, []string{"test-0 9", "test-0 1", "test-0 2", "test-1 9", "test-1 1", "test-1 2"})
	wantFields(t, rows[object](t, r.stdout)[0], true, "id", "request", "summary", "words", "met")

	second := rows[summaryRow](t, u.run("summarize", u.corpus(), "--model", "demo", "--skip", "1", "--limit", "1", "--json").stdout)
	expect.Equal(t, "after a skip", []string{second[0].ID, fmt.Sprint(len(second))}, []string{"test-1", "1"})
	u.refused(exitUsage, "--skip 99 leaves nothing", "summarize", u.corpus(), "--model", "demo", "--skip", "99")

	u.stdin = "The bridge will open next year."
	expect.Equal(t, "bins", len(rows[object](t, u.run("summarize", "-", "--model", "demo@ml", "--length", "all", "--json").stdout)), 10)
	lone := []string{"summarize", "-", "--model", "demo", "--words", "4", "--strict"}
	row := rows[summaryRow](t, u.run(append(lone, "--json")...).stdout)[0]
	expect.Equal(t, "request", row.Request, control.Request{Words: 4})
	expect.Equal(t, "marked as forced", row.Decoding.Strict, true)
	r = u.run(lone...)
	expect.Equal(t, "a lone summary's words", len(strings.Fields(r.stdout)), row.Words)
	expect.Contains(t, r.stderr, "4 words (2–6)", "length forced")
}

func TestSummariesArePrintedInOrderAsTheyFinish(t *testing.T) {
	var out strings.Builder
	bins := control.PaperBins()
	a := &app{console: newConsole(nil, &out, nil)}
	printer := newSummaryPrinter(a, control.Model{Bins: bins}, control.Decoding{}, []corpus.Document{{ID: "a"}, {ID: "b\nc"}, {ID: "d"}}, 1)
	finish := func(item, bin int, summary string) {
		printer.partial(control.Partial{Item: item, Output: control.Judge(control.Episode{Document: summary, Bins: bins, Request: control.Request{Length: bin}, Summary: summary}), Done: true})
	}

	finish(1, 2, "Too \x1b[1mshort.")
	printer.partial(control.Partial{Item: 0, Output: control.Output{Summary: "Still"}})
	expect.Equal(t, "before the first is done", out.String(), "")
	finish(0, 1, "Done.")
	expect.Equal(t, "before the last is done", out.String(), `a · bin 1 (≤33) · ✓ 1 word
Done.

b c · bin 2 (34–38) · ✗ 2 words, -32
Too \x1b[1mshort.
`)
}

func TestSummarizeTakesAnyMixOfControls(t *testing.T) {
	u := newUser(t)
	u.run(append(u.trainArgs("demo", 1, 1), "--control", "length,abstractiveness")...)
	u.stdin = "The bridge will open next year."
	args := func(more ...string) []string { return append([]string{"summarize", "-", "--model", "demo"}, more...) }

	var asked []string
	for _, row := range rows[summaryRow](t, u.run(args("--length", "1,2", "--abstractiveness", "1,3", "--json")...).stdout) {
		asked = append(asked, fmt.Sprint(row.Request.Length, row.Request.Abstractiveness))
		expect.Equal(t, "met", row.Met, row.Words > 0 && row.Bin == row.Request.Length && row.Abstractiveness == row.Request.Abstractiveness)
	}
	expect.Equal(t, "pairs", asked, []string{"1 1", "1 3", "2 1", "2 3"})
	all := rows[object](t, u.run(args("--abstractiveness", "all", "--words", "9", "--json")...).stdout)
	expect.Equal(t, "bins", len(all), 3)
	expect.Equal(t, "request", string(all[2]["request"]), `{"words":9,"abstractiveness":3}`)

	u.refused(exitUsage, "no abstractiveness bin 4: bins go from 1 to 3", args("--abstractiveness", "4")...)
	u.refused(exitUsage, "not trained for entity control (it has only length, abstractiveness)", args("--entity", "Oban")...)
	u.refused(exitUsage, "a name needs a letter", args("--entity", " ")...)
	u.refused(exitUsage, `cannot ask for the entity ",,"`, args("--entity", ",,")...)
}

func TestSummarizeAsksForNames(t *testing.T) {
	u := newUser(t)
	config := fmt.Sprintf("%sentity = { tagger = %q, answerer = %q }\n", tinyConfig, modeltest.Tagger(t), modeltest.Answerer(t))
	u.run(append(u.trainArgs("demo", 1, 1), "--control", "length,entity", "--config", u.file("names.toml", config))...)
	u.stdin = "Smith, Jones & Co will open the bridge. " + strings.Repeat("It cost a lot. ", 400) + "Oban is next."
	r := u.run("summarize", "-", "--model", "demo", "--length", "1,2", "--json", "--entity", "Smith, Jones & Co", "--entity", "Oban", "--entity", "Paris")
	names := []string{"Smith, Jones & Co", "Oban", "Paris"}
	for _, row := range rows[summaryRow](t, r.stdout) {
		expect.Equal(t, "entities", row.Request.Entities, names)
		expect.Equal(t, "missing", row.Missing, control.Missing(row.Summary, names))
	}
	expect.Equal(t, "warnings", strings.Count(r.stderr, "warning: "), 2)
	expect.Contains(t, r.stderr, `"Oban" first comes at word 1609`, `"Paris" is not in the document`)
}

func TestEveryRequestHasAllTheNames(t *testing.T) {
	options := summarizeOptions{entities: []string{"Smith, Jones & Co", " Oban", "oban"}, copying: []string{"2..3"}}
	requests, err := options.requests(control.Model{Controls: control.Controls(), Bins: control.PaperBins()})
	expect.NoError(t, err)
	names := []string{"Smith, Jones & Co", "Oban"}
	expect.Equal(t, "requests", requests, []control.Request{{Entities: names, Abstractiveness: 2}, {Entities: names, Abstractiveness: 3}})
}

func TestEachPartHasAVerdictAndEachWarningComesOnce(t *testing.T) {
	const document = "The first boat leaves Port Ellen at dawn."
	var out, log strings.Builder
	bins, names := control.PaperBins(), []string{"Port Ellen", "Glasgow"}
	a := &app{console: newConsole(nil, &out, &log)}
	printer := newSummaryPrinter(a, control.Model{Bins: bins}, control.Decoding{}, []corpus.Document{{ID: "a"}, {ID: "b"}}, 2)
	for i, summary := range []string{document, "Ships sail from Oban in 2 days.", ""} {
		request := control.Request{Length: 1, Entities: names, Abstractiveness: 3}
		output := control.Judge(control.Episode{Document: document, Bins: bins, Request: request, Summary: summary})
		output.Warnings = control.EntityWarnings(document, document, names)
		printer.partial(control.Partial{Item: i / 2, Request: i % 2, Output: output, Done: true})
	}
	expect.Contains(t, out.String(),
		"a · bin 1 (≤33) · ✓ 8 words · abstractiveness 3 (≤1.3) · ✗ density 9.00, bin 1 · ✓ names Port Ellen · ✗ lacks Glasgow\n",
		"✓ density 0.12, bin 3 · ✗ lacks Port Ellen · ✗ lacks Glasgow · not in the document: Oban, 2\n",
		"✗ 0 words, -1 · abstractiveness 3 (≤1.3) · ✗ no density")
	expect.Equal(t, "warnings", log.String(), `warning: a: "Glasgow" is not in the document
warning: b: "Glasgow" is not in the document
`)
}
