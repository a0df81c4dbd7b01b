package engine

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/models/policy"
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
	sourceTokens int
	options      decode.Options
	// longest is the most tokens that any summary may have.
	longest int
	// outputs start out holding only their requests.
	outputs [][]control.Output
}

func newSummarizing(job control.Job, model resolved) (*summarizing, error) {
	if job.Decoding.Beam < 0 || job.Decoding.Beam > maxBeam {
		return nil, invalid("cannot use a beam of %d: widths go from 1 to %d", job.Decoding.Beam, maxBeam)
	}
	work := &summarizing{Job: job, sourceTokens: model.settings.Corpus.SourceTokens, options: decode.Options{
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
			work.longest = max(work.longest, work.options.Limit(request))
		}
		work.outputs = append(work.outputs, outputs)
	}
	return work, nil
}

func (w *summarizing) run(ctx context.Context, s *tensor.Scope, writer decode.Writer) error {
	err := writer.Policy.Fits(w.sourceTokens, w.longest)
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
	sources, cut := make([]policy.Source, end-first), make([]bool, end-first)
	var rows []decode.Row
	var places []control.Partial
	for i := range sources {
		sources[i].Tokens, cut[i] = writer.Policy.Prompt(w.Items[first+i].Document, w.sourceTokens)
		for j, output := range w.outputs[first+i] {
			rows = append(rows, decode.Row{Row: policy.Row{Source: i}, Request: output.Request})
			places = append(places, control.Partial{Item: first + i, Request: j})
		}
	}
	show := func(row int, text string, done, capped bool) {
		partial := places[row]
		partial.Output, partial.Done = writer.Bins.Judge(rows[row].Request, text), done
		partial.Output.SourceCut, partial.Output.Capped = cut[rows[row].Source], capped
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
	_, err := writer.Write(ctx, s, writer.Policy.Encode(s, sources, 0), rows, options)
	return err
}
