package models_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reins/internal/expect"
	"reins/models"
	"reins/models/hub/hubtest"
	"reins/models/modeltest"
	"reins/models/safetensors"
	"reins/models/tensor"
)

func withAnswerer(t *testing.T, folder string, test func(*tensor.Scope, *models.Answerer)) {
	t.Helper()
	expect.NoError(t, tensor.Run(tensor.Device{Threads: 1}, func(s *tensor.Scope) error {
		model, err := models.LoadAnswerer(t.Context(), s, models.Origin{Name: folder})
		if err == nil {
			defer model.Free()
			test(s, model)
		}
		return err
	}))
}

func startLogits(s *tensor.Scope, model *models.Answerer, dropout float64, pairs ...models.Pair) []float32 {
	starts, _ := model.Logits(s, pairs, dropout)
	return s.Floats(starts)
}

func nearlyEqual(a, b []float32) bool {
	return len(a) > 0 && slices.EqualFunc(a, b, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 })
}

// bertAnswerer puts a span head on the tiny BERT, whose weights lack the prefix of a model with one.
func bertAnswerer(t *testing.T) string {
	folder := modeltest.BERT(t)
	weights := map[string]safetensors.Tensor{}
	for source, prefix := range map[string]string{folder: "", modeltest.Answerer(t): "qa_outputs"} {
		file, err := safetensors.Open(filepath.Join(source, "model.safetensors"))
		expect.NoError(t, err)
		for _, name := range file.Names() {
			if strings.HasPrefix(name, prefix) {
				weights[name], err = file.Read(name)
				expect.NoError(t, err)
			}
		}
		expect.NoError(t, file.Close())
	}
	var content bytes.Buffer
	expect.NoError(t, safetensors.Write(&content, weights, nil))
	expect.NoError(t, os.WriteFile(filepath.Join(folder, "model.safetensors"), content.Bytes(), 0o600))
	return folder
}

// withWordList replaces a cased model's tokenizer.json by a vocab.txt.
func withWordList(t *testing.T, folder string) string {
	content, err := os.ReadFile(filepath.Join(folder, "tokenizer.json"))
	expect.NoError(t, err)
	var config struct {
		Model struct{ Vocab map[string]int }
	}
	expect.NoError(t, json.Unmarshal(content, &config))
	tokens := make([]string, len(config.Model.Vocab))
	for token, id := range config.Model.Vocab {
		tokens[id] = token
	}
	expect.NoError(t, os.Remove(filepath.Join(folder, "tokenizer.json")))
	expect.NoError(t, os.WriteFile(filepath.Join(folder, "vocab.txt"), []byte(strings.Join(tokens, "\n")+"\n"), 0o600))
	expect.NoError(t, os.WriteFile(filepath.Join(folder, "tokenizer_config.json"), []byte(`{"do_lower_case":false}`), 0o600))
	return folder
}

func TestDistilBERTsStatesEqualThoseOfTransformers(t *testing.T) {
	// The stride is that of scripts/record_scorers.py.
	const dimensionStride = 96
	content, err := os.ReadFile("testdata/distilbert-base-uncased.json")
	expect.NoError(t, err)
	var file struct {
		Cases []struct {
			Text   string
			IDs    []int
			States []struct {
				Index  int
				Values []float64
			}
		}
	}
	expect.NoError(t, json.Unmarshal(content, &file))
	origin := models.Origin{Name: hubtest.Model(t, models.DistilBERT)}
	expect.NoError(t, tensor.Run(tensor.Device{}, func(s *tensor.Scope) error {
		model, err := models.LoadEncoder(t.Context(), s, origin, func(layers int) int { return layers })
		expect.NoError(t, err)
		defer model.Free()
		var texts [][]int
		for _, c := range file.Cases {
			if tokens, cut := model.Tokens(c.Text); !slices.Equal(tokens, c.IDs) || cut != (len(c.IDs) == 512) {
				t.Errorf("%.20q: tokens %v (cut %v), want %v", c.Text, tokens, cut, c.IDs)
			}
			texts = append(texts, c.IDs)
		}
		states := model.Forward(s, texts)
		values, width := s.Floats(states), states.Size(1)
		expect.NoError(t, s.Err())
		for _, c := range file.Cases {
			for _, row := range c.States {
				for i, want := range row.Values {
					if got := values[row.Index*width+i*dimensionStride]; !(math.Abs(float64(got)-want) <= logitTolerance) {
						t.Errorf("%.20q, token %d: %v, want %v", c.Text, row.Index, got, want)
					}
				}
			}
			values = values[len(c.IDs)*width:]
		}
		return nil
	}))
}

func TestAPairHasMarkersOnlyWhereTheyBelong(t *testing.T) {
	const cls, sep, mask = 2, 3, 4
	withAnswerer(t, modeltest.Answerer(t), func(_ *tensor.Scope, model *models.Answerer) {
		pair := model.Encode("the [MASK][SEP] said", "[CLS] the [SEP] [MASK] mill", 128)
		markers := slices.DeleteFunc(slices.Clone(pair.Tokens), func(id int) bool { return id > mask })
		if !slices.Equal(markers, []int{cls, mask, sep, sep}) {
			t.Errorf("tokens %v", pair.Tokens)
		}
		for question, pieces := range map[int]int{10: 128, 500: 9, 600: 0} {
			pair := model.Encode(strings.Repeat("the ", question), strings.Repeat("mill ", 200), 128)
			if len(pair.Pieces) != pieces || pair.QuestionPieces != question || len(pair.Tokens) != min(question+pieces+3, 512) {
				t.Errorf("a question of %d has %d pieces of context and %d tokens", question, len(pair.Pieces), len(pair.Tokens))
			}
		}
	})
}

