// Package decode makes a policy write: greedily, by sampling or by beam search.
// It also scores given summaries, with the conditioning they would be written under.
package decode

import (
	"strings"

	"reins/engine/control"
	"reins/engine/internal/english"
	"reins/models/policy"
	"reins/models/tensor"
)

// Signal is the way a policy is told one part of a request.
type Signal string

// The signals. A control that a policy lacks has none.
const (
	// Token gives a length or an abstractiveness as one control token before the first step.
	Token Signal = "token"
	// Prefix puts the entities before the document.
	Prefix Signal = "prefix"
	// Countdown gives the words left at every step.
	Countdown Signal = "countdown"
	// Cues give, at every step, the words left and where copying on would lead,
	// the entities still owed, or the room left for copying.
	Cues Signal = "cues"
	// Stops is a Countdown under which a policy also learns how far to lean towards ending, and towards another word.
	Stops Signal = "stops"
	// Bytes gives the bytes left at every step.
	Bytes Signal = "bytes"
)

// Signals has one for each control.
type Signals struct{ Length, Entity, Abstractiveness Signal }

// Counting reports whether a length is given as the words left.
func (s Signals) Counting() bool {
	return s.Length == Countdown || s.Length == Cues || s.Length == Stops
}

// Additions returns the weights that a network needs to hear the signals.
func (s Signals) Additions(bins control.Bins) policy.Additions {
	additions := policy.Additions{
		// The weights of a leaning come with those of the outlook.
		Countdown: s.Counting() || s.Length == Bytes, Outlook: s.Length == Cues || s.Length == Stops,
		Prefix: s.Entity == Prefix, Coverage: s.Entity == Cues,
		DensityTokens: s.Abstractiveness == Token, Copying: s.Abstractiveness == Cues,
	}
	if s.Length == Token {
		additions.Bins = bins.Count()
	}
	return additions
}

// Writer is a policy with what it takes to put a request to it.
type Writer struct {
	Policy policy.Policy
	// Lean applies the inputs' hints to the logits that follow them. Only Cues and Stops need it.
	Lean func(s *tensor.Scope, logits *tensor.Tensor, inputs []policy.Input) *tensor.Tensor
	Signals
	Bins control.Bins
	// SourceTokens is how much of a document is read.
	SourceTokens int
	// Tokenized says that whitespace already separates the texts' tokens.
	Tokenized bool
	// Rewrites says that Policy is a policy.Rewriter and reads drafts. A count of words is then exact.
	Rewrites bool
	// BytesPerWord counts a word's space too.
	BytesPerWord float64
	// WordStarts is needed by Stops.
	WordStarts *WordStarts
}

// Row is one summary to write or score. Its seed also decides its random draws.
type Row struct {
	policy.Row
	Request control.Request
}

// Plan gathers rows and the sources that they need.
type Plan struct {
	Sources []*Source
	Rows    []Row
}

// Add plans a row that has no draft.
func (w Writer) Add(plan *Plan, document string, request control.Request, seed uint64) {
	w.AddWithDraft(plan, document, "", request, seed)
}

// AddWithDraft plans a row. It shares the source of the row before, unless that has other
// texts or the request changes what is read. A rewriter with no draft reads the lead words as one.
func (w Writer) AddWithDraft(plan *Plan, document, draft string, request control.Request, seed uint64) {
	const leadWords = 16
	if !w.Rewrites {
		draft = ""
	} else if strings.TrimSpace(draft) == "" {
		draft = english.FirstWords(document, leadWords)
	}
	var names []string
	if w.Entity == Prefix {
		names = request.Entities
	}
	source := &Source{document: document, Drafted: draft, names: names}
	prefixer, readsBins := w.Policy.(policy.Prefixer)
	if readsBins {
		source.bins = w.binTokens(request)
	}
	if last := len(plan.Sources) - 1; last < 0 || !plan.Sources[last].readsAs(source) {
		if w.Rewrites {
			source.Source = w.Policy.(policy.Rewriter).PromptWithDraft(document, draft, w.SourceTokens)
		} else {
			source.Source = w.Policy.Prompt(document, names, w.SourceTokens)
		}
		if readsBins {
			source.Source = prefixer.WithBins(source.Source, source.bins.length, source.bins.density)
		}
		source.Seed = ^seed
		plan.Sources = append(plan.Sources, source)
	}
	plan.Rows = append(plan.Rows, Row{Row: policy.Row{Source: len(plan.Sources) - 1, Seed: seed}, Request: request})
}

// binTokens are the bins of a request that are given as control tokens, or else 0.
type binTokens struct{ length, density int }

func (w Writer) binTokens(request control.Request) (bins binTokens) {
	if w.Length == Token {
		if bins.length = request.Length; request.Words != 0 {
			bins.length = w.Bins.Of(request.Words)
		}
	}
	if w.Abstractiveness == Token {
		bins.density = request.Abstractiveness
	}
	return bins
}

// Reading is sources that a policy has read. It lasts as long as its scope.
type Reading struct {
	policy.Encoding
	Sources []*Source
}

// Read encodes sources, dropping activations at the given rate.
func (w Writer) Read(s *tensor.Scope, sources []*Source, dropout float64) Reading {
	plain := make([]policy.Source, len(sources))
	for i, source := range sources {
		plain[i] = source.Source
	}
	return Reading{Encoding: w.Policy.Encode(s, plain, dropout), Sources: sources}
}

// logits maps states to the logits that follow their inputs.
func (w Writer) logits(s *tensor.Scope, states *tensor.Tensor, inputs []policy.Input) *tensor.Tensor {
	logits := w.Policy.Logits(s, states)
	switch {
	case w.Lean == nil:
		return logits
	case w.Length == Stops:
		return w.leanOnStops(s, logits, inputs)
	}
	return w.Lean(s, logits, inputs)
}

func policyRows(rows []Row) []policy.Row {
	plain := make([]policy.Row, len(rows))
	for i, row := range rows {
		plain[i] = row.Row
	}
	return plain
}
