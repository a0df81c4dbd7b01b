package export

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reins/engine/contest"
	"reins/engine/report"
)

// Contest sets out a contest. Of an outline it gives every table and chart that there could be, empty.
func Contest(record contest.Record) Results {
	r := Results{Title: record.Title, Warnings: record.Warnings}
	if record.Note != "" {
		r.Notes = append(r.Notes, record.Note)
	}
	for _, table := range record.Tables {
		r.Tables = append(r.Tables, contestTable(table))
		if !record.Done || slices.ContainsFunc(table.Rows, hasSeeds) {
			r.Tables = append(r.Tables, spreadTable(table))
		}
		r.Charts, r.Signatures = append(r.Charts, contestCharts(table)...), append(r.Signatures, table.Signatures...)
	}
	r.Tables, r.Signatures = append(r.Tables, entrantsTable(record), cellRecords(record)), firstOfEach(r.Signatures)
	r.Logs = contestLogs(record)
	return r
}

func hasSeeds(row contest.Row) bool {
	return slices.ContainsFunc(row.Cells, func(c contest.Cell) bool { return len(c.Sources) > 1 })
}

func contestAbout(t contest.Table) string {
	about := fmt.Sprintf("Means over %d documents of %s (%s), with 95%% bootstrap intervals. * marks a difference from %s at p < %g, "+
		"by paired approximate randomization, with no correction for the number of tests.", t.Documents, t.Corpus, t.Split, t.Baseline, report.Significance)
	if slices.ContainsFunc(t.Rows, hasSeeds) {
		about += " Each document is first averaged over the seeds, so intervals and marks allow for the choice of documents, not of seeds."
	}
	if slices.ContainsFunc(t.Rows, func(r contest.Row) bool { return strings.Contains(r.Aids, "not asked") }) {
		about += " A system that was not asked lacks the control, and is measured on what it writes anyway."
	}
	if t.Compliance == "overrun_percent" {
		about += " An output that passes its budget is cut to it, and counted in overrun %."
	}
	return about
}

// rowFields name a row, and give it a column for each measure.
func rowFields(t contest.Table, show func(contest.Cell, contest.Measure) Cell) []Field[contest.Row] {
	fields := []Field[contest.Row]{
		{"asked", "asked", func(r contest.Row) Cell { return onlyIf(len(t.Parts) > 1, Text(r.Part.Label)) }},
		{"system", "system", func(r contest.Row) Cell { return Text(r.Label()) }},
	}
	for _, measure := range t.Measures {
		fields = append(fields, Field[contest.Row]{measure.Name, measure.Label, func(r contest.Row) Cell {
			cell, has := r.Cell(measure.Name)
			return onlyIf(has, show(cell, measure))
		}})
	}
	return fields
}

func contestTable(t contest.Table) Table {
	return Of(Table{Name: t.Name, Title: t.Title, About: contestAbout(t)}, t.Rows, rowFields(t, func(c contest.Cell, m contest.Measure) Cell {
		if c.P == nil {
			return Estimate(c.Estimate, m.Decimals)
		}
		return Estimate(c.Estimate, m.Decimals).Tested(*c.P)
	})...).filled()
}

// spreadTable leaves out single bins and positions where there is a row for all of them.
func spreadTable(t contest.Table) Table {
	hasWhole := t.Parts[len(t.Parts)-1].Value == 0
	rows := slices.DeleteFunc(slices.Clone(t.Rows), func(r contest.Row) bool { return !hasSeeds(r) || hasWhole && r.Part.Value != 0 })
	table := Table{Name: t.Name + "_seeds", Title: t.Title + ", by seed", About: "Each seed's mean. A difference smaller than their spread may be the luck of training."}
	return Of(table, rows, rowFields(t, func(c contest.Cell, m contest.Measure) Cell {
		return Text(strings.Join(each(c.Sources, func(s contest.Source) string { return Number(s.Mean, m.Decimals).shown() }), " / "))
	})...).filled()
}

func seedCell(seed *int64) Cell {
	if seed == nil {
		return Cell{}
	}
	return Text(strconv.FormatInt(*seed, 10))
}

