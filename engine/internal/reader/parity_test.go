package reader

import (
	"encoding/json"
	"math"
	"os"
	"path"
	"slices"
	"testing"

	"reins/engine/control"
	"reins/internal/expect"
	"reins/models"
	"reins/models/hub/hubtest"
	"reins/models/tensor"
	"reins/models/tokenizer"
)

const logitTolerance = 1e-3

// recorded reads what transformers computes; see scripts/record_scorers.py.
func recorded[Case any](t *testing.T, model string) []Case {
	content, err := os.ReadFile("../../../models/testdata/" + path.Base(model) + ".json")
	expect.NoError(t, err)
	var file struct{ Cases []Case }
	if err := json.Unmarshal(content, &file); err != nil || len(file.Cases) == 0 {
		t.Fatalf("%s has no cases: %v", model, err)
	}
	return file.Cases
}

func wantLogits(t *testing.T, text string, got, want []float32) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) <= logitTolerance }) {
		t.Errorf("%.30q: logits %v, want %v", text, got, want)
	}
}

type taggerCase struct {
	Text    string
	IDs     []int
	Offsets [][2]int
	Logits  []struct {
		Index  int
		Values []float32
	}
	Names []struct {
		Label      string
		Start, End int
	}
}

func TestTheTaggerEqualsThatOfTransformers(t *testing.T) {
	cases := recorded[taggerCase](t, models.NERTagger)
	hubtest.Files(t, models.NERTagger, "config.json", "vocab.txt", "tokenizer_config.json", "model.safetensors")
	// Once it is cached, the model must load although it has no tokenizer.json to ask for.
	t.Setenv("HF_HUB_OFFLINE", "1")
	withTagger(t, models.NERTagger, func(s *tensor.Scope, tagger *Tagger) {
		var sentences []string
		for _, c := range cases {
			sentences = append(sentences, c.Text)
			pieces := tagger.model.Words().Locate(c.Text)
			sameOffsets := slices.EqualFunc(pieces, c.Offsets, func(p tokenizer.Token, want [2]int) bool { return [2]int{p.Start, p.End} == want })
			if !slices.Equal(tokenizer.IDs(pieces), c.IDs) || !sameOffsets {
				t.Fatalf("%.30q: pieces %v, want %v at %v", c.Text, pieces, c.IDs, c.Offsets)
			}
			logits := tagger.model.Logits(s, [][]tokenizer.Token{pieces})
			for _, row := range c.Logits {
				wantLogits(t, c.Text, s.Floats(s.Narrow(logits, 0, row.Index, 1)), row.Values)
			}
		}
		for i, got := range tag(t, tagger, sentences...) {
			var want []control.Mention
			for _, name := range cases[i].Names {
				if name.Label != "MISC" {
					want = append(want, control.Mention{Kind: kinds[name.Label], Start: name.Start, End: name.End})
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("%.30q: mentions %v, want %v", sentences[i], got, want)
			}
		}
	})
}

type answererCase struct {
	Question, Context, Answer string
	IDs                       []int
	Starts, Ends              []float32
}

func TestTheAnswererEqualsThatOfTransformers(t *testing.T) {
	cases := recorded[answererCase](t, models.SquadAnswerer)
	withAnswerer(t, hubtest.Model(t, models.SquadAnswerer), func(s *tensor.Scope, answerer *Answerer) {
		var questions, contexts, want []string
		for _, c := range cases {
			questions, contexts, want = append(questions, c.Question), append(contexts, c.Context), append(want, c.Answer)
			pair := answerer.model.Encode(c.Question, c.Context, ContextPieces)
			if !slices.Equal(pair.Tokens, c.IDs) {
				t.Errorf("%q: tokens %v, want %v", c.Question, pair.Tokens, c.IDs)
			}
			starts, ends := answerer.model.Logits(s, []models.Pair{pair}, 0)
			wantLogits(t, c.Question, s.Floats(starts), c.Starts)
			wantLogits(t, c.Question, s.Floats(ends), c.Ends)
		}
		if got, err := answerer.Answer(questions, contexts); err != nil || !slices.Equal(got, want) {
			t.Errorf("answers %q (%v), want %q", got, err, want)
		}
	})
}
