package cli

import (
	"fmt"
	"slices"
)

type scoreColumn struct {
	heading string
	of      func(scoreRow) *float64
}

var scoreColumns = []scoreColumn{
	{"R-1", func(r scoreRow) *float64 { return r.Rouge1 }},
	{"R-2", func(r scoreRow) *float64 { return r.Rouge2 }},
	{"R-L", func(r scoreRow) *float64 { return r.RougeL }},
	{"R-Lsum", func(r scoreRow) *float64 { return r.RougeLsum }},
	{"COVERAGE", func(r scoreRow) *float64 { return r.Coverage }},
	{"DENSITY", func(r scoreRow) *float64 { return r.Density }},
	{"BERTSCORE", func(r scoreRow) *float64 { return r.BERTScore }},
	{"MOVERSCORE", func(r scoreRow) *float64 { return r.MoverScore }},
}

// scoreTable has a column for each score that any row has, with its mean at the foot.
func scoreTable(rows []scoreRow) [][]string {
	table := [][]string{{"ID"}}
	for _, row := range rows {
		table = append(table, []string{row.ID})
	}
	table = append(table, []string{"mean"})

	for _, column := range scoreColumns {
		cells := slices.Repeat([]string{"-"}, len(table))
		var sum, scored float64
		for i, row := range rows {
			if score := column.of(row); score != nil {
				cells[i+1] = fmt.Sprintf("%.2f", *score)
				sum += *score
				scored++
			}
		}
		if scored == 0 {
			continue
		}
		cells[0], cells[len(cells)-1] = column.heading, fmt.Sprintf("%.2f", sum/scored)
		for i, cell := range cells {
			table[i] = append(table[i], fmt.Sprintf("%*s", max(len("100.00"), len(column.heading)), cell))
		}
	}
	return table
}
