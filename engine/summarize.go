package engine

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/engine/internal/decode"
	"reins/models/tensor"
)

const (
	// A batch takes documents until it has this many of them, or of hypotheses.
	batchDocuments  = 16
	batchHypotheses = 40
	maxBeam         = 32
)

// Summarize returns, for each item of the job, an output for each of its
// requests. An item without requests gets one output, with none.
func (e *Engine) Summarize(ctx context.Context, job control.Job) ([][]control.Output, error) {
	model, err := e.resolve(job.Model)
	if err != nil {
		return nil, err
	}
	work, err := newSummarizing(job, model)
	if err != nil {
		return nil, err
	}
	e.busy.Lock()
	defer e.busy.Unlock()
	err = e.compute(func(s *tensor.Scope) (err error) {
		if e.loaded == nil || e.loaded.identity != model.identity() {
			e.unload()
			if e.loaded, err = model.load(ctx, s, job.Progress); err != nil {
				return err
			}
		}
		return work.run(ctx, s, e.loaded.writer)
	})
	if err != nil {
		return nil, err
	}
	return work.outputs, nil
}

func (e *Engine) unload() {
	if e.loaded != nil {
		e.loaded.Free()
		e.loaded = nil
	}
}

// summarizing is a job under way.
type summarizing struct {
	control.Job
	options    decode.Options
	plainWords int
	// longest is the most tokens that any summary may have.
	longest int
	// outputs start out holding only their requests.
	outputs [][]control.Output
}

func newSummarizing(job control.Job, model resolved) (*summarizing, error) {
	if job.Decoding.Beam < 0 || job.Decoding.Beam > maxBeam {
		return nil, invalid("cannot use a beam of %d: widths go from 1 to %d", job.Decoding.Beam, maxBeam)
	}
	work := &summarizing{Job: job, plainWords: model.settings.Decoding.PlainWords, options: decode.Options{
		MaxTokens: model.settings.Decoding.MaxTokens, Beam: cmp.Or(job.Decoding.Beam, model.Beam),
		Strict: job.Decoding.Strict, BlockTrigrams: job.Decoding.BlockTrigrams,
	}}
	for _, item := range job.Items {
		if strings.TrimSpace(item.Document) == "" {
			return nil, errors.New("the document is empty, so there is nothing to summarize")
		}
		outputs := make([]control.Output, max(len(item.Requests), 1))
		for i, request := range item.Requests {
			if err := model.Accepts(request, job.Decoding); err != nil {
				return nil, err
			}
			outputs[i].Request = request
			work.longest = max(work.longest, work.options.Limit(work.told(request)))
		}
		work.outputs = append(work.outputs, outputs)
	}
	return work, nil
}

// told is what the model hears of a request. Its output is judged by the request alone.
func (w *summarizing) told(request control.Request) control.Request {
	if !request.AsksLength() && len(request.Entities) == 0 && request.Abstractiveness <= 1 {
		request.Words = w.plainWords
	}
	return request
}

func (w *summarizing) run(ctx context.Context, s *tensor.Scope, writer decode.Writer) error {
	err := writer.Policy.Fits(writer.SourceTokens, w.longest)
	for first := 0; first < len(w.Items) && err == nil; {
		reporter(w.Progress).say(control.Progress{Activity: "summarizing", Done: int64(first), Total: int64(len(w.Items))})
		end, hypotheses := first, 0
		for ; end < len(w.Items) && end-first < batchDocuments && hypotheses < batchHypotheses; end++ {
			hypotheses += len(w.outputs[end]) * w.options.Beam
		}
		s.Nested(func(s *tensor.Scope) { err = w.writeBatch(ctx, s, writer, first, end) })
		tensor.Trim()
		first = end
	}
	return err
}

// writeBatch summarizes the items from first up to end.
func (w *summarizing) writeBatch(ctx context.Context, s *tensor.Scope, writer decode.Writer, first, end int) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	var plan decode.Plan
	var places []control.Partial
	var episodes []control.Episode
	var warnings [][]string
	for i := first; i < end; i++ {
		document := w.Items[i].Document
		tokenized := writer.Tokenized && corpus.Tokenized([]corpus.Document{{Text: document}})
		for j, output := range w.outputs[i] {
			writer.Add(&plan, document, w.told(output.Request), 0)
			places, warnings = append(places, control.Partial{Item: i, Request: j}), append(warnings, writer.Warnings(document, output.Request))
			episodes = append(episodes, control.Episode{Document: document, Request: output.Request, Bins: writer.Bins, Tokenized: tokenized})
		}
	}
	show := func(row int, text string, done, capped bool) {
		partial := places[row]
		episodes[row].Summary = text
		partial.Output, partial.Done = control.Judge(episodes[row]), done
		partial.Output.SourceCut, partial.Output.Capped = plan.Sources[plan.Rows[row].Source].Cut, capped
		partial.Output.Warnings = warnings[row]
		w.outputs[partial.Item][partial.Request] = partial.Output
		if w.Partial != nil {
			w.Partial(partial)
		}
	}
	options := w.options
	options.Finished = func(row int, result decode.Result) { show(row, result.Text, true, result.Capped) }
	if w.Partial != nil {
		options.Partial = func(row int, text string) { show(row, text, false, false) }
	}
	_, err := writer.Write(ctx, s, writer.Read(s, plan.Sources, 0), plan.Rows, options)
	return err
}
