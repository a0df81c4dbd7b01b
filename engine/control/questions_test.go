package control

import (
	"errors"
	"reflect"
	"slices"
	"testing"
)

func TestNegativeQACost(t *testing.T) {
	for _, c := range []struct {
		predicted, gold []string
		want            float64
	}{
		{[]string{"the Tarn Council."}, []string{"Tarn Council"}, -1},
		{[]string{"mayor Ida Voss"}, []string{"Ida Voss"}, -4.0 / 5},
		{[]string{"Voss", ""}, []string{"Ida Voss", "Tarn"}, -1.0 / 3},
		{[]string{"Bora Bora Bora"}, []string{"Bora Bora"}, -4.0 / 5},
		{[]string{"U.S."}, []string{"US"}, -1},
		{[]string{"the"}, []string{"The"}, 0},
	} {
		episode := about("any summary", "Tarn")
		episode.answers = c.predicted
		for _, gold := range c.gold {
			episode.Questions = append(episode.Questions, Question{Answer: gold})
		}
		wantCost(t, QA, episode, c.want, nil)
	}
}

func TestADocumentWithoutQuestionsLeavesTheMultiplierAlone(t *testing.T) {
	if cost := costOf(QA, about("Tarn won.", "Tarn")); !cost.Moot {
		t.Errorf("got %+v", cost)
	}
}

type answererFunc func(questions, contexts []string) ([]string, error)

func (f answererFunc) Answer(questions, contexts []string) ([]string, error) {
	return f(questions, contexts)
}

func TestAskPutsEachQuestionThatCouldScoreOnce(t *testing.T) {
	questions := []Question{{Text: "who", Answer: "Ida Voss"}, {Text: "where", Answer: "the U.S."}}
	episodes := []Episode{
		{Summary: "VOSS won.", Questions: questions},
		{Summary: "Ida left the US.", Questions: questions},
		{Summary: "VOSS won.", Questions: questions},
		{Summary: "The end.", Questions: questions, answers: []string{"stale", "stale"}},
	}
	var asked []string
	err := Ask(answererFunc(func(questions, contexts []string) ([]string, error) {
		for i := range questions {
			asked = append(asked, questions[i]+": "+contexts[i])
		}
		return asked, nil
	}), episodes)
	if err != nil || !slices.Equal(asked, []string{"who: VOSS won.", "who: Ida left the US.", "where: Ida left the US."}) {
		t.Fatalf("asked %q (%v)", asked, err)
	}
	for i, want := range [][]string{{asked[0], ""}, {asked[1], asked[2]}, {asked[0], ""}, {"", ""}} {
		if !reflect.DeepEqual(episodes[i].answers, want) {
			t.Errorf("episode %d has %q, want %q", i, episodes[i].answers, want)
		}
	}
}

func TestAskReportsAFailedAnswerer(t *testing.T) {
	ask := func(answers []string, err error) error {
		return Ask(answererFunc(func(_, _ []string) ([]string, error) { return answers, err }),
			[]Episode{{Summary: "Tarn won.", Questions: []Question{{Answer: "Tarn"}}}})
	}
	if broken := errors.New("broken"); !errors.Is(ask(nil, broken), broken) {
		t.Error("the answerer's error is lost")
	}
	if ask(nil, nil) == nil || ask([]string{"a", "b"}, nil) == nil {
		t.Error("a wrong number of answers passes")
	}
}
