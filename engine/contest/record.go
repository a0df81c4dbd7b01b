package contest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"reins/metrics"
	"reins/sessions"
)

// Format is the version of a record's file.
const Format = 1

// ErrNewer is in the error for a record that a later reins wrote.
var ErrNewer = errors.New("use a newer reins")

// Record is what a contest has found.
type Record struct {
	Format int    `json:"format"`
	Name   string `json:"name"`
	Title  string `json:"title"`
	Note   string `json:"note,omitempty"`
	// File is where the contest was described.
	File string `json:"file"`
	// Done is false while it is under way or stopped. It then has no Entrants and no Tables.
	Done     bool      `json:"done"`
	Entrants []Entrant `json:"entrants,omitempty"`
	Tables   []Table   `json:"tables,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`
	// Evaluations names the kept evaluation for each digest of a model and a test, so that none is made twice.
	Evaluations map[string]string `json:"evaluations"`
}

// Entrant is the model that stood for a system under one seed.
type Entrant struct {
	System string `json:"system"`
	Seed   *int64 `json:"seed,omitempty"`
	Model  string `json:"model"`
	// MLSteps, CMDPSteps and Seconds are the training up to that checkpoint, in its own run, if it has one.
	MLSteps   int     `json:"ml_steps,omitempty"`
	CMDPSteps int     `json:"cmdp_steps,omitempty"`
	Seconds   float64 `json:"seconds,omitempty"`
	// Start is the checkpoint that its run began with.
	Start string `json:"start,omitempty"`
}

// Table has a row for each system in each part.
type Table struct {
	Name      string `json:"name"`
	Title     string `json:"title"`
	Kind      string `json:"kind"`
	Corpus    string `json:"corpus"`
	Split     string `json:"split"`
	Documents int    `json:"documents"`
	Baseline  string `json:"baseline"`
	// Axis says what tells the Parts apart, if there are several.
	Axis     string    `json:"axis,omitempty"`
	Parts    []Part    `json:"parts"`
	Measures []Measure `json:"measures"`
	// Quality and Compliance name the measures to plot against each other, or are "" where the table lacks one.
	Quality    string   `json:"quality,omitempty"`
	Compliance string   `json:"compliance,omitempty"`
	Rows       []Row    `json:"rows"`
	Signatures []string `json:"signatures"`
}

// Part is the outputs for one bin, position or budget, or with a Value of 0, all of them.
type Part struct {
	Label string `json:"label"`
	Value int    `json:"value"`
}

// Measure is a column.
type Measure struct {
	Name     string `json:"name"`
	Label    string `json:"label"`
	Decimals int    `json:"decimals"`
}

// Row has a cell for each measure that applies.
type Row struct {
	System string `json:"system"`
	Part   Part   `json:"part"`
	// Aids says what is not the model's own doing, such as "length forced", "cut" or "not asked".
	Aids     string `json:"aids,omitempty"`
	Decoding string `json:"decoding"`
	Cells    []Cell `json:"cells"`
}

// Cell is a mean over documents, of each one's mean over the seeds.
type Cell struct {
	Measure string `json:"measure"`
	// Figure is its name in the evaluations. Report.OutputsBehind gives the outputs that it sums up.
	Figure string `json:"figure"`
	metrics.Estimate
	// P is the p-value of its difference from the baseline's, where the two have the same documents.
	P       *float64 `json:"p,omitempty"`
	Sources []Source `json:"sources"`
}

// Source is one seed's share of a cell.
type Source struct {
	Seed *int64  `json:"seed,omitempty"`
	Mean float64 `json:"mean"`
	// Evaluation is the name that report.Load takes.
	Evaluation string `json:"evaluation"`
}

// RowsOf lists a part's rows.
func (t Table) RowsOf(part Part) []Row {
	return slices.DeleteFunc(slices.Clone(t.Rows), func(r Row) bool { return r.Part != part })
}

// Label is the system's name with its aids.
func (r Row) Label() string {
	if r.Aids == "" {
		return r.System
	}
	return r.System + " (" + r.Aids + ")"
}

// Cell finds a measure's.
func (r Row) Cell(measure string) (cell Cell, found bool) {
	if i := slices.IndexFunc(r.Cells, func(c Cell) bool { return c.Measure == measure }); i >= 0 {
		return r.Cells[i], true
	}
	return Cell{}, false
}

// Spread gives the least and the greatest of the seeds' means.
func (c Cell) Spread() (least, greatest float64) {
	least, greatest = c.Mean, c.Mean
	for _, source := range c.Sources {
		least, greatest = min(least, source.Mean), max(greatest, source.Mean)
	}
	return least, greatest
}

// Load reads a contest's record. One that has never run has an empty record, which is not Done.
func Load(folder sessions.Contest) (Record, error) {
	text, err := folder.ReadRecord()
	if errors.Is(err, fs.ErrNotExist) {
		return Record{Format: Format, Name: folder.Name, Evaluations: map[string]string{}}, nil
	}
	if err != nil {
		return Record{}, err
	}
	var record Record
	err = json.Unmarshal(text, &record)
	switch {
	case record.Format > Format:
		return Record{}, fmt.Errorf("%s has format %d, and this reins reads up to format %d: %w", folder.RecordPath(), record.Format, Format, ErrNewer)
	case err == nil:
		err = record.check()
	}
	if err != nil {
		return Record{}, fmt.Errorf("%s is damaged: %w; remove it, and the contest will make it again from its runs and outputs", folder.RecordPath(), err)
	}
	return record, nil
}

// check refuses what no contest writes, so that its readers need not.
func (r Record) check() error {
	switch {
	case r.Format < 1 || r.Evaluations == nil:
		return errors.New("it needs a format and its evaluations")
	case r.Done && len(r.Tables) == 0:
		return errors.New("it is done, and has no tables")
	}
	const mostDecimals = 17
	for _, t := range r.Tables {
		if len(t.Parts) == 0 || len(t.Measures) == 0 || slices.ContainsFunc(t.Parts, func(p Part) bool { return len(t.RowsOf(p)) == 0 }) {
			return fmt.Errorf("its table %q lacks rows or measures", t.Name)
		}
		if slices.ContainsFunc(t.Measures, func(m Measure) bool { return m.Decimals < 0 || m.Decimals > mostDecimals }) {
			return fmt.Errorf("its table %q needs decimals from 0 to %d", t.Name, mostDecimals)
		}
		for _, row := range t.Rows {
			if slices.ContainsFunc(row.Cells, func(c Cell) bool { return len(c.Sources) == 0 }) {
				return fmt.Errorf("in its table %q, a cell of %q names no evaluation", t.Name, row.System)
			}
		}
	}
	return nil
}

// Keep replaces the record in a folder whose lock the caller holds.
func (r Record) Keep(folder sessions.Contest) error {
	text, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return folder.KeepRecord(append(text, '\n'))
}
