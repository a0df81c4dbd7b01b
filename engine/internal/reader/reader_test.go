package reader

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/internal/expect"
	"reins/models"
	"reins/models/modeltest"
	"reins/models/tensor"
	"reins/models/tokenizer"
)

func withTagger(t *testing.T, name string, test func(*tensor.Scope, *Tagger)) {
	t.Helper()
	expect.NoError(t, tensor.Run(tensor.Device{Threads: 1}, func(s *tensor.Scope) error {
		model, err := models.LoadTagger(t.Context(), s, models.Origin{Name: name})
		expect.NoError(t, err)
		defer model.Free()
		tagger, err := NewTagger(s, model)
		expect.NoError(t, err)
		test(s, tagger)
		return nil
	}))
}

func withAnswerer(t *testing.T, name string, test func(*tensor.Scope, *Answerer)) {
	t.Helper()
	expect.NoError(t, tensor.Run(tensor.Device{Threads: 1}, func(s *tensor.Scope) error {
		model, err := models.LoadAnswerer(t.Context(), s, models.Origin{Name: name})
		expect.NoError(t, err)
		defer model.Free()
		test(s, NewAnswerer(s, model))
		return nil
	}))
}

func tag(t *testing.T, tagger *Tagger, sentences ...string) [][]control.Mention {
	t.Helper()
	found, err := tagger.Tag(sentences)
	expect.NoError(t, err)
	return found
}

func namesIn(sentence string, found []control.Mention) (names []string) {
	for _, mention := range found {
		names = append(names, sentence[mention.Start:mention.End])
	}
	return names
}

func TestAWordTakesTheLabelOfItsFirstPiece(t *testing.T) {
	// A piece is a byte long, and + marks one that continues a word.
	for labelled, want := range map[string]string{
		"B-PER +O I-PER +B-LOC O":   "[{person 0 4}]",
		"O +B-PER +I-PER":           "[]",
		"B-LOC B-LOC I-LOC":         "[{place 0 1} {place 1 3}]",
		"I-ORG I-PER O I-PER":       "[{organisation 0 1} {person 1 2} {person 3 4}]",
		"B-PER I-MISC B-MISC I-PER": "[{person 0 1} {person 3 4}]",
		"LOC LOC":                   "[{place 0 2}]",
	} {
		var pieces []tokenizer.Token
		var labels []label
		for i, text := range strings.Fields(labelled) {
			text, continues := strings.CutPrefix(text, "+")
			pieces, labels = append(pieces, tokenizer.Token{Start: i, End: i + 1, Continues: continues}), append(labels, parseLabel(text))
		}
		if got := fmt.Sprint(mentions(pieces, labels)); got != want {
			t.Errorf("%s: %s, want %s", labelled, got, want)
		}
	}
}

func TestEachSentenceGetsItsOwnNamesHoweverLong(t *testing.T) {
	sentences := []string{"the Ida Voss mill, Tarn.", "", strings.Repeat("said Ida Voss ", 700), " \u200b", "é Orm", "the Ida Voss mill, Tarn.", strings.Repeat("Ida ", 400)}
	want := [][]string{{"Ida Voss", "Tarn"}, nil, slices.Repeat([]string{"Ida Voss"}, 700), nil, {"Orm"}, {"Ida Voss", "Tarn"}, {strings.TrimSpace(sentences[6])}}
	withTagger(t, modeltest.Tagger(t), func(s *tensor.Scope, tagger *Tagger) {
		before := tensor.Live()
		for i, found := range tag(t, tagger, sentences...) {
			if got := namesIn(sentences[i], found); !slices.Equal(got, want[i]) {
				t.Errorf("%.30q: %d names %.30q, want %d", sentences[i], len(got), got, len(want[i]))
			}
		}
		if tensor.Live() != before {
			t.Errorf("%d tensors are left", tensor.Live()-before)
		}
	})
}

func TestALongSentenceIsCutOutsideWordsAndNames(t *testing.T) {
	withTagger(t, modeltest.Tagger(t), func(_ *tensor.Scope, tagger *Tagger) {
		for sentence, want := range map[string][]string{
			"the mill said Al by Al Orm": {"the mill said Al", "by Al Orm"},
			"Al Ida Voss":                {"Al Ida", "Voss"},
			"Wojciechowski":              {"Wojciech", "owski"},
		} {
			var got []string
			for _, part := range parts(sentence, tagger.model.Words().Locate(sentence), 8) {
				got = append(got, sentence[part[0].Start:part[len(part)-1].End])
			}
			if !slices.Equal(got, want) {
				t.Errorf("parts %q, want %q", got, want)
			}
		}
	})
}

func TestAClassifierOfSomethingElseIsRefused(t *testing.T) {
	withTagger(t, modeltest.Tagger(t), func(s *tensor.Scope, tagger *Tagger) {
		tagger.model.Labels = []string{"NOUN", "VERB", "ADJ"}
		if _, err := NewTagger(s, tagger.model); err == nil || !strings.Contains(err.Error(), "cannot find names") {
			t.Errorf("error %v", err)
		}
	})
}

func TestAnswersComeFromTheStartOfTheirOwnContext(t *testing.T) {
	var questions, contexts []string
	for i := range 60 {
		questions = append(questions, strings.Repeat("the ", i)+control.Mask+" said")
		contexts = append(contexts, fmt.Sprintf("%d [SEP] é %s", i, strings.Repeat("the mill of a town ", 30))+"Beyond")
	}
	withAnswerer(t, modeltest.Answerer(t), func(_ *tensor.Scope, answerer *Answerer) {
		before := tensor.Live()
		answers, err := answerer.Answer(questions, contexts)
		expect.NoError(t, err)
		for i, answer := range answers {
			alone, err := answerer.Answer(questions[i:i+1], contexts[i:i+1])
			expect.NoError(t, err)
			if answer != alone[0] || !strings.Contains(strings.TrimSuffix(contexts[i], "Beyond"), answer) {
				t.Errorf("answer %d is %q, and alone %q", i, answer, alone[0])
			}
		}
		if !slices.Contains(answers, "") || slices.Max(answers) == "" || tensor.Live() != before {
			t.Errorf("want some answers and some abstentions, and no tensor left: %.10q, %d", answers, tensor.Live()-before)
		}
	})
}

func TestWhatCannotBeAskedHasNoAnswer(t *testing.T) {
	withAnswerer(t, modeltest.Answerer(t), func(_ *tensor.Scope, answerer *Answerer) {
		contexts := strings.Fields("mill town river ferry school city council people Ida Voss Tarn Orm")
		for pieces, answered := range map[int]bool{QuestionPieces: true, QuestionPieces + 1: false, 900: false} {
			answers, err := answerer.Answer(slices.Repeat([]string{strings.Repeat("the ", pieces)}, len(contexts)), contexts)
			if err != nil || (slices.Max(answers) != "") != answered {
				t.Errorf("questions of %d pieces: %q (%v)", pieces, answers, err)
			}
		}
		if answers, err := answerer.Answer([]string{"[MASK] said"}, []string{" "}); err != nil || !slices.Equal(answers, []string{""}) {
			t.Errorf("an empty context: %q (%v)", answers, err)
		}
		if _, err := answerer.Answer([]string{"[MASK] said"}, nil); err == nil {
			t.Error("a question with no context was accepted")
		}
	})
}
