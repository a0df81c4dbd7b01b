// Package report holds what an evaluation is asked and what it finds: it sums up
// scored outputs, lists the figures, and keeps them on disk. It needs no cgo.
//
// It is not offered by itself: package engine has Evaluation, Report and ScoredOutput under the same names.
package report

import (
	"slices"

	"reins/engine/control"
	"reins/metrics"
)

// What the systems are asked.
const (
	// Reference asks for what each document's first reference is.
	Reference = "reference"
	// All asks for each length bin, and then each abstractiveness bin.
	All = "all"
	// Positions asks for the entities of sentences 1–2, 3–4, 5–6 and 7–8.
	Positions = "positions"
	// Bytes asks for the budget in Rouge.Bytes, and Words for each of Counts. Both cut a system that cannot be asked.
	Bytes = "bytes"
	Words = "words"
	// None and Given are found only in a Report: its system was asked nothing, or what its file says.
	None  = "none"
	Given = "given"
)

// The metrics that can be left out.
const (
	Rouge      = "rouge"
	BERTScore  = "bertscore"
	MoverScore = "moverscore"
	QA         = "qa"
)

// Requests lists the choices for Evaluation.Requests.
func Requests() []string { return []string{Reference, All, Positions, Bytes, Words} }

// Metrics lists the choices for Evaluation.Metrics.
func Metrics() []string { return []string{Rouge, BERTScore, MoverScore, QA} }

// DefaultMetrics are those of an Evaluation that names none.
func DefaultMetrics() []string { return []string{Rouge, BERTScore, QA} }

// Evaluation says which systems to measure, on what, and how.
type Evaluation struct {
	Model string
	// From, in place of Model, is a JSON Lines file of outputs.
	From string
	// Against are models or files of outputs, to measure on the same documents and references.
	Against []string
	// BinsOf is the model whose length bins the requests in files mean, where their rows do not say.
	BinsOf string

	// Corpus is a file or a folder; "" is the built-in sample.
	Corpus string
	// Split is "train", "valid", "test" or "all"; "" is "test".
	Split string
	// Limit, if positive, keeps only so many of the first documents.
	Limit int

	// Requests is one of Requests(). "" is Reference; but Positions for a file made
	// so, Words with Counts, and Bytes for a rewriter or the lead with Rouge.Bytes.
	Requests string
	// Counts are the numbers of words to ask for; without any, that of each first reference.
	Counts []int
	// Drafts names the drafter for documents without a draft; "" is each rewriter's own.
	Drafts string
	// Controls are those to ask for, by default all that the systems have. Entity
	// may be named for a model without it, which is then only measured on the names.
	Controls []string
	Decoding control.Decoding

	// Metrics are those to compute; nil is DefaultMetrics. QA applies only with entities.
	Metrics []string
	Rouge   metrics.RougeOptions
	// ReferenceBytes, if positive, cuts the references to this in place of Rouge.Bytes.
	ReferenceBytes int
	// Encoder is BERTScore's and MoverEncoder MoverScore's. These, Tagger and
	// Answerer are hub names or folders, and "" is the default.
	Encoder, MoverEncoder, Tagger, Answerer string
	// Seed decides the intervals and p-values, and no other figure.
	Seed uint64
	// Progress, if set, hears of downloads, loading, decoding and scoring.
	Progress func(control.Progress)
}

// Computes reports whether the evaluation asks for a metric.
func (e Evaluation) Computes(metric string) bool {
	if e.Metrics == nil {
		return slices.Contains(DefaultMetrics(), metric)
	}
	return slices.Contains(e.Metrics, metric)
}
