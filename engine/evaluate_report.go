package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/engine/internal/drafts"
	"reins/engine/report"
)

// marking is an output being scored.
type marking struct {
	*ScoredOutput
	system *examinee
	// episode asks for the names that the output is measured on, even where its system was not asked.
	episode control.Episode
	// set is shared by a system's outputs for the same bin or position, which the paper scores as one run.
	set int
}

// startReports gives every system a report without scores, and lists all their outputs
// by document, so that texts which are the same are scored close together.
func (x *exam) startReports() (markings []marking) {
	type run struct{ system, position, turn int }
	sets := map[run]int{}
	for i, system := range x.systems {
		system.report = x.newReport(system, x.uniqueName(i))
		system.report.Outputs = make([]ScoredOutput, len(slices.Concat(system.answers...)))
		next, strangers := 0, 0
		for t, task := range x.tasks {
			for turn, output := range system.answers[t] {
				key := run{i, task.position, turn}
				if _, seen := sets[key]; !seen {
					sets[key] = len(sets)
				}
				m := marking{ScoredOutput: &system.report.Outputs[next], system: system, set: sets[key]}
				x.fill(&m, task, output)
				if x.plays(control.Entity) && !slices.Equal(m.Names, task.topic.Names) {
					strangers++
				}
				markings, next = append(markings, m), next+1
			}
		}
		if strangers > 0 {
			x.warnf("%d outputs of %s were asked for other names than the reference's, and are measured on their own", strangers, system.Name)
		}
	}
	slices.SortStableFunc(markings, func(a, b marking) int { return a.Document - b.Document })
	return markings
}

// uniqueName numbers a system that has the name of an earlier one.
func (x *exam) uniqueName(index int) string {
	name, count := x.systems[index].Name, 1
	for _, earlier := range x.systems[:index] {
		if earlier.Name == name {
			count++
		}
	}
	if count == 1 {
		return name
	}
	return fmt.Sprintf("%s #%d", name, count)
}

func (x *exam) fill(m *marking, task examTask, output control.Output) {
	r, topic, measured := &m.system.report, task.topic, output.Request
	if len(measured.Entities) == 0 {
		measured.Entities = topic.Names
	}
	topic.Names = slices.DeleteFunc(slices.Clone(topic.Names), func(name string) bool {
		return !slices.ContainsFunc(measured.Entities, func(asked string) bool { return strings.EqualFold(asked, name) })
	})
	m.episode = x.episode(m.system, task, measured, output.Summary)
	m.episode.Questions = topic.Questions()
	*m.ScoredOutput = ScoredOutput{
		Model: r.Model.Name, ID: x.documents[task.document].ID, Document: task.document, Position: task.position,
		Names: measured.Entities, Decoding: r.Decoding, Output: output, References: task.references,
	}
	if output.Request.Length > 0 {
		m.Bins = r.Model.Bins
	}
}

func (x *exam) episode(system *examinee, task examTask, request control.Request, summary string) control.Episode {
	return control.Episode{
		Document: x.documents[task.document].Text, References: task.references, Request: request, Summary: summary, Bins: system.Bins,
		// A model that learnt raw text attaches its punctuation, whatever it reads.
		Tokenized: x.tokenized && (system.Tokenized || system.cuts), Exact: system.Rewrites,
	}
}

func (x *exam) newReport(system *examinee, name string) Report {
	r := Report{
		Model: system.Model, File: system.file, Corpus: x.corpusName, Split: x.Split, Reading: x.reading,
		Requests: x.Requests, Controls: x.Controls, Decoding: x.Decoding, Seed: x.Seed,
	}
	r.Model.Name, r.Decoding = name, system.Decodes(x.Decoding)
	r.Documents = len(slices.CompactFunc(slices.Clone(x.tasks), func(a, b examTask) bool { return a.document == b.document }))
	if system.file != "" {
		r.Requests, r.Decoding = report.Given, system.rows[0].Decoding
	}
	if r.Cut = system.cuts || system.cutAfter || r.Decoding.Cut; system.cuts {
		r.Decoding = control.Decoding{}
	}
	if !slices.ContainsFunc(control.Controls(), system.wasAsked) || x.measuresUnasked(system) {
		r.Requests = report.None
	}
	r.Signatures = x.signatures(system, r)
	return r
}

func (s *examinee) wasAsked(name string) bool {
	return slices.ContainsFunc(s.answers, func(outputs []control.Output) bool {
		return slices.ContainsFunc(outputs, func(o control.Output) bool { return o.Request.Asks(name) })
	})
}

func (x *exam) draftsSignature(system *examinee) string {
	given := len(slices.DeleteFunc(slices.Clone(x.documents), func(d corpus.Document) bool { return d.Draft == "" }))
	if given == len(x.documents) {
		return fmt.Sprintf("drafts|given:%d", given)
	}
	return fmt.Sprintf("drafts|given:%d|drafter:%s", given, cmp.Or(system.Drafts, drafts.Default))
}

// signatures leaves those of the scores to whatever computes them.
func (x *exam) signatures(system *examinee, r Report) (s report.Signatures) {
	references, tokens := "whole", "split-off"
	if x.Requests == report.Positions {
		references = "document-sentences"
	} else if x.plays(control.Entity) {
		references = "filtered"
	}
	if x.tokenized && (system.Tokenized || system.cuts) {
		tokens = "as-given"
	}
	s.Data = fmt.Sprintf("data|corpus:%.12s|split:%s|documents:%d|references:%s", x.corpusHash, x.Split, r.Documents, references) + readingSignature(x.reading)
	s.Text = "text|words:whitespace|punctuation:" + tokens
	if r.Decoding != (control.Decoding{}) && r.Decoding != (control.Decoding{Cut: true}) {
		s.Decoding = fmt.Sprintf("decoding|beam:%d|strict:%t|block-trigrams:%t", cmp.Or(r.Decoding.Beam, 1), r.Decoding.Strict, r.Decoding.BlockTrigrams)
		if r.Decoding.BestOf > 0 {
			s.Decoding += fmt.Sprintf("|best-of:%d", r.Decoding.BestOf)
		}
		if system.file == "" && x.precision != "float32" {
			s.Decoding += "|precision:" + x.precision
		}
	}
	if system.wasAsked(control.Length) {
		s.Length = x.lengthSignature(system)
	}
	if system.Rewrites && system.file == "" {
		s.Drafts = x.draftsSignature(system)
	}
	if system.wasAsked(control.Abstractiveness) {
		s.Abstractiveness = fmt.Sprintf("abstractiveness|bin-2:%s|document:whole|punctuation:%s", control.DensityRange(2), tokens)
	}
	if x.plays(control.Entity) {
		s.Entities = "entities|case:ignored|" + x.taggerSignature
	} else if system.wasAsked(control.Entity) {
		s.Entities = "entities|case:ignored|names:given"
	}
	return s
}
