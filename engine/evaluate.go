package engine

import (
	"context"
	"fmt"
	"slices"

	"reins/engine/control"
	"reins/engine/report"
)

// The types of an evaluation.
type (
	// Evaluation says which systems to measure, on what, and how.
	Evaluation = report.Evaluation
	// Report is what an Evaluation found of one system, and holds its rivals' reports.
	Report = report.Report
	// ScoredOutput is one summary of an evaluation.
	ScoredOutput = report.ScoredOutput
)

// Evaluate decodes a corpus's documents, or reads their summaries from files, and
// measures them against their references, their requests and the constraints. It
// keeps the report and the outputs in the folder that Report.Kept names.
func (e *Engine) Evaluate(ctx context.Context, evaluation Evaluation) (Report, error) {
	return e.evaluate(ctx, evaluation, nil)
}

func (e *Engine) evaluate(ctx context.Context, evaluation Evaluation, terms *examTerms) (Report, error) {
	// Decoding is slow, so whatever can be refused is refused before it starts.
	x, err := e.newExam(ctx, evaluation, terms)
	if err != nil {
		return Report{}, err
	}
	for _, step := range []func(context.Context, *exam) error{e.checkScorers, e.setTasks, e.answerTasks, e.scoreAnswers} {
		if err := step(ctx, x); err != nil {
			return Report{}, err
		}
	}
	found, err := x.sumUp()
	if err != nil {
		return Report{}, err
	}
	// Figures that took long to make are worth having even if they cannot be kept.
	if found.Kept, err = report.Keep(e.Store(), found); err != nil {
		found.Warnings = append(found.Warnings, fmt.Sprintf("the evaluation could not be kept: %v", err))
	}
	return found, nil
}

// answerTasks gets every system's outputs: the files' first, since those can be refused at once.
func (e *Engine) answerTasks(ctx context.Context, x *exam) error {
	var decoded []*examinee
	for _, system := range x.systems {
		if system.file == "" {
			decoded = append(decoded, system)
		} else if err := x.answerFromFile(system); err != nil {
			return err
		}
	}
	// A job without items only loads its model. Going backwards leaves the first one loaded.
	for i := len(decoded) - 1; i >= 0; i-- {
		if _, err := e.Summarize(ctx, control.Job{Model: decoded[i].Name, Decoding: x.Decoding, Progress: x.Progress}); err != nil {
			return err
		}
	}
	written := map[string][][]control.Output{}
	for _, system := range decoded {
		if written[system.Name] == nil {
			var err error
			if written[system.Name], err = e.decodeTasks(ctx, x, system); err != nil {
				return err
			}
		}
		system.answers = slices.Clone(written[system.Name])
	}
	for _, system := range x.systems {
		if x.fixesLength() {
			x.holdToLengths(system)
		} else if x.terms != nil {
			x.holdToBins(system)
		}
	}
	return nil
}

// decodeTasks returns the outputs for each task. Tasks that ask the same of a document share them.
func (e *Engine) decodeTasks(ctx context.Context, x *exam, system *examinee) (_ [][]control.Output, err error) {
	drafts := make([]string, len(x.documents))
	if system.Rewrites {
		if drafts, err = e.Drafts(ctx, system.Model, x.Drafts, x.documents, x.Progress); err != nil {
			return nil, err
		}
	}
	// The described name has its step, so a run that is still training cannot change underfoot.
	job := control.Job{Model: system.Name, Decoding: x.Decoding, Bins: system.Bins, Drafts: x.Drafts, Progress: x.Progress}
	type place struct{ item, request int }
	places := make([][]place, len(x.tasks))
	for i, task := range x.tasks {
		if i == 0 || task.document != x.tasks[i-1].document {
			job.Items = append(job.Items, control.Item{Document: x.documents[task.document].Text, Draft: drafts[task.document]})
		}
		item := &job.Items[len(job.Items)-1]
		for _, request := range x.requests(system, task) {
			if !slices.ContainsFunc(item.Requests, request.Equal) {
				item.Requests = append(item.Requests, request)
			}
			places[i] = append(places[i], place{len(job.Items) - 1, slices.IndexFunc(item.Requests, request.Equal)})
		}
	}
	summarize := e.Summarize
	if x.terms != nil {
		summarize = x.terms.summarize
	}
	outputs, err := summarize(ctx, job)
	if err != nil {
		return nil, err
	}
	answers := make([][]control.Output, len(x.tasks))
	for i := range answers {
		for _, p := range places[i] {
			answers[i] = append(answers[i], outputs[p.item][p.request])
		}
	}
	return answers, nil
}

func (x *exam) sumUp() (Report, error) {
	for _, system := range x.systems {
		report.SumUp(&system.report)
		if system.Warning != "" {
			x.warnings = append(x.warnings, system.Warning)
		}
	}
	found := x.systems[0].report
	found.Warnings = append(x.warnings, found.Warnings...)
	for _, rival := range x.systems[1:] {
		if err := report.Compare(&found, rival.report); err != nil {
			return Report{}, err
		}
	}
	return found, nil
}
