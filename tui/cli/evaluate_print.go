package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reins/engine"
	"reins/engine/control"
	"reins/engine/report"
)

// printReports prints a column for each system, and then each one's bins.
func (a *app) printReports(reports []engine.Report) {
	first := reports[0]
	a.printf("%s, %s split, %s; means with 95%% intervals\n", first.Corpus, first.Split, count(first.Documents, "document"))
	a.printTable(figureTable(reports))
	for _, r := range reports {
		if members, is := strings.CutPrefix(r.Model.Name, "ensemble:"); is {
			a.printf("\nthe ensemble has %s", strings.ReplaceAll(members, ",", ", "))
		}
	}
	for _, r := range reports {
		a.printBins(r, control.Length, r.Length)
		a.printBins(r, control.Abstractiveness, r.Abstractiveness)
	}
	a.printf("\n%s", strings.Join(report.ListSignatures(reports...), "\n"))
}

// figureTable follows each rival's column with the p-values of its differences from the first.
func figureTable(reports []engine.Report) (table [][]string) {
	add := func(label string, cell, p func(engine.Report) string) {
		row := []string{label, cell(reports[0])}
		for _, rival := range reports[1:] {
			row = append(row, cell(rival), p(rival))
		}
		table = append(table, row)
	}
	blank := func(engine.Report) string { return "" }
	add("", func(r engine.Report) string { return columnName(r.Model.Name) }, func(engine.Report) string { return "p" })
	add("requests", func(r engine.Report) string { return r.Requests }, blank)
	add("decoding", report.DescribeDecoding, blank)
	for _, figure := range report.Figures(reports...) {
		if !figure.Detail {
			add(figure.Label(), func(r engine.Report) string { return estimateCell(r, figure) }, func(r engine.Report) string { return pCell(r, figure) })
		}
	}
	tally := func(label string, of func(report.Counts) int) {
		add(label, func(r engine.Report) string { return strconv.Itoa(of(r.Counts)) }, blank)
	}
	tally("outputs", func(c report.Counts) int { return c.Outputs })
	tally("  empty", func(c report.Counts) int { return c.Empty })
	tally("  at the token limit", func(c report.Counts) int { return c.Capped })
	tally("  from a cut source", func(c report.Counts) int { return c.SourceCut })
	if reports[0].BERTScore != nil {
		tally("texts cut for BERTScore", func(c report.Counts) int { return c.BERTScoreCut })
	}
	if reports[0].MoverScore != nil {
		tally("texts cut for MoverScore", func(c report.Counts) int { return c.MoverScoreCut })
	}
	return table
}

// columnName leaves out an ensemble's members, which would make its column wide.
func columnName(name string) string {
	if strings.HasPrefix(name, "ensemble:") {
		return "ensemble"
	}
	return name
}

func estimateCell(r engine.Report, figure report.Figure) string {
	estimate, applies := r.Intervals[figure.Name]
	if !applies {
		return ""
	}
	return fmt.Sprintf("%6.*f [%.*f, %.*f]", figure.Decimals, estimate.Mean, figure.Decimals, estimate.Low, figure.Decimals, estimate.High)
}

func pCell(rival engine.Report, figure report.Figure) string {
	if p, tested := rival.PValues[figure.Name]; tested {
		return strconv.FormatFloat(p, 'f', 5, 64)
	}
	return ""
}

// printBins prints a row for each bin asked: the outputs that reached each bin, and their means.
func (a *app) printBins(r engine.Report, name string, summed *report.ControlReport) {
	if summed == nil || len(summed.Bins) == 0 {
		return
	}
	details := slices.DeleteFunc(report.Figures(r), func(f report.Figure) bool { return !f.Detail })
	var table [][]string
	for _, bin := range summed.Bins {
		heading, row := []string{"asked \\ reached"}, []string{fmt.Sprintf("%d (%s)", bin.Bin, bin.Range)}
		add := func(label, cell string) {
			width := max(len(label), len(strconv.Itoa(r.Documents)))
			heading, row = append(heading, fmt.Sprintf("%*s", width, label)), append(row, fmt.Sprintf("%*s", width, cell))
		}
		for i, outputs := range bin.Reached {
			add(strconv.Itoa(i+1), strconv.Itoa(outputs))
		}
		add("empty", strconv.Itoa(bin.Empty))
		for _, figure := range details {
			if strings.HasPrefix(figure.Name, fmt.Sprintf("%s.%d.", name, bin.Bin)) {
				add(figure.Measure, strconv.FormatFloat(r.Intervals[figure.Name].Mean, 'f', figure.Decimals, 64))
			}
		}
		if table == nil {
			table = append(table, heading)
		}
		table = append(table, row)
	}
	a.printf("\n%s, by %s bin", r.Model.Name, name)
	a.printTable(table)
}