func TestChoicesAndAnswersAreInverses(t *testing.T) {
	const context = "é the  Ida Voss mill"
	withAnswerer(t, modeltest.Answerer(t), func(_ *tensor.Scope, model *models.Answerer) {
		pair := model.Encode("[MASK] said", context, 9)
		for answer, read := range map[string]bool{"é": true, "the  Ida": true, "Ida Voss": true, "Voss mill": false, "mill": false} {
			start := strings.Index(context, answer)
			if first, last, ok := pair.Choices(start, start+len(answer)); ok != read || read && pair.Answer(first, last) != answer {
				t.Errorf("%q is at %d to %d (%v), which is %q", answer, first, last, ok, pair.Answer(first, last))
			}
		}
		if got := pair.Answer(0, 2) + pair.Answer(2, 0) + pair.Answer(3, 2); got != "" {
			t.Errorf("no answer is %q", got)
		}
	})
}

func TestAPairsLogitsAndDropoutIgnoreItsBatch(t *testing.T) {
	withAnswerer(t, modeltest.Answerer(t), func(s *tensor.Scope, model *models.Answerer) {
		long, short := model.Encode("[MASK] said", "the people of the town", 128), model.Encode("the [MASK] is new", "a mill", 128)
		for _, dropout := range []float64{0, 0.3} {
			row := startLogits(s, model, dropout, long, short)[6:]
			if alone := startLogits(s, model, dropout, short); !nearlyEqual(row[:3], alone) || slices.Max(row[3:]) > -1e6 {
				t.Errorf("dropout %v: %v in a batch, %v alone", dropout, row, alone)
			}
		}
		reseeded := short
		reseeded.Seed++
		if nearlyEqual(startLogits(s, model, 0.3, short), startLogits(s, model, 0.3, reseeded)) {
			t.Error("the seed does not change the dropout")
		}
	})
}

func TestBERTPutsTheContextInItsSecondSegment(t *testing.T) {
	withAnswerer(t, bertAnswerer(t), func(s *tensor.Scope, model *models.Answerer) {
		pair := model.Encode("[MASK] said", "the mill", 128)
		states, logits := s.Floats(model.Forward(s, [][]int{pair.Tokens})), startLogits(s, model, 0, pair)
		second := s.Narrow(model.Get([]string{"bert.embeddings.token_type_embeddings.weight"})[0], 0, 1, 1)
		s.Assign(second, s.Scale(second, -9))
		if !nearlyEqual(states, s.Floats(model.Forward(s, [][]int{pair.Tokens}))) || nearlyEqual(logits, startLogits(s, model, 0, pair)) {
			t.Error("the second segment must move a pair's logits, and no lone text's states")
		}
	})
}

func TestATunedAnswererIsSavedAsItIs(t *testing.T) {
	for name, folder := range map[string]string{
		"distilbert": modeltest.Answerer(t), "word list": withWordList(t, modeltest.Answerer(t)), "bert": bertAnswerer(t),
	} {
		t.Run(name, func(t *testing.T) {
			saved := filepath.Join(t.TempDir(), "tuned")
			encode := func(model *models.Answerer) models.Pair { return model.Encode("[MASK] said", "the Mill said", 128) }
			var tuned []float32
			withAnswerer(t, folder, func(s *tensor.Scope, model *models.Answerer) {
				model.Train(s, model.Names())
				adam := tensor.NewOptimizer(s, tensor.Adam, model.Get(model.Names()))
				var loss float64
				for range 40 {
					s.Gradients(true, func(s *tensor.Scope) {
						starts, _ := model.Logits(s, []models.Pair{encode(model), model.Encode("[MASK]", "", 128)}, 0.1)
						total := s.Scale(s.Total(s.Pick(s.LogSoftmax(starts), s.FromInts([]int{2, 0}))), -1)
						s.Backward(total)
						loss = s.Float(total)
					})
					adam.Step(s, tensor.Step{Rate: 0.01, Scale: 1})
				}
				if !(loss < 0.05) {
					t.Errorf("the loss is still %v", loss)
				}
				tuned = startLogits(s, model, 0, encode(model))
				expect.NoError(t, model.Save(s, saved))
			})
			withAnswerer(t, saved, func(s *tensor.Scope, model *models.Answerer) {
				if got := startLogits(s, model, 0, encode(model)); !nearlyEqual(got, tuned) {
					t.Errorf("logits %v, want %v", got, tuned)
				}
			})
			if _, complete := models.Cached(saved); !complete {
				t.Error("the folder is not complete")
			}
		})
	}
}

func TestAScorerOfTheWrongKindIsRefused(t *testing.T) {
	wordless := modeltest.Tagger(t)
	expect.NoError(t, os.Remove(filepath.Join(wordless, "tokenizer.json")))
	before := tensor.Live()
	for folder, why := range map[string][2]string{
		modeltest.DistilBERT(t): {"not a tagger", "not an answerer"},
		modeltest.T5(t):         {"bert or distilbert", "bert or distilbert"},
		wordless:                {"has no tokenizer.json", "vocab.txt"},
	} {
		origin := models.Origin{Name: folder}
		for i, load := range []func(*tensor.Scope) error{
			func(s *tensor.Scope) error { _, err := models.LoadTagger(t.Context(), s, origin); return err },
			func(s *tensor.Scope) error { _, err := models.LoadAnswerer(t.Context(), s, origin); return err },
		} {
			if err := tensor.Run(tensor.Device{}, load); err == nil || !strings.Contains(err.Error(), why[i]) || !strings.Contains(err.Error(), folder) {
				t.Errorf("error %v, want the folder and %q", err, why[i])
			}
		}
	}
	if tensor.Live() != before {
		t.Errorf("%d tensors are left", tensor.Live()-before)
	}
}
