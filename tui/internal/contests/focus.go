package contests

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"reins/engine/contest"
	"reins/engine/report"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
)

// focus is a cell of a table, which every page is drawn around.
type focus struct {
	table contest.Table
	// part, system and measure index the table's parts, that part's rows, and the table's measures.
	part, system, measure int
}

// newFocus starts on the baseline's quality, in the part that sums up the others if there is one.
func newFocus(table contest.Table) focus {
	f := focus{table: table}
	f.part = max(slices.IndexFunc(table.Parts, func(p contest.Part) bool { return p.Value == 0 }), 0)
	f.chooseSystem(table.Baseline)
	f.measure = max(slices.Index(table.Measures, f.measureNamed(table.Quality)), 0)
	return f
}

func (f *focus) chooseSystem(name string) {
	if i := slices.IndexFunc(f.rows(), func(r contest.Row) bool { return r.System == name }); i >= 0 {
		f.system = i
	}
}

func (f focus) rows() []contest.Row { return f.table.RowsOf(f.table.Parts[f.part]) }

func (f focus) row() contest.Row {
	rows := f.rows()
	return rows[min(f.system, len(rows)-1)]
}

func (f focus) column() contest.Measure { return f.table.Measures[f.measure] }

func (f focus) cell() (cell contest.Cell, found bool) { return f.row().Cell(f.column().Name) }

// baseline is the cell that the one in focus was tested against.
func (f focus) baseline() (cell contest.Cell, found bool) {
	other := f
	other.chooseSystem(f.table.Baseline)
	cell, found = other.cell()
	return cell, found && other.system != f.system
}

// measureNamed gives the zero Measure for one that the table lacks.
func (f focus) measureNamed(name string) contest.Measure {
	if i := slices.IndexFunc(f.table.Measures, func(m contest.Measure) bool { return m.Name == name }); i >= 0 {
		return f.table.Measures[i]
	}
	return contest.Measure{}
}

// plotted gives what the plots show: the column in focus, unless that is compliance itself.
func (f focus) plotted() (quality, compliance contest.Measure) {
	if quality = f.column(); quality.Name == f.table.Compliance {
		quality = f.measureNamed(f.table.Quality)
	}
	return quality, f.measureNamed(f.table.Compliance)
}

// asked names the part in focus, and is "" in a table that has no other.
func (f focus) asked() string {
	if len(f.table.Parts) == 1 {
		return ""
	}
	return plain.Line(f.table.Parts[f.part].Label)
}

// facts describe the cell in focus: its mean, how it stands against the baseline's, and its seeds.
func (f focus) facts(t *draw.Theme) []string {
	measure := f.column()
	cell, found := f.cell()
	if !found {
		return []string{t.Muted.Render(plain.Line(measure.Label) + " applies to none of its outputs")}
	}
	facts := []string{fmt.Sprintf("%s %s %s", plain.Line(measure.Label), t.Strong.Render(draw.Fixed(cell.Mean, measure.Decimals)), t.Muted.Render("("+interval(cell, measure)+")"))}
	if base, has := f.baseline(); has {
		facts = append(facts, fmt.Sprintf("%+.*f against %s, %s", measure.Decimals, cell.Mean-base.Mean, plain.Line(f.table.Baseline), chance(cell)))
	}
	if least, greatest := cell.Spread(); len(cell.Sources) > 1 {
		facts = append(facts, t.Muted.Render(fmt.Sprintf("%d seeds from %.*f to %.*f", len(cell.Sources), measure.Decimals, least, measure.Decimals, greatest)))
	}
	return facts
}

// sentence is the cell in focus as plain text.
func (f focus) sentence() string {
	return strings.TrimSuffix(f.row().Label()+", "+f.asked(), ", ") + ": " + strings.Join(f.facts(&draw.Theme{}), "; ")
}

func interval(cell contest.Cell, measure contest.Measure) string {
	return draw.Fixed(cell.Low, measure.Decimals) + " to " + draw.Fixed(cell.High, measure.Decimals)
}

func starred(cell contest.Cell) bool { return *cmp.Or(cell.P, new(1.0)) < report.Significance }

func chance(cell contest.Cell) string {
	switch {
	case cell.P == nil:
		return "on other documents"
	case *cell.P < 0.001:
		return "p < 0.001"
	}
	return "p = " + draw.Fixed(*cell.P, 3)
}
