package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"reins/engine"
	"reins/engine/control"
)

// figureLine is a row of the report: a figure's name in JSON, its label and its decimals.
type figureLine struct {
	name, label string
	decimals    int
}

// printReports prints a column for each model, and p-values if there are two.
func (a *app) printReports(reports []engine.Report) {
	first := reports[0]
	a.printf("%s, %s split, %s; means with 95%% intervals\n", first.Corpus, first.Split, count(first.Documents, "document"))

	var table [][]string
	add := func(label string, cell func(engine.Report) string, p string) {
		row := []string{label}
		for _, report := range reports {
			row = append(row, cell(report))
		}
		if slices.ContainsFunc(row[1:], func(cell string) bool { return cell != "" }) {
			table = append(table, append(row, p))
		}
	}
	pHeading := ""
	if first.Against != nil {
		pHeading = "p"
	}
	add("", func(r engine.Report) string { return r.Model.Name }, pHeading)
	add("requests", func(r engine.Report) string { return r.Requests }, "")
	add("decoding", func(r engine.Report) string { return describeDecoding(r.Decoding) }, "")
	for _, line := range figureLines(reports) {
		p := ""
		if value, tested := first.PValues[line.name]; tested {
			p = strconv.FormatFloat(value, 'f', 5, 64)
		}
		add(line.label, line.cell, p)
	}
	add("outputs", func(r engine.Report) string { return strconv.Itoa(r.Counts.Outputs) }, "")
	add("  empty", func(r engine.Report) string { return strconv.Itoa(r.Counts.Empty) }, "")
	add("  at the token limit", func(r engine.Report) string { return strconv.Itoa(r.Counts.Capped) }, "")
	add("  from a cut source", func(r engine.Report) string { return strconv.Itoa(r.Counts.SourceCut) }, "")
	if first.BERTScore != nil {
		add("texts cut for BERTScore", func(r engine.Report) string { return strconv.Itoa(r.Counts.BERTScoreCut) }, "")
	}
	a.printTable(table)
	a.printf("\n%s", strings.TrimSpace(first.Signatures.Rouge+"\n"+first.Signatures.BERTScore))
}

func figureLines(reports []engine.Report) []figureLine {
	lines := []figureLine{
		{"rouge1", "ROUGE-1", 2}, {"rouge2", "ROUGE-2", 2}, {"rougeL", "ROUGE-L", 2}, {"rougeLsum", "ROUGE-Lsum", 2},
		{"bertscore", "BERTScore", 2}, {"words", "words", 1},
	}
	costs := map[string]float64{}
	for _, report := range reports {
		maps.Copy(costs, report.Costs)
	}
	for _, name := range slices.Sorted(maps.Keys(costs)) {
		lines = append(lines, figureLine{"costs." + name, name + " cost", 4})
	}
	lines = append(lines, figureLine{"bin_percent", "bin %", 2})

	bins, other := reports[0].Model.Bins, reports[len(reports)-1].Model.Bins
	shared := slices.Equal(bins, other) || reports[len(reports)-1].BinPercent == nil
	for bin := 1; bin <= max(bins.Count(), other.Count()); bin++ {
		label := fmt.Sprintf("  bin %d", bin)
		if shared && bin <= bins.Count() {
			label += fmt.Sprintf(" (%s)", bins.Window(control.Request{Length: bin}))
		}
		lines = append(lines, figureLine{fmt.Sprintf("bins.%d", bin), label, 2})
	}
	return lines
}

func (l figureLine) cell(report engine.Report) string {
	estimate, applies := report.Intervals[l.name]
	if !applies {
		return ""
	}
	return fmt.Sprintf("%6.*f [%.*f, %.*f]", l.decimals, estimate.Mean, l.decimals, estimate.Low, l.decimals, estimate.High)
}

func describeDecoding(decoding control.Decoding) string {
	search := "greedy"
	if decoding.Beam > 1 {
		search = fmt.Sprintf("beam %d", decoding.Beam)
	}
	return search + ", " + cmp.Or(strings.Join(describeAids(decoding), ", "), "free")
}
