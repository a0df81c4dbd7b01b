package evaluate

import (
	"fmt"
	"strings"

	"reins/engine/report"
	"reins/tui/internal/draw"
	"reins/tui/internal/layout"
)

// notes has what a reader must know before trusting or quoting the figures.
func notes(a draw.Area, systems []report.Report) []string {
	var lines []string
	section := func(heading, bullet string, texts ...string) {
		lines = append(lines, layout.Bullets(a, heading, bullet, texts...)...)
	}
	dot := a.Faint.Render("·")
	section("warnings", a.Warn.Render("!"), report.ListWarnings(systems...)...)
	var described []string
	for _, system := range systems {
		described = append(described, describe(system))
	}
	section("systems", dot, described...)
	section("signatures", dot, report.ListSignatures(systems...)...)
	if folder := systems[0].Kept; folder != "" {
		section("kept in", dot, folder)
	}
	return lines[1:]
}

func describe(r report.Report) string {
	facts := []string{report.DescribeDecoding(r), draw.Count(r.Counts.Outputs, "output")}
	for _, tally := range []struct {
		count int
		what  string
	}{
		{r.Counts.Empty, "empty"},
		{r.Counts.Capped, "ended by the limit on tokens"},
		{r.Counts.SourceCut, "written from the start of the document only"},
		{r.Counts.BERTScoreCut, "cut for BERTScore"},
		{r.Counts.MoverScoreCut, "cut for MoverScore"},
	} {
		if tally.count > 0 {
			facts = append(facts, fmt.Sprintf("%d %s", tally.count, tally.what))
		}
	}
	return r.Model.Name + ": " + strings.Join(facts, "; ")
}
