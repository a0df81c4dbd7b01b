package contest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/engine/report"
	"reins/metrics"
)

// Sitting is a system's reports under one seed, with their outputs: one for each of a table's Tests.
type Sitting struct {
	Seed    *int64
	Reports []report.Report
}

// Tabulate sums up each system's sittings, by its name. It refuses those that are not on the same documents.
func (t *WantedTable) Tabulate(bins control.Bins, sittings map[string][]Sitting) (table Table, warnings []string, err error) {
	first := sittings[t.Baseline][0].Reports[0]
	table = t.Outline(bins)
	table.Corpus, table.Documents = filepath.Base(first.Corpus), first.Documents
	var reports []report.Report
	for _, system := range t.Systems {
		for _, sitting := range sittings[system] {
			for _, r := range sitting.Reports {
				if r.Signatures.Data != first.Signatures.Data {
					return table, nil, fmt.Errorf("%s and %s were not measured on the same documents: %s against %s", system, t.Baseline, r.Signatures.Data, first.Signatures.Data)
				}
				reports, warnings = append(reports, r), append(warnings, warningsOf(r)...)
			}
		}
	}
	table.Signatures = report.ListSignatures(reports...)
	_, parts := t.layout(bins)
	for _, part := range parts {
		rows, err := t.rows(part, sittings)
		if err != nil {
			return table, nil, err
		}
		table.Rows = append(table.Rows, rows...)
	}
	for _, name := range t.Measures {
		if !slices.ContainsFunc(table.Rows, func(r Row) bool { _, has := r.Cell(name); return has }) {
			warnings = append(warnings, fmt.Sprintf("%s applies to no output of the table %s", name, t.Name))
		}
	}
	return table, warnings, nil
}

// warningsOf words alike what one accented reference makes every report say, so that a contest says it once.
func warningsOf(r report.Report) []string {
	warnings := slices.Clone(r.Warnings)
	for i, warning := range warnings {
		if strings.HasPrefix(warning, report.IgnoredLetters) {
			warnings[i] = report.IgnoredLetters + " in scoring some outputs, as rouge-score does; each evaluation says how many"
		}
	}
	return warnings
}

// Outline is the table without what only its evaluations can tell.
func (t *WantedTable) Outline(bins control.Bins) Table {
	table := Table{Name: t.Name, Title: t.Title, Kind: t.Kind, Split: t.Split, Baseline: t.Baseline, Axis: kinds[t.Kind].axis}
	_, parts := t.layout(bins)
	for _, part := range parts {
		table.Parts = append(table.Parts, part.Part)
	}
	for _, name := range t.Measures {
		figure, _ := report.MeasureNamed(name)
		if kinds[t.Kind].requests == report.Positions {
			figure.Measure = strings.Replace(figure.Measure, "QA-F1", "QA′-F1", 1)
		}
		table.Measures = append(table.Measures, Measure{name, figure.Measure, figure.Decimals})
		if name == kinds[t.Kind].compliance {
			table.Compliance = name
		} else if table.Quality == "" {
			table.Quality = name
		}
	}
	return table
}

func (t *WantedTable) rows(part testedPart, sittings map[string][]Sitting) ([]Row, error) {
	rows := make([]Row, len(t.Systems))
	for i, system := range t.Systems {
		r := sittings[system][0].Reports[part.test]
		rows[i] = Row{System: system, Part: part.Part, Aids: aidsOf(r), Decoding: report.DescribeDecoding(r), Cells: []Cell{}}
	}
	for _, measure := range t.Measures {
		baseline := pool(part, measure, sittings[t.Baseline])
		for i, system := range t.Systems {
			own := pool(part, measure, sittings[system])
			if len(own.values) == 0 {
				continue
			}
			own.Estimate = metrics.Bootstrap(own.values, 0)
			if system != t.Baseline && slices.Equal(own.documents, baseline.documents) {
				p, err := metrics.Randomization(own.values, baseline.values, report.RandomizationTrials, 0)
				if err != nil {
					return nil, fmt.Errorf("comparing the %s of %s: %w", own.Figure, system, err)
				}
				own.P = &p
			}
			rows[i].Cells = append(rows[i].Cells, own.Cell)
		}
	}
	return rows, nil
}

func aidsOf(r report.Report) string {
	aids := []string{report.DescribeAids(r.Decoding)}
	if r.Cut {
		aids = append(aids, "cut")
	}
	if r.Requests == report.None {
		aids = append(aids, "not asked")
	}
	return strings.TrimPrefix(strings.Join(aids, ", "), ", ")
}

// pooled is a cell that lacks its statistics, with the values that they are made from.
type pooled struct {
	Cell
	documents []int
	values    []float64
}

// pool averages each document over the seeds. Seeds share their documents, so
// taking each seed's as further observations would overstate the evidence.
func pool(part testedPart, measure string, sittings []Sitting) pooled {
	p := pooled{Cell: Cell{Measure: measure, Figure: part.prefix + measure}}
	var all []*report.ScoredOutput
	for _, sitting := range sittings {
		r := &sitting.Reports[part.test]
		outputs := r.OutputsBehind(p.Figure)
		_, values := report.ByDocument(p.Figure, outputs)
		if len(values) == 0 {
			continue
		}
		sum := 0.0
		for _, value := range values {
			sum += value
		}
		all = append(all, outputs...)
		p.Sources = append(p.Sources, Source{Seed: sitting.Seed, Mean: sum / float64(len(values)), Evaluation: filepath.Base(r.Kept)})
	}
	p.documents, p.values = report.ByDocument(p.Figure, all)
	return p
}
