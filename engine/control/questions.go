package control

import (
	"fmt"
	"slices"
	"strings"

	"reins/metrics"
)

// Mask stands for the answer in a cloze question.
const Mask = "[MASK]"

// Question is a sentence with Mask where its answer stood.
type Question struct {
	Text, Answer string
}

// Answerer extracts answers from texts.
type Answerer interface {
	// Answer returns, for each question, a part of the context at the same index, or "" for no answer.
	Answer(questions, contexts []string) ([]string, error)
}

// Ask puts each episode's Questions to its summary, and keeps the answers in it for the QA cost.
func Ask(answerer Answerer, episodes []Episode) error {
	type query struct{ question, context string }
	places := map[query][]*string{}
	var questions, contexts []string
	for i := range episodes {
		e := &episodes[i]
		e.answers = make([]string, len(e.Questions))
		for j, question := range e.Questions {
			if !couldScore(e.Summary, question.Answer) {
				continue
			}
			q := query{question.Text, e.Summary}
			if places[q] == nil {
				questions, contexts = append(questions, q.question), append(contexts, q.context)
			}
			places[q] = append(places[q], &e.answers[j])
		}
	}
	if len(questions) == 0 {
		return nil
	}
	answers, err := answerer.Answer(questions, contexts)
	if err != nil {
		return err
	}
	if len(answers) != len(questions) {
		return fmt.Errorf("the answerer gave %d answers to %d questions", len(answers), len(questions))
	}
	for i, answer := range answers {
		for _, place := range places[query{questions[i], contexts[i]}] {
			*place = answer
		}
	}
	return nil
}

// couldScore is false when no part of a summary has a word of the answer, so there is no need to ask.
func couldScore(summary, answer string) bool {
	text := strings.Join(strings.Fields(withoutPunctuation(summary)), " ")
	return slices.ContainsFunc(answerWords(answer), func(word string) bool { return strings.Contains(text, word) })
}

// AnswerF1 is SQuAD's F1 between the words of two answers. It is 0 if they share none.
func AnswerF1(predicted, gold string) float64 {
	ours, unmatched := answerWords(predicted), answerWords(gold)
	total, shared := len(ours)+len(unmatched), 0
	for _, word := range ours {
		if i := slices.Index(unmatched, word); i >= 0 {
			unmatched, shared = slices.Delete(unmatched, i, i+1), shared+1
		}
	}
	return 2 * float64(shared) / float64(max(total, 1))
}

func answerWords(answer string) []string {
	return slices.DeleteFunc(strings.Fields(withoutPunctuation(answer)), func(word string) bool { return word == "a" || word == "an" || word == "the" })
}

func withoutPunctuation(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", r) {
			return -1
		}
		return r
	}, strings.ToLower(text))
}

// negativeQA is minus the mean F1 of the answers that Ask found.
func negativeQA(e Episode) Cost {
	if len(e.Questions) == 0 || len(e.answers) != len(e.Questions) {
		return Cost{Moot: metrics.WordCount(e.Summary) > 0 || len(e.Request.Entities) == 0}
	}
	total := 0.0
	for i, question := range e.Questions {
		total -= AnswerF1(e.answers[i], question.Answer)
	}
	return Cost{Value: total / float64(len(e.Questions))}
}