func entrantsTable(record contest.Record) Table {
	decoding := map[string]string{}
	for _, table := range record.Tables {
		for _, row := range table.Rows {
			decoding[row.System] = row.Decoding
		}
	}
	table := Table{Name: "systems", Title: "Systems", About: "Updates and minutes are those up to the checkpoint, without those of its start."}
	return Of(table, record.Entrants, []Field[contest.Entrant]{
		{"system", "system", func(e contest.Entrant) Cell { return Text(e.System) }},
		{"seed", "seed", func(e contest.Entrant) Cell { return seedCell(e.Seed) }},
		{"ml_steps", "ML updates", func(e contest.Entrant) Cell { return onlyIf(e.Seconds > 0, Count(e.MLSteps)) }},
		{"cmdp_steps", "CMDP updates", func(e contest.Entrant) Cell { return onlyIf(e.Seconds > 0, Count(e.CMDPSteps)) }},
		{"minutes", "minutes", func(e contest.Entrant) Cell { return onlyIf(e.Seconds > 0, Number(e.Seconds/60, 1)) }},
		{"decoding", "decoding", func(e contest.Entrant) Cell { return Text(decoding[e.System]) }},
		{"start", "start", func(e contest.Entrant) Cell { return Text(e.Start) }},
		{"model", "model", func(e contest.Entrant) Cell { return Text(withoutFolders(e.Model)) }},
	}...).filled()
}

// cellRecords has a row for each cell of each table.
func cellRecords(record contest.Record) Table {
	type row struct {
		table *contest.Table
		contest.Row
		cell            contest.Cell
		least, greatest float64
	}
	var rows []row
	for i, table := range record.Tables {
		for _, r := range table.Rows {
			for _, cell := range r.Cells {
				least, greatest := cell.Spread()
				rows = append(rows, row{&record.Tables[i], r, cell, least, greatest})
			}
		}
	}
	return Of(Table{Name: "cells", Title: "Cells", Records: true}, rows, []Field[row]{
		{"table", "table", func(r row) Cell { return Text(r.table.Name) }},
		{"asked", "asked", func(r row) Cell { return Text(r.Part.Label) }},
		{"system", "system", func(r row) Cell { return Text(r.System) }},
		{"aids", "aids", func(r row) Cell { return Text(r.Aids) }},
		{"measure", "measure", func(r row) Cell { return Text(r.cell.Measure) }},
		{"mean", "mean", func(r row) Cell { return Number(r.cell.Mean, 2) }},
		{"low", "low", func(r row) Cell { return Number(r.cell.Low, 2) }},
		{"high", "high", func(r row) Cell { return Number(r.cell.High, 2) }},
		{"p", "p", func(r row) Cell { return optional(r.cell.P, 5) }},
		{"baseline", "baseline", func(r row) Cell { return Text(r.table.Baseline) }},
		{"seeds", "seeds", func(r row) Cell { return Count(len(r.cell.Sources)) }},
		{"least_seed", "least seed", func(r row) Cell { return Number(r.least, 2) }},
		{"greatest_seed", "greatest seed", func(r row) Cell { return Number(r.greatest, 2) }},
		{"corpus", "corpus", func(r row) Cell { return Text(r.table.Corpus) }},
		{"documents", "documents", func(r row) Cell { return Count(r.table.Documents) }},
		{"decoding", "decoding", func(r row) Cell { return Text(r.Decoding) }},
		{"evaluations", "evaluations", func(r row) Cell {
			return list(each(r.cell.Sources, func(s contest.Source) string { return s.Evaluation }))
		}},
	}...)
}

// contestLogs has one for each system, with a step for each bin, position or budget.
func contestLogs(record contest.Record) (logs []Log) {
	var labels []string
	entries := map[string][]Entry{}
	for _, table := range record.Tables {
		for _, row := range table.Rows {
			tag := table.Name + "/"
			if row.Part.Value == 0 {
				tag += "all/"
			}
			labels = append(labels, row.Label())
			for _, cell := range row.Cells {
				entries[row.Label()] = append(entries[row.Label()], Entry{Tag: tag + cell.Measure, Step: row.Part.Value, Value: cell.Mean})
			}
		}
	}
	for _, label := range firstOfEach(labels) {
		logs = append(logs, Log{Name: label, Entries: slices.Values(entries[label])})
	}
	return logs
}
