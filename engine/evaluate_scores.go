package engine

import (
	"context"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/engine/internal/reward"
	"reins/engine/report"
	"reins/metrics"
	"reins/models/tensor"
)

// episodesAtOnce are put to the answerer between two reports of progress.
const episodesAtOnce = 32

// checkScorers fetches and checks the models that will score, by scoring nothing.
func (e *Engine) checkScorers(ctx context.Context, x *exam) error {
	return e.scoreWithModels(ctx, x, nil)
}

func (e *Engine) scoreAnswers(ctx context.Context, x *exam) error {
	markings := x.startReports()
	if err := e.scoreWithModels(ctx, x, markings); err != nil {
		return err
	}
	if x.Computes(report.Rouge) {
		x.addRouge(markings)
	}
	for _, m := range markings {
		m.addAppearance()
		x.addCosts(m)
	}
	return nil
}

func (e *Engine) scoreWithModels(ctx context.Context, x *exam, markings []marking) error {
	comparisons := make([]reward.Comparison, len(markings))
	for i, m := range markings {
		comparisons[i] = reward.Comparison{Candidate: m.Summary, References: m.References, Set: m.set}
	}
	if x.Computes(report.BERTScore) {
		similarities, signature, err := e.similarities(ctx, bertScoreMeasure, x.Encoder, comparisons, x.Progress)
		if err != nil {
			return err
		}
		for i, m := range markings {
			m.BERTScore, m.system.report.Signatures.BERTScore = new(100*similarities[i].Value), signature
			m.system.report.Counts.BERTScoreCut += similarities[i].Cut
		}
	}
	if x.Computes(report.MoverScore) {
		similarities, signature, err := e.similarities(ctx, moverScoreMeasure, x.MoverEncoder, comparisons, x.Progress)
		if err != nil {
			return err
		}
		for i, m := range markings {
			m.MoverScore, m.system.report.Signatures.MoverScore = new(100*similarities[i].Value), signature
			m.system.report.Counts.MoverScoreCut += similarities[i].Cut
		}
	}
	if !x.asksQuestions() {
		return nil
	}
	return e.compute(func(s *tensor.Scope) error {
		answerer, err := e.loadAnswerer(ctx, s, x.Answerer, x.Progress)
		if err != nil {
			return err
		}
		defer answerer.Free()
		for _, system := range x.systems {
			system.report.Signatures.QA = "qa|f1:squad|" + answerer.Signature()
		}
		return x.askQuestions(ctx, answerer, markings)
	})
}

func (x *exam) asksQuestions() bool { return x.Computes(report.QA) && x.plays(control.Entity) }

func (x *exam) askQuestions(ctx context.Context, answerer control.Answerer, markings []marking) error {
	for first := 0; first < len(markings) && ctx.Err() == nil; first += episodesAtOnce {
		x.Progress(control.Progress{Activity: "answering questions", Done: int64(first), Total: int64(len(markings))})
		batch := markings[first:min(first+episodesAtOnce, len(markings))]
		episodes := make([]control.Episode, len(batch))
		for i, m := range batch {
			episodes[i] = m.episode
		}
		if err := control.Ask(answerer, episodes); err != nil {
			return err
		}
		for i, episode := range episodes {
			batch[i].episode = episode
		}
	}
	return context.Cause(ctx)
}

func (x *exam) addRouge(markings []marking) {
	dropped := map[*examinee]int{}
	for _, m := range markings {
		references := slices.Clone(m.References)
		for i, reference := range references {
			// A corpus's own sentence breaks are better than found ones.
			if !strings.Contains(reference, "\n") {
				references[i] = sentenceLines(reference)
			}
		}
		rouge := x.rouge(m.Summary, references)
		m.SetRouge(rouge)
		if rouge.Dropped {
			dropped[m.system]++
		}
	}
	for _, system := range x.systems {
		r := &system.report
		r.Signatures.Rouge = x.rougeSignature()
		if dropped[system] > 0 {
			x.warnf(report.IgnoredLetters+" in scoring %d of %s's %d outputs; its unicode option keeps them",
				dropped[system], r.Model.Name, len(r.Outputs))
		}
	}
}

func sentenceLines(text string) string { return strings.Join(metrics.Sentences(text), "\n") }

func (m marking) addAppearance() {
	share := func(names []string, found func(summary, name string) bool) *float64 {
		if len(names) == 0 {
			return nil
		}
		present := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !found(m.Summary, name) })
		return new(100 * float64(len(present)) / float64(len(names)))
	}
	m.AppearPercent = share(m.Names, control.Names)
	m.AppearSubstringPercent = share(m.Names, func(summary, name string) bool {
		return strings.Contains(strings.ToLower(strings.Join(strings.Fields(summary), " ")), strings.ToLower(name))
	})
	if m.Position > 1 {
		sentences := metrics.Sentences(m.episode.Document)
		m.AppearDeepPercent = share(control.Missing(strings.Join(sentences[:2], " "), m.Names), control.Names)
	}
}

func (x *exam) addCosts(m marking) {
	m.Costs = map[string]float64{}
	for _, constraint := range x.constraints {
		if !x.bears(constraint.Name, m.episode) {
			continue
		}
		if cost := constraint.Cost(m.episode); !cost.Moot {
			m.Costs[constraint.Name] = cost.Value
		}
	}
	if cost, judged := m.Costs[control.QA]; judged {
		m.QAF1 = new(max(0, -100*cost))
	}
}

// bears is false where a constraint has no place in the evaluation, yet would not call itself moot.
func (x *exam) bears(constraint string, episode control.Episode) bool {
	switch constraint {
	case control.QA:
		// Without questions, an empty summary would count for its system alone, and unpair the documents.
		return x.asksQuestions() && len(episode.Questions) > 0
	case control.Length:
		// An output is already cut to its budget.
		return episode.Request.Bytes == 0
	case control.RepeatedWords, control.Dangling:
		return x.fixesLength() || slices.ContainsFunc(x.systems, func(system *examinee) bool { return system.Rewrites })
	case control.Conjunction, control.RunOn, control.UnsupportedWords:
		return x.plays(control.Abstractiveness) || episode.Request.Asks(control.Abstractiveness)
	}
	return true
}
