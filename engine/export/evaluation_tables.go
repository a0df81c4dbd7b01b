package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/engine/report"
)

func (e evaluation) tables() []Table {
	tables := []Table{e.mainTable()}
	for _, b := range breakdowns {
		if table := e.partTable(b); table.Rows > 0 {
			tables = append(tables, table)
		}
	}
	return append(tables, e.allTable(), e.systemsTable(), e.figureRecords(), e.outputRecords())
}

// about says how a table of estimates is read.
func (e evaluation) about() string {
	first := e.systems[0]
	about := fmt.Sprintf("Means over %d documents of %s (%s), with 95%% bootstrap intervals.", first.Documents, withoutFolders(first.Corpus), first.Split)
	if len(e.systems) > 1 {
		about += fmt.Sprintf(" * marks a difference from %s at p < %g, by paired approximate randomization.", first.label, report.Significance)
	}
	return about
}

var systemField = Field[system]{"system", "system", func(s system) Cell { return Text(s.label) }}

func (e evaluation) mainTable() Table {
	fields := []Field[system]{systemField}
	for _, figure := range e.headlineFigures() {
		fields = append(fields, Field[system]{figure.Name, figure.Measure, func(s system) Cell { return s.cell(figure) }})
	}
	return Of(Table{Name: "main", Title: "Results", About: e.about()}, e.systems, fields...)
}

func (e evaluation) partTable(b breakdown) Table {
	type row struct {
		system
		part  int
		asked string
	}
	var rows []row
	for _, s := range e.systems {
		// Each system's own figures have its own bins' ranges.
		own := evaluation{figures: report.Figures(*s.Report)}
		for _, figure := range own.partFigures(b, b.measures[0]) {
			_, part, _ := splitName(figure.Name)
			rows = append(rows, row{s, part, strings.TrimPrefix(figure.Part, b.name+" ")})
		}
	}
	fields := []Field[row]{
		{"system", "system", func(r row) Cell { return Text(r.label) }},
		{"asked", "asked", func(r row) Cell { return Text(r.asked) }},
	}
	for _, measure := range b.measures {
		if figures := e.partFigures(b, measure); len(figures) > 0 {
			fields = append(fields, Field[row]{measure, figures[0].Measure, func(r row) Cell {
				return r.cell(report.Figure{Name: fmt.Sprintf("%s.%d.%s", b.name, r.part, measure), Decimals: figures[0].Decimals})
			}})
		}
	}
	return Of(Table{Name: b.name, Title: b.title, About: e.about()}, rows, fields...)
}

func (e evaluation) allTable() Table {
	figures := slices.DeleteFunc(slices.Clone(e.figures), func(f report.Figure) bool { _, part, _ := splitName(f.Name); return part > 0 })
	fields := []Field[report.Figure]{{"figure", "figure", func(f report.Figure) Cell { return Text(f.Label()) }}}
	for _, s := range e.systems {
		fields = append(fields, Field[report.Figure]{s.label, s.label, s.cell})
	}
	return Of(Table{Name: "all", Title: "Every measure", About: e.about()}, figures, fields...)
}

func (e evaluation) systemsTable() Table {
	return Of(Table{Name: "systems", Title: "Systems", About: "Empty outputs, and those ended by the limit on tokens, stay in the means."}, e.systems, []Field[system]{
		systemField,
		{"requests", "requests", func(s system) Cell { return Text(s.Requests) }},
		{"decoding", "decoding", func(s system) Cell { return Text(report.DescribeDecoding(*s.Report)) }},
		{"outputs", "outputs", func(s system) Cell { return Count(s.Counts.Outputs) }},
		{"empty", "empty", func(s system) Cell { return Count(s.Counts.Empty) }},
		{"capped", "at the token limit", func(s system) Cell { return Count(s.Counts.Capped) }},
		{"source_cut", "from a cut source", func(s system) Cell { return Count(s.Counts.SourceCut) }},
		{"bertscore_cut", "cut for BERTScore", func(s system) Cell { return onlyIf(s.BERTScore != nil, Count(s.Counts.BERTScoreCut)) }},
		{"moverscore_cut", "cut for MoverScore", func(s system) Cell { return onlyIf(s.MoverScore != nil, Count(s.Counts.MoverScoreCut)) }},
	}...).filled()
}

// figureRecords has a row for each figure of each system.
func (e evaluation) figureRecords() Table {
	type row struct {
		system
		figure report.Figure
	}
	var rows []row
	for _, s := range e.systems {
		for _, figure := range report.Figures(*s.Report) {
			rows = append(rows, row{s, figure})
		}
	}
	return Of(Table{Name: "figures", Title: "Figures", Records: true}, rows, []Field[row]{
		{"system", "system", func(r row) Cell { return Text(r.label) }},
		{"figure", "figure", func(r row) Cell { return Text(r.figure.Name) }},
		{"label", "label", func(r row) Cell { return Text(r.figure.Label()) }},
		{"mean", "mean", func(r row) Cell { return Number(r.Intervals[r.figure.Name].Mean, r.figure.Decimals) }},
		{"low", "low", func(r row) Cell { return Number(r.Intervals[r.figure.Name].Low, r.figure.Decimals) }},
		{"high", "high", func(r row) Cell { return Number(r.Intervals[r.figure.Name].High, r.figure.Decimals) }},
		{"p", "p", func(r row) Cell { return lookUp(r.PValues, r.figure.Name, 5) }},
		{"corpus", "corpus", func(r row) Cell { return Text(r.Corpus) }},
		{"split", "split", func(r row) Cell { return Text(r.Split) }},
		{"documents", "documents", func(r row) Cell { return Count(r.Documents) }},
		{"decoding", "decoding", func(r row) Cell { return Text(report.DescribeDecoding(*r.Report)) }},
		{"signature", "signature", func(r row) Cell { return Text(r.figure.Signature) }},
	}...)
}

// outputScores are the measures that get a column where any output has them.
var outputScores = []string{
	"rouge1", "rouge2", "rougeL", "rougeLsum", "rouge1_recall", "rouge2_recall", "rougeL_recall", "rougeLsum_recall",
	"bertscore", "moverscore", "appear_percent", "qa_f1",
}

func (e evaluation) outputRecords() Table {
	type row struct {
		*report.ScoredOutput
		system string
	}
	var rows []row
	costs := map[string]float64{}
	for _, s := range e.systems {
		maps.Copy(costs, s.Costs)
		for i := range s.Outputs {
			rows = append(rows, row{&s.Outputs[i], s.label})
		}
	}
	fields := append([]Field[row]{
		{"system", "system", func(r row) Cell { return Text(r.system) }},
		{"id", "id", func(r row) Cell { return Text(r.ID) }},
		{"index", "index", func(r row) Cell { return Count(r.Document) }},
		{"position", "position", func(r row) Cell { return nonZero(r.Position) }},
	}, outputFields(func(r row) *control.Output { return &r.Output })...)
	for _, name := range outputScores {
		if slices.ContainsFunc(rows, func(r row) bool { return r.Measure(name) != nil }) {
			fields = append(fields, Field[row]{name, name, func(r row) Cell { return optional(r.Measure(name), 2) }})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(costs)) {
		fields = append(fields, Field[row]{"cost_" + name, name + " cost", func(r row) Cell { return lookUp(r.Costs, name, 4) }})
	}
	fields = append(fields, Field[row]{"references", "references", func(r row) Cell { return references(r.References) }})
	return Of(Table{Name: "outputs", Title: "Outputs", Records: true}, rows, fields...)
}
