package sessions

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
)

// Term is one constraint's part in a sample's advantage, which it lowers by Lambda × Cost.
type Term struct {
	Name         string
	Lambda, Cost float64
	// Moot is true if the constraint had nothing to judge, and charged its threshold.
	Moot bool
}

// Terms returns the sum in Advantage = Reward − Σ λ·cost − Baseline, by name.
func (s Sample) Terms() []Term {
	var terms []Term
	for _, name := range slices.Sorted(maps.Keys(s.Costs)) {
		terms = append(terms, Term{Name: name, Lambda: s.Lambdas[name], Cost: s.Costs[name]})
	}
	for _, name := range slices.Sorted(maps.Keys(s.Moot)) {
		terms = append(terms, Term{Name: name, Lambda: s.Lambdas[name], Cost: s.Moot[name], Moot: true})
	}
	return terms
}

// Penalised is Reward − Σ λ·cost. The worst sample has the least.
func (s Sample) Penalised() float64 {
	value := s.Reward
	for _, term := range s.Terms() {
		value -= term.Lambda * term.Cost
	}
	return value
}

// span is a line of the samples' index: where one update's or validation's samples lie, or a resume.
type span struct {
	Step       int   `json:"step"`
	Validation bool  `json:"validation,omitempty"`
	Resume     bool  `json:"resume,omitempty"`
	Offset     int64 `json:"offset"`
	Size       int64 `json:"size,omitempty"`
}

func (s span) holds(sample Sample) bool {
	return s.Step == sample.Step && s.Validation == sample.Validation
}

// AppendSamples records summaries written during training. All those of an
// update or a validation come in one call, and replace any recorded for it before.
func (w *Writer) AppendSamples(samples []Sample) (err error) {
	w.samplesMutex.Lock()
	defer w.samplesMutex.Unlock()
	for len(samples) > 0 {
		place, count := span{Step: samples[0].Step, Validation: samples[0].Validation}, 1
		for count < len(samples) && place.holds(samples[count]) {
			count++
		}
		if place.Offset, err = w.samples.Seek(0, io.SeekEnd); err != nil {
			return err
		}
		if err := appendLines(w.samples, samples[:count]); err != nil {
			return err
		}
		end, err := w.samples.Seek(0, io.SeekEnd)
		if err != nil {
			return err
		}
		place.Size, samples = end-place.Offset, samples[count:]
		if err := appendLines(w.index, []span{place}); err != nil {
			return err
		}
	}
	return nil
}

// markResume voids the samples and pin results of later steps.
func (w *Writer) markResume(step int) error {
	w.samplesMutex.Lock()
	defer w.samplesMutex.Unlock()
	end, err := w.samples.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	return errors.Join(
		appendLines(w.index, []span{{Step: step, Resume: true, Offset: end}}),
		appendLines(w.pinned, []pinnedLine{{PinResult: PinResult{Step: step}, Resume: true}}))
}

// SamplesAt returns the samples of one step, without any that a resume undid:
// the update's, worst first, and then the validation's. It reads only those.
func (r *Run) SamplesAt(step int) ([]Sample, error) {
	spans, damage := r.spans()
	var samples []Sample
	for _, place := range spans {
		if place.Step != step {
			continue
		}
		more, err := r.readSpan(place)
		if !place.Validation {
			slices.SortStableFunc(more, func(a, b Sample) int { return cmp.Compare(a.Penalised(), b.Penalised()) })
		}
		samples, damage = append(samples, more...), cmp.Or(damage, err)
	}
	return samples, damage
}

// SampledSteps lists the steps that have samples, in order. A long run leaves some out.
func (r *Run) SampledSteps() ([]int, error) {
	spans, err := r.spans()
	steps := make([]int, len(spans))
	for i, place := range spans {
		steps[i] = place.Step
	}
	return slices.Compact(steps), err
}

// spans returns those that still hold, in order of step.
func (r *Run) spans() ([]span, error) {
	indexed, indexErr := readLines[span](r.path(indexFile))
	end := int64(1 << 62)
	if len(indexed) > 0 {
		end = indexed[0].Offset
	}
	unindexed, err := r.scanSamples(end)
	var spans []span
	for _, next := range append(unindexed, indexed...) {
		for len(spans) > 0 && next.undoes(spans[len(spans)-1]) {
			spans = spans[:len(spans)-1]
		}
		if !next.Resume {
			spans = append(spans, next)
		}
	}
	return spans, cmp.Or(indexErr, err)
}

// undoes reports whether an earlier span was replayed. A step's update comes before its validation.
func (s span) undoes(earlier span) bool {
	return earlier.Step > s.Step || earlier.Step == s.Step && !s.Resume && (earlier.Validation || !s.Validation)
}

// scanSamples finds the spans before an offset, for a run that began without an index.
func (r *Run) scanSamples(end int64) (spans []span, err error) {
	file, err := os.Open(r.path(samplesFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lines := bufio.NewReader(io.LimitReader(file, end))
	for offset := int64(0); ; {
		line, size, err := readLine(lines)
		if errors.Is(err, io.EOF) {
			return spans, nil
		}
		if err != nil {
			return spans, err
		}
		var next span
		if decodeLine(line, &next) == nil {
			if last := len(spans) - 1; last < 0 || spans[last].Step != next.Step || spans[last].Validation != next.Validation {
				spans = append(spans, span{Step: next.Step, Validation: next.Validation, Offset: offset})
			}
			last := &spans[len(spans)-1]
			last.Size = offset + size - last.Offset
		}
		offset += size
	}
}

func (r *Run) readSpan(place span) (samples []Sample, damage error) {
	file, err := os.Open(r.path(samplesFile))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.NewSectionReader(file, place.Offset, min(place.Size, largestFile)))
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(text) {
		var sample Sample
		if err := json.Unmarshal(line, &sample); err != nil || !place.holds(sample) {
			damage = fmt.Errorf("%s: a sample of step %d is damaged, or is not where %s says", file.Name(), place.Step, indexFile)
			continue
		}
		samples = append(samples, sample)
	}
	return samples, damage
}
