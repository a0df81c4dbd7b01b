package tui

import (
	"fmt"
	"os"
	"path/filepath"

	"reins/engine/contest"
	"reins/engine/report"
	"reins/metrics"
	"reins/sessions"
)

// fakeSystem is a row of a contest. It has a seed for each of its summaries.
type fakeSystem struct {
	name, aids          string
	quality, compliance float64
	summaries           []string
}

// rivals crowd where good systems do, and two of them coincide.
var rivals = []fakeSystem{
	{"lead", "cut", 33, 100, []string{"The first words."}},
	{"PG", "not asked", 24, 18, []string{"A pointer's words."}},
	{"T5", "", 37, 82, []string{"The baseline's words."}},
	{"T5+CMDP", "", 38.5, 100, []string{"The first seed's words.", "The second seed's words."}},
	{"T5+MDP", "", 38.5, 100, []string{"Fixed words."}},
	{"T5, strict", "length forced", 36, 100, []string{"Forced words."}},
}

// keepContest keeps a finished contest with a plain table and one by bin. Its figures
// are given, since testing the differences takes seconds, and its outputs are fakeReport's.
func (d *driver) keepContest(name, title, baseline string, systems ...fakeSystem) (contest.Record, sessions.Contest) {
	whole := contest.Table{
		Name: "length", Title: title, Corpus: "harbour", Split: "test", Documents: 6, Baseline: baseline,
		Parts: []contest.Part{{Label: "all"}}, Quality: "rouge1", Compliance: "bin_percent", Signatures: []string{"rouge|tokens:ascii"},
		Measures: []contest.Measure{{Name: "rouge1", Label: "ROUGE-1", Decimals: 2}, {Name: "rouge2", Label: "ROUGE-2", Decimals: 2}, {Name: "bin_percent", Label: "bin %", Decimals: 2}},
	}
	byBin := whole
	byBin.Name, byBin.Axis = "length-bins", "length bin asked"
	byBin.Parts = []contest.Part{{Label: "bin 1 (≤33)", Value: 1}, {Label: "bin 2 (34–38)", Value: 2}, {Label: "bin 3 (39–42)", Value: 3}, {Label: "all"}}
	record := contest.Record{
		Format: contest.Format, Name: name, Title: title, Note: title, File: "/contests/" + title + ".toml", Done: true,
		Tables: []contest.Table{whole, byBin}, Warnings: []string{title + " has few documents"}, Evaluations: map[string]string{},
	}
	for _, system := range systems {
		var sources []contest.Source
		for i, summary := range system.summaries {
			folder, err := report.Keep(d.config.Store, fakeReport(system.name, report.Reference, summary, i))
			must(d, err)
			sources = append(sources, contest.Source{Seed: new(int64(i + 1)), Evaluation: filepath.Base(folder)})
			record.Evaluations[folder] = filepath.Base(folder)
			record.Entrants = append(record.Entrants, contest.Entrant{System: system.name, Seed: sources[i].Seed, Model: system.name})
		}
		for i, table := range record.Tables {
			for _, part := range table.Parts {
				record.Tables[i].Rows = append(record.Tables[i].Rows, system.row(table, part, sources))
			}
		}
	}
	folder, err := d.config.Store.Contest(name)
	must(d, err)
	must(d, os.MkdirAll(folder.Dir, 0o777))
	must(d, record.Keep(folder))
	return record, folder
}

// row does worse in the later bins. Its compliance differs from the baseline's, as does a poor quality.
func (s fakeSystem) row(table contest.Table, part contest.Part, sources []contest.Source) contest.Row {
	row := contest.Row{System: s.name, Part: part, Aids: s.aids, Decoding: "greedy, free"}
	bin := float64(part.Value)
	for i, mean := range []float64{s.quality - bin, s.quality / 2, s.compliance - bin*(100-s.compliance)/20} {
		name := table.Measures[i].Name
		cell := contest.Cell{Measure: name, Figure: name, Estimate: metrics.Estimate{Mean: mean, Low: mean - 2, High: min(mean+2, 100)}}
		if part.Value > 0 {
			cell.Figure = fmt.Sprintf("length.%d.%s", part.Value, name)
		}
		if s.name != table.Baseline {
			cell.P = new(0.4)
			if name == table.Compliance || s.quality < 30 {
				cell.P = new(0.002)
			}
		}
		for seed, source := range sources {
			source.Mean = mean + float64(2*seed-len(sources)+1)/2
			cell.Sources = append(cell.Sources, source)
		}
		row.Cells = append(row.Cells, cell)
	}
	return row
}
