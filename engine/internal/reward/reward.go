package reward

import (
	"strings"

	"reins/engine/control"
	"reins/engine/internal/english"
	"reins/metrics"
	"reins/models/tensor"
)

// rewardWords is how much of each text the paper's reward reads.
const rewardWords = 200

// Func gives the reward of each episode's summary. An episode has one reference.
type Func func(s *tensor.Scope, episodes []control.Episode) []float64

// Reward is the paper's: BERTScore F1 on the first 200 words of each text.
func (b *BERTScore) Reward(s *tensor.Scope, episodes []control.Episode) []float64 {
	summaries, references := make([]string, len(episodes)), make([]string, len(episodes))
	for i, episode := range episodes {
		summaries[i], references[i] = english.FirstWords(episode.Summary, rewardWords), english.FirstWords(episode.References[0], rewardWords)
	}
	scores, _ := b.F1(s, summaries, references)
	return scores
}

// Rouge is the mean F1 of ROUGE-1, ROUGE-2 and ROUGE-L. It needs no model.
func Rouge(_ *tensor.Scope, episodes []control.Episode) []float64 {
	return meanRouge(episodes, func(s metrics.Score) float64 { return s.F1 })
}

// Recall is Rouge by recall, for summaries whose length is fixed. F1 would pay for filling that with punctuation.
func Recall(_ *tensor.Scope, episodes []control.Episode) []float64 {
	return meanRouge(episodes, func(s metrics.Score) float64 { return s.Recall })
}

// RougeEnt is summary-level ROUGE-L F1, with the words of the names asked for weighing double.
func RougeEnt(_ *tensor.Scope, episodes []control.Episode) []float64 {
	lines := func(text string) string { return strings.Join(metrics.Sentences(text), "\n") }
	rewards := make([]float64, len(episodes))
	for i, e := range episodes {
		rewards[i] = metrics.RougeLsumOfNames(lines(e.Summary), lines(e.References[0]), e.Request.Entities, metrics.RougeOptions{Unicode: true}).F1
	}
	return rewards
}

func meanRouge(episodes []control.Episode, part func(metrics.Score) float64) []float64 {
	rewards := make([]float64, len(episodes))
	for i, episode := range episodes {
		scores := metrics.Rouge(episode.Summary, episode.References, metrics.RougeOptions{Unicode: true})
		rewards[i] = (part(scores.Rouge1) + part(scores.Rouge2) + part(scores.RougeL)) / 3
	}
	return rewards
}
