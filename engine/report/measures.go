package report

import (
	"slices"
	"strings"

	"reins/engine/control"
)

// measure is something that has a value for an output, and so a mean.
type measure struct {
	name, label string
	decimals    int
	// of is nil where the measure does not apply.
	of        func(*ScoredOutput) *float64
	set       func(*Means, float64)
	signature func(Signatures) string
}

// The measures of the outputs for one bin, beside their bin %, and of those for one position.
var (
	binMeasures      = []string{"rouge1", "bertscore", "moverscore", "density", "words", "unsupported_percent"}
	positionMeasures = []string{"appear_percent", "qa_f1"}
)

// measures are in the order of display. Costs follow them.
var measures = []measure{
	score("rouge1", "ROUGE-1", byRouge, func(s *Scores) **float64 { return &s.Rouge1 }),
	score("rouge2", "ROUGE-2", byRouge, func(s *Scores) **float64 { return &s.Rouge2 }),
	score("rougeL", "ROUGE-L", byRouge, func(s *Scores) **float64 { return &s.RougeL }),
	score("rougeLsum", "ROUGE-Lsum", byRouge, func(s *Scores) **float64 { return &s.RougeLsum }),
	score("rouge1_recall", "ROUGE-1 recall", byRouge, func(s *Scores) **float64 { return &s.Rouge1Recall }),
	score("rouge2_recall", "ROUGE-2 recall", byRouge, func(s *Scores) **float64 { return &s.Rouge2Recall }),
	score("rougeL_recall", "ROUGE-L recall", byRouge, func(s *Scores) **float64 { return &s.RougeLRecall }),
	score("rougeLsum_recall", "ROUGE-Lsum recall", byRouge, func(s *Scores) **float64 { return &s.RougeLsumRecall }),
	score("bertscore", "BERTScore", func(s Signatures) string { return s.BERTScore }, func(s *Scores) **float64 { return &s.BERTScore }),
	score("moverscore", "MoverScore", func(s Signatures) string { return s.MoverScore }, func(s *Scores) **float64 { return &s.MoverScore }),
	binPercent(control.Length, control.Abstractiveness),
	{
		name: "exact_percent", label: "exact words %", decimals: 2, signature: byLength,
		of:  func(o *ScoredOutput) *float64 { return percentIf(o.Request.Words > 0, o.Words == o.Request.Words) },
		set: func(m *Means, mean float64) { m.ExactPercent = &mean },
	},
	{
		name: "overrun_percent", label: "overrun %", decimals: 2, signature: byLength,
		of:  func(o *ScoredOutput) *float64 { return percentIf(o.Request.Bytes > 0, o.Overrun) },
		set: func(m *Means, mean float64) { m.OverrunPercent = &mean },
	},
	score("appear_percent", "appear %", byEntities, func(s *Scores) **float64 { return &s.AppearPercent }),
	score("appear_substring_percent", "appear %, as substrings", byEntities, func(s *Scores) **float64 { return &s.AppearSubstringPercent }),
	score("appear_deep_percent", "appear %, past sentence 2", byEntities, func(s *Scores) **float64 { return &s.AppearDeepPercent }),
	score("qa_f1", "QA-F1", func(s Signatures) string { return s.QA }, func(s *Scores) **float64 { return &s.QAF1 }),
	{
		name: "words", label: "words", decimals: 1, signature: byText,
		of:  func(o *ScoredOutput) *float64 { return new(float64(o.Words)) },
		set: func(m *Means, mean float64) { m.Words = &mean },
	},
	{
		name: "density", label: "density", decimals: 2, signature: byText,
		of:  func(o *ScoredOutput) *float64 { return &o.Density },
		set: func(m *Means, mean float64) { m.Density = &mean },
	},
	{
		name: "unsupported_percent", label: "unsupported %", decimals: 2, signature: byText,
		of:  func(o *ScoredOutput) *float64 { return new(percent(len(o.Unsupported) > 0)) },
		set: func(m *Means, mean float64) { m.UnsupportedPercent = &mean },
	},
	{
		name: "whole_percent", label: "whole, unrepeated %", decimals: 2, signature: byText,
		of: func(o *ScoredOutput) *float64 {
			return new(percent(o.Words > 0 && o.Costs[control.Ending] == 0 && o.Costs[control.Trigram] == 0))
		},
		set: func(m *Means, mean float64) { m.WholePercent = &mean },
	},
}

func byText(s Signatures) string     { return s.Text }
func byRouge(s Signatures) string    { return s.Rouge }
func byLength(s Signatures) string   { return s.Length }
func byEntities(s Signatures) string { return s.Entities }

// score is a measure that an output and its mean hold in the same field.
func score(name, label string, signature func(Signatures) string, field func(*Scores) **float64) measure {
	return measure{
		name: name, label: label, decimals: 2, signature: signature,
		of:  func(o *ScoredOutput) *float64 { return *field(&o.Scores) },
		set: func(m *Means, mean float64) { *field(&m.Scores) = &mean },
	}
}

// binPercent is the share of an output's requests, in the given controls, that it meets.
func binPercent(controls ...string) measure {
	return measure{
		name: "bin_percent", label: "bin %", decimals: 2,
		of: func(o *ScoredOutput) *float64 {
			var met, asked float64
			for _, name := range controls {
				if o.Request.Asks(name) {
					met, asked = met+percent(o.Meets(name)), asked+1
				}
			}
			if asked == 0 {
				return nil
			}
			return new(met / asked)
		},
		set: func(m *Means, mean float64) { m.BinPercent = &mean },
		signature: func(s Signatures) string {
			var used []string
			for _, b := range binnedControls {
				if slices.Contains(controls, b.name) {
					used = append(used, b.signature(s))
				}
			}
			return strings.TrimSpace(strings.Join(used, " "))
		},
	}
}

func cost(name string) measure {
	return measure{
		name: "costs." + name, label: name + " cost", decimals: 4,
		of: func(o *ScoredOutput) *float64 {
			if value, judged := o.Costs[name]; judged {
				return &value
			}
			return nil
		},
		set: func(m *Means, mean float64) {
			if m.Costs == nil {
				m.Costs = map[string]float64{}
			}
			m.Costs[name] = mean
		},
		signature: func(s Signatures) string {
			switch name {
			case control.Length:
				return s.Length
			case control.Abstractiveness:
				return s.Abstractiveness
			case control.Appear, control.EntityRepetition:
				return s.Entities
			case control.QA:
				return s.QA
			}
			return s.Text
		},
	}
}

// Measure returns the output's value of a measure, by the name that its mean has. It is nil where that does not apply.
func (o *ScoredOutput) Measure(name string) *float64 {
	if m, known := findMeasure(name); known {
		return m.of(o)
	}
	return nil
}

func measuresNamed(names []string) []measure {
	named := make([]measure, len(names))
	for i, name := range names {
		named[i] = measures[slices.IndexFunc(measures, func(m measure) bool { return m.name == name })]
	}
	return named
}

func percentIf(applies, yes bool) *float64 {
	if !applies {
		return nil
	}
	return new(percent(yes))
}

func percent(yes bool) float64 {
	if yes {
		return 100
	}
	return 0
}
