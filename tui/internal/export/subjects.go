package export

import (
	"strings"

	"reins/engine/contest"
	"reins/engine/export"
	"reins/engine/report"
	"reins/sessions"
	"reins/tui/internal/draw"
)

// Subject is something to export, as it was when the prompt opened.
type Subject struct {
	// title follows "Export", and name suggests the file's.
	title, name string
	// gather is called away from the interface.
	gather func() (export.Results, error)
}

// Summary is one column of a comparison.
type Summary = export.Summary

// Runs is one run, or several overlaid.
func Runs(store sessions.Store, names ...string) Subject {
	return Subject{strings.Join(names, ", "), names[0], func() (export.Results, error) { return export.Runs(store, names...) }}
}

// Comparison is some summaries of one document.
func Comparison(summaries []Summary) Subject {
	title := draw.Count(len(summaries), "column")
	return Subject{title, summaries[0].Document.ID + "-summaries", func() (export.Results, error) { return export.Comparison(summaries), nil }}
}

// Contest is a finished contest's tables and plots.
func Contest(record contest.Record) Subject {
	return Subject{record.Name, record.Name, func() (export.Results, error) { return export.Contest(record), nil }}
}

// Evaluation is a report, which load gives with its outputs.
func Evaluation(name string, load func() (report.Report, error)) Subject {
	return Subject{name, name, func() (export.Results, error) {
		found, err := load()
		if err != nil {
			return export.Results{}, err
		}
		return export.Evaluation(found), nil
	}}
}
