package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/engine/report"
	"reins/sessions"
)

// exam is an Evaluation under way. Its Controls are those in play, and all its
// systems are measured on the same tasks.
type exam struct {
	Evaluation
	constraints []control.Constraint
	systems     []*examinee
	precision   string
	// terms is nil outside a contest.
	terms *examTerms

	reading sessions.Reading
	// otherSplits names the runs that divided this corpus by another seed.
	otherSplits []string

	corpusName, corpusHash string
	tokenized              bool
	documents              []corpus.Document
	// known has the ids of the whole split, even those left out of documents.
	known map[string]bool

	// tasks are in the order of their documents.
	tasks           []examTask
	taggerSignature string
	warnings        []string
}

func (e *Engine) newExam(ctx context.Context, evaluation Evaluation, terms *examTerms) (*exam, error) {
	x := &exam{Evaluation: evaluation, constraints: e.constraints(), precision: e.precision(), terms: terms}
	x.Split = cmp.Or(x.Split, "test")
	x.Progress = reporter(x.Progress).keeping(&x.warnings)
	err := cmp.Or(
		checkChoices("requests", []string{cmp.Or(x.Requests, report.Reference)}, report.Requests()),
		checkChoices("metric", x.Metrics, report.Metrics()),
		checkChoices("control", x.Controls, control.Controls()),
	)
	if err != nil {
		return nil, err
	}
	if x.systems, err = e.findExaminees(evaluation); err != nil {
		return nil, err
	}
	if terms != nil {
		terms.lendBins(x.systems)
	}
	if err := x.chooseLengths(); err != nil {
		return nil, err
	}
	if err := x.chooseControls(); err != nil {
		return nil, err
	}
	e.chooseReading(x)
	return x, x.readDocuments(ctx)
}

func checkChoices(kind string, given, choices []string) error {
	for _, choice := range given {
		if !slices.Contains(choices, choice) {
			return invalid("there is no %s %q: choose from %s", kind, choice, strings.Join(choices, ", "))
		}
	}
	return nil
}

// chooseControls settles Requests and Controls, and refuses what the first system cannot be asked.
func (x *exam) chooseControls() error {
	if x.fixesLength() {
		x.Controls = []string{control.Length}
		return nil
	}
	if x.terms != nil {
		return nil
	}
	first, named := x.systems[0], x.Controls
	if x.Requests == "" && first.file != "" && first.rows[0].Position > 0 {
		x.Requests = report.Positions
	}
	x.Requests = cmp.Or(x.Requests, report.Reference)
	x.Controls = slices.DeleteFunc(control.Controls(), func(name string) bool {
		switch {
		case x.Requests == report.Positions:
			return name != control.Entity
		case len(named) > 0:
			return !slices.Contains(named, name)
		case x.Requests == report.All && name == control.Entity:
			return true
		}
		return !slices.ContainsFunc(x.systems, func(system *examinee) bool { return x.takes(system.Model, name) })
	})
	for _, name := range named {
		if !x.plays(name) {
			return invalid("a test of positions asks only for entities, not for %s", name)
		}
		if name != control.Entity && first.file == "" && !x.takes(first.Model, name) {
			return first.Accepts(binRequests(first.Model, name, control.Request{})[0], x.Decoding)
		}
	}
	if x.Requests != report.All || first.file != "" || x.asks(first.Model, control.Length) || x.asks(first.Model, control.Abstractiveness) {
		return nil
	}
	if len(named) > 0 {
		return invalid("entities have no bins to ask for: name length or abstractiveness too, or ask for positions")
	}
	return first.Accepts(control.Request{Length: 1}, x.Decoding)
}

func (x *exam) plays(name string) bool { return slices.Contains(x.Controls, name) }

// takes reports whether a model has a way to obey a control.
func (x *exam) takes(model control.Model, name string) bool {
	return slices.Contains(model.Controls, name) || name == control.Length && x.Decoding.Strict
}

func (x *exam) asks(model control.Model, name string) bool {
	return x.plays(name) && x.takes(model, name)
}

func (x *exam) warnf(format string, args ...any) {
	x.warnings = append(x.warnings, fmt.Sprintf(format, args...))
}
