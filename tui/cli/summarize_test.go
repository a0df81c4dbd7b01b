package cli

import (
	"fmt"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/corpus"
)

func TestSummarize(t *testing.T) {
	u := newUser(t)
	u.run(u.trainArgs("demo", 2, 2)...)

	r := u.run("summarize", u.corpus(), "--model", "demo", "--length", "9,1..2", "--limit", "2", "--json")
	var asked []string
	for _, row := range rows[summaryRow](t, r.stdout) {
		asked = append(asked, fmt.Sprint(row.ID, " ", row.Request.Length))
		equal(t, "words", row.Words, len(strings.Fields(row.Summary)))
		equal(t, "met", row.Met, row.Words > 0 && row.Bin == row.Request.Length)
	}
	equal(t, "order", asked, []string{"test-0 9", "test-0 1", "test-0 2", "test-1 9", "test-1 1", "test-1 2"})
	wantFields(t, rows[object](t, r.stdout)[0], true, "id", "request", "summary", "words", "met")

	u.stdin = "The bridge will open next year."
	equal(t, "bins", len(rows[object](t, u.run("summarize", "-", "--model", "demo@ml", "--length", "all", "--json").stdout)), 10)
	lone := []string{"summarize", "-", "--model", "demo", "--words", "4", "--strict"}
	row := rows[summaryRow](t, u.run(append(lone, "--json")...).stdout)[0]
	equal(t, "request", row.Request, control.Request{Words: 4})
	equal(t, "marked as forced", row.Decoding.Strict, true)
	r = u.run(lone...)
	equal(t, "a lone summary's words", len(strings.Fields(r.stdout)), row.Words)
	contains(t, r.stderr, "4 words (2–6)", "length forced")
}

func TestSummariesArePrintedInOrderAsTheyFinish(t *testing.T) {
	var out strings.Builder
	bins := control.PaperBins()
	a := &app{console: newConsole(nil, &out, nil)}
	printer := newSummaryPrinter(a, control.Model{Bins: bins}, control.Decoding{}, []corpus.Document{{ID: "a"}, {ID: "b\nc"}, {ID: "d"}}, 1)
	finish := func(item, bin int, summary string) {
		printer.partial(control.Partial{Item: item, Output: control.Judge(control.Episode{Bins: bins, Request: control.Request{Length: bin}, Summary: summary}), Done: true})
	}

	finish(1, 2, "Too \x1b[1mshort.")
	printer.partial(control.Partial{Item: 0, Output: control.Output{Summary: "Still"}})
	equal(t, "before the first is done", out.String(), "")
	finish(0, 1, "Done.")
	equal(t, "before the last is done", out.String(), `a · bin 1 (≤33) · ✓ 1 word
Done.

b c · bin 2 (34–38) · ✗ 2 words, -32
Too \x1b[1mshort.
`)
}
