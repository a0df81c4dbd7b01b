package audit

import (
	"strings"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/metrics"
)

// The first documents, up to so many or so many bytes, show how a corpus is written.
const (
	openingDocuments = 1000
	openingBytes     = 16 << 20
)

// entry is what is kept of a document.
type entry struct {
	Member
	// fileSplit is Member's Split before the seed has divided anything.
	fileSplit   string
	fingerprint fingerprint
	words       int
	// summaryWords is the sum over its summaries, and targetWords the length of the first as training has it.
	summaries, summaryWords, targetWords int
}

// tally gathers the documents as they pass.
type tally struct {
	entries                     []entry
	documentWords, summaryWords counts
	folder                      folder

	// opening waits until the form is settled.
	opening     []corpus.Row
	openingSize int
	settled     bool
	form        corpus.Form

	// sample is nil when every document is measured as it passes.
	sample   *reservoir
	measures measures
}

func newTally(limit control.InputLimit, exact bool, seed int64) *tally {
	t := &tally{documentWords: counts{}, summaryWords: counts{}, measures: measures{limit: limit, tokens: counts{}}}
	if !exact {
		t.sample = newReservoir(seed, sampleDocuments, sampleBytes)
	}
	return t
}

func (t *tally) take(row corpus.Row) {
	if t.settled {
		t.count(row)
		return
	}
	t.opening, t.openingSize = append(t.opening, row), t.openingSize+len(row.Document.Text)
	if len(t.opening) == openingDocuments || t.openingSize >= openingBytes {
		t.settle()
	}
}

// settle judges the form, and fits a new model's tokens, by the documents so far. Then it counts them.
func (t *tally) settle() {
	if t.settled {
		return
	}
	documents, texts := make([]corpus.Document, len(t.opening)), make([]string, len(t.opening))
	for i, row := range t.opening {
		documents[i], texts[i] = row.Document, row.Document.Text
	}
	t.form, t.settled = corpus.Form{Tokenized: corpus.Tokenized(documents), Headlines: corpus.Headlines(documents)}, true
	if fit := t.measures.limit.Fit; fit != nil {
		fit(texts, t.form.Tokenized)
	}
	for _, row := range t.opening {
		t.count(row)
	}
	t.opening = nil
}

func (t *tally) count(row corpus.Row) {
	document := row.Document
	// An id may be a slice of its whole row, which it would keep in memory.
	e := entry{
		Member: Member{ID: strings.Clone(document.ID)}, fileSplit: row.Split,
		fingerprint: t.folder.fingerprint(document.Text), words: metrics.WordCount(document.Text), summaries: len(document.Summaries),
	}
	t.documentWords[e.words]++
	for _, summary := range document.Summaries {
		words := metrics.WordCount(summary)
		t.summaryWords[words]++
		e.summaryWords += words
	}
	p := pair{document.Text, t.form.Target(document)}
	e.targetWords = metrics.WordCount(p.target)
	t.entries = append(t.entries, e)
	if t.sample == nil {
		t.measures.add(p, t.form.Tokenized)
	} else {
		t.sample.offer(p)
	}
}
