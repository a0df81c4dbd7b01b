package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"reins/engine/control"
	"reins/engine/corpus"
)

// Evaluation says which model to measure, on what, and how.
type Evaluation struct {
	Model string
	// Against, if set, is a second model to measure on the same documents.
	Against string
	// Corpus is a file or a folder; "" is the built-in sample.
	Corpus string
	// Split is "train", "valid", "test" or "all"; "" is "test".
	Split string
	// Limit, if positive, keeps only so many of the first documents.
	Limit int
	// AllBins asks for every length bin of each document, not only its reference's.
	AllBins  bool
	Decoding control.Decoding

	SkipRouge, SkipBERTScore bool
	// Unicode makes ROUGE count the letters of every script.
	Unicode bool
	// Encoder is BERTScore's; "" is the default.
	Encoder string
	// Seed decides the intervals and p-values, and no other figure.
	Seed uint64
	// Progress, if set, hears of downloads, loading, decoding and scoring.
	Progress func(control.Progress)
}

// Evaluate decodes a corpus's documents and measures the summaries against
// their references, their requests and every constraint that the engine knows.
func (e *Engine) Evaluate(ctx context.Context, evaluation Evaluation) (Report, error) {
	// Decoding is slow, so whatever can be refused is refused before it starts.
	names := []string{evaluation.Model}
	if evaluation.Against != "" {
		names = append(names, evaluation.Against)
	}
	examined := make([]control.Model, len(names))
	for i, name := range names {
		var err error
		if examined[i], err = e.describeExamined(name, evaluation); err != nil {
			return Report{}, err
		}
	}
	exam, err := newExam(evaluation, e.constraints())
	if err != nil {
		return Report{}, err
	}
	if !evaluation.SkipBERTScore {
		// With nothing to score, this only fetches and checks the encoder.
		if _, err := e.BERTScore(ctx, evaluation.Encoder, nil, nil, exam.Progress); err != nil {
			return Report{}, err
		}
	}

	report, err := e.examine(ctx, exam, examined[0])
	if err != nil {
		return Report{}, err
	}
	report.Warnings = append(exam.warnings, report.Warnings...)
	if len(examined) == 1 {
		return report, nil
	}
	rival, err := e.examine(ctx, exam, examined[1])
	if err != nil {
		return Report{}, err
	}
	if err := report.compareWith(rival); err != nil {
		return Report{}, err
	}
	return report, nil
}

func (e *Engine) describeExamined(name string, evaluation Evaluation) (control.Model, error) {
	model, err := e.Describe(name)
	if err == nil && evaluation.AllBins {
		err = model.Accepts(control.Request{Length: 1}, evaluation.Decoding)
	}
	return model, err
}

// exam is an Evaluation with its documents read, the same for every model.
type exam struct {
	Evaluation
	constraints []control.Constraint
	corpusName  string
	documents   []corpus.Document
	tokenized   bool
	warnings    []string
}

func newExam(evaluation Evaluation, constraints []control.Constraint) (*exam, error) {
	x := &exam{Evaluation: evaluation, constraints: constraints}
	x.Split = cmp.Or(x.Split, "test")
	if x.Progress == nil {
		x.Progress = func(control.Progress) {}
	}
	source, err := corpus.Open(x.Corpus)
	if err != nil {
		return nil, err
	}
	split := x.Split
	if split == "all" {
		split = ""
	}
	documents, err := source.Read(split)
	if err != nil {
		return nil, err
	}
	if split != "" && source.Splits() == nil {
		x.warnings = append(x.warnings, fmt.Sprintf(
			`%s has no splits of its own, so only its %s part is used; the split "all" takes every document`, source.Name, split))
	}

	read := len(documents)
	documents = slices.DeleteFunc(documents, func(d corpus.Document) bool { return len(d.Summaries) == 0 })
	if len(documents) == 0 {
		return nil, fmt.Errorf("%s has no reference summaries to evaluate against", source.Name)
	}
	if len(documents) < read {
		x.warnings = append(x.warnings, fmt.Sprintf("left out %d of %d documents for having no reference", read-len(documents), read))
	}
	x.corpusName, x.tokenized = source.Name, corpus.Tokenized(documents)
	if x.Limit > 0 {
		documents = documents[:min(x.Limit, len(documents))]
	}
	x.documents = documents
	return x, nil
}

// requests returns what a model is asked for a document, which is nothing if it
// has no way to obey.
func (x *exam) requests(model control.Model, document corpus.Document) []control.Request {
	if x.AllBins {
		requests := make([]control.Request, model.Bins.Count())
		for i := range requests {
			requests[i].Length = i + 1
		}
		return requests
	}
	label := model.Bins.Label(document.Summaries[0])
	if model.Accepts(label, x.Decoding) != nil {
		return nil
	}
	return []control.Request{label}
}

func (e *Engine) examine(ctx context.Context, x *exam, model control.Model) (Report, error) {
	// The described name has its step, so a run that is still training cannot change underfoot.
	job := control.Job{Model: model.Name, Decoding: x.Decoding, Progress: x.Progress}
	for _, document := range x.documents {
		job.Items = append(job.Items, control.Item{Document: document.Text, Requests: x.requests(model, document)})
	}
	outputs, err := e.Summarize(ctx, job)
	if err != nil {
		return Report{}, err
	}
	report := x.newReport(model, outputs)
	if !x.SkipRouge {
		report.addRouge(x.Unicode)
	}
	if !x.SkipBERTScore {
		if err := e.addBERTScore(ctx, x, &report); err != nil {
			return Report{}, err
		}
	}
	report.addFigures()
	return report, nil
}
