package models_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reins/internal/expect"
	"reins/models"
	"reins/models/modeltest"
	"reins/models/policy"
	"reins/models/tensor"
)

func eachArchitecture(t *testing.T, test func(t *testing.T, folder string)) {
	t.Run("t5", func(t *testing.T) { test(t, modeltest.T5(t)) })
	t.Run("gpt2", func(t *testing.T) { test(t, modeltest.GPT2(t)) })
	t.Run("bart", func(t *testing.T) { test(t, modeltest.BART(t)) })
}

func withPolicy(t *testing.T, folder string, additions policy.Additions, test func(*tensor.Scope, *models.Policy)) {
	t.Helper()
	expect.NoError(t, tensor.Run(tensor.Device{}, func(s *tensor.Scope) error {
		model, err := models.LoadPolicy(t.Context(), s, models.Origin{Name: folder}, additions)
		if err == nil {
			defer model.Free()
			test(s, model)
		}
		return err
	}))
}

func editConfig(t *testing.T, folder, old, replacement string) {
	t.Helper()
	path := filepath.Join(folder, "config.json")
	config, err := os.ReadFile(path)
	expect.NoError(t, err)
	expect.NoError(t, os.WriteFile(path, bytes.Replace(config, []byte(old), []byte(replacement), 1), 0o600))
}

func plainInputs(tokens ...int) []policy.Input {
	inputs := make([]policy.Input, len(tokens))
	for i, token := range tokens {
		inputs[i].Token = token
	}
	return inputs
}

// logitRows feeds a decoder and returns the logits after each input.
func logitRows(t *testing.T, s *tensor.Scope, model *models.Policy, decoder policy.Decoder, inputs [][]policy.Input) (rows [][]float32) {
	t.Helper()
	s.Nested(func(s *tensor.Scope) {
		logits := model.Logits(s, decoder.Forward(s, inputs))
		values := s.Floats(logits)
		expect.NoError(t, s.Err())
		rows = slices.Collect(slices.Chunk(values, logits.Size(1)))
	})
	return rows
}

func logitsAfter(t *testing.T, s *tensor.Scope, model *models.Policy, inputs []policy.Input) []float32 {
	t.Helper()
	source := model.Prompt("the ferry strike", nil, 64)
	decoder := model.Encode(s, []policy.Source{source}, 0).Decoder(s, []policy.Row{{}})
	return slices.Concat(logitRows(t, s, model, decoder, [][]policy.Input{inputs})...)
}

// kindsOfAddition has each kind alone, under a prefix of the weights that it must add.
var kindsOfAddition = map[string]policy.Additions{
	"adapter":              {AdapterRank: 2},
	"control.bins":         {Bins: 3},
	"control.density_bins": {DensityTokens: true},
	"control.prefix":       {Prefix: true},
	"control.countdown":    {Countdown: true},
	"control.outlook":      {Outlook: true},
	"control.coverage":     {Coverage: true},
	"control.copying":      {Copying: true},
}

func eachAddition(t *testing.T, test func(t *testing.T, folder, prefix string, additions policy.Additions)) {
	eachArchitecture(t, func(t *testing.T, folder string) {
		for prefix, additions := range kindsOfAddition {
			t.Run(prefix, func(t *testing.T) { test(t, folder, prefix, additions) })
		}
	})
}

// cuedInputs returns inputs that use every control token and cue, for a source of so many tokens.
func cuedInputs(sourceTokens int) []policy.Input {
	inputs := plainInputs(40, 41, 42)
	inputs[0].Bin, inputs[0].DensityBin = 2, 3
	for i := range inputs {
		marks := make([]policy.Mark, sourceTokens)
		marks[i] = policy.InNextName | policy.InOwedName
		inputs[i].Countdown = policy.Countdown{On: true, ToMin: 7 - i, ToMax: 100}
		inputs[i].Outlook = policy.Outlook{On: true, Run: i, Ahead: policy.LeavesRoom}
		inputs[i].Coverage = policy.Coverage{On: true, Owed: 2 - i, Between: i == 0, Marks: marks}
		inputs[i].Copying = policy.Copying{Bin: 1 + i, Run: i, Room: -2.5}
	}
	return inputs
}

// cuedLogits returns the logits after cuedInputs, with the names and hints that the additions can hear.
func cuedLogits(s *tensor.Scope, model *models.Policy, heard policy.Additions) *tensor.Tensor {
	var names []string
	if heard.Prefix {
		names = []string{"the mill", "town"}
	}
	source := model.Prompt("the ferry strike", names, 64)
	inputs := cuedInputs(len(source.Tokens))
	if heard.Outlook || heard.Coverage || heard.Copying {
		inputs[1].Hints = []policy.Hint{{Token: 50, Effect: policy.BeginsNextName}, {Token: model.End(), Effect: policy.Stops}}
	}
	decoder := model.Encode(s, []policy.Source{source}, 0).Decoder(s, []policy.Row{{}})
	return model.Lean(s, model.Logits(s, decoder.Forward(s, [][]policy.Input{inputs})), inputs)
}

func addedWeights(model *models.Policy) []string {
	return slices.Concat(model.Under(models.AdapterWeights), model.Under(models.ControlWeights))
}

// Unused, the prefix's tokens change nothing either; used, they are new words to the network.
func TestAdditionsStartAsNoChange(t *testing.T) {
	eachAddition(t, func(t *testing.T, folder, _ string, additions policy.Additions) {
		var plain []float32
		withPolicy(t, folder, policy.Additions{}, func(s *tensor.Scope, model *models.Policy) {
			plain = logitsAfter(t, s, model, plainInputs(40, 41, 42))
		})
		withPolicy(t, folder, additions, func(s *tensor.Scope, model *models.Policy) {
			additions.Prefix = false
			if !slices.Equal(s.Floats(cuedLogits(s, model, additions)), plain) {
				t.Error("untrained additions changed the logits")
			}
		})
	})
}

func TestEveryAddedWeightGetsAGradient(t *testing.T) {
	eachAddition(t, func(t *testing.T, folder, prefix string, additions policy.Additions) {
		withPolicy(t, folder, additions, func(s *tensor.Scope, model *models.Policy) {
			if len(model.Under(prefix)) == 0 {
				t.Errorf("no weight is under %s", prefix)
			}
			names := addedWeights(model)
			model.Train(s, names)
			s.Gradients(true, func(s *tensor.Scope) {
				s.Backward(s.Total(s.Pick(s.LogSoftmax(cuedLogits(s, model, additions)), s.FromInts([]int{41, 42, 43}))))
			})
			for i, weight := range model.Get(names) {
				gradient := s.Gradient(weight)
				squares := s.Floats(s.Total(s.Mul(gradient, gradient)))
				expect.NoError(t, s.Err())
				// An adapter's first half learns once its second has moved from zero.
				// The bound is far above the rounding that a weight with no effect gathers.
				if learns := squares[0] > 1e-10; learns == strings.HasSuffix(names[i], ".down") {
					t.Errorf("%s has a squared gradient of %v", names[i], squares[0])
				}
			}
		})
	})
}

func TestLeaningMovesOnlyTheHintedLogits(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, folder string) {
		withPolicy(t, folder, policy.Additions{Coverage: true, Copying: true}, func(s *tensor.Scope, model *models.Policy) {
			random := rand.New(rand.NewPCG(1, 2))
			for _, weight := range model.Get(addedWeights(model)) {
				values := s.Floats(weight)
				for i := range values {
					values[i] = float32(0.1 * random.NormFloat64())
				}
				s.Assign(weight, s.FromFloats(values, weight.Shape()...))
			}
			source := model.Prompt("the ferry strike", nil, 64)
			inputs := cuedInputs(len(source.Tokens))
			decoder := model.Encode(s, []policy.Source{source}, 0).Decoder(s, []policy.Row{{}})
			logits := model.Logits(s, decoder.Forward(s, [][]policy.Input{inputs}))
			before, vocabulary := s.Floats(logits), logits.Size(1)
			inputs[0].Hints = []policy.Hint{
				{Token: 0, Effect: policy.CopiesWord}, {Token: 7, Effect: policy.CopiesWord}, {Token: 8, Effect: policy.BeginsNextName},
				{Token: 9, Effect: policy.CopiesWord}, {Token: 9, Effect: policy.BeginsNextName},
			}
			inputs[2].Hints = []policy.Hint{{Token: vocabulary - 1, Effect: policy.CopiesWord}}
			after := s.Floats(model.Lean(s, logits, inputs))
			expect.NoError(t, s.Err())

			var moved []int
			for i := range before {
				if after[i] != before[i] {
					moved = append(moved, i)
				}
			}
			last := len(before) - 1
			if want := []int{0, 7, 8, 9, last}; !slices.Equal(moved, want) {
				t.Errorf("moved %v, want %v", moved, want)
			}
			by := func(i int) float64 { return float64(after[i] - before[i]) }
			near := func(a, b float64) bool { return math.Abs(a-b) < 1e-4 }
			if !near(by(0), by(7)) || near(by(7), by(8)) || !near(by(9), by(7)+by(8)) || near(by(0), by(last)) {
				t.Errorf("moved by %v: want one amount for each effect and cue, summed", []float64{by(0), by(7), by(8), by(9), by(last)})
			}
		})
	})
}

func TestTopNamesWeightsThatExist(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, folder string) {
		withPolicy(t, folder, policy.Additions{}, func(_ *tensor.Scope, model *models.Policy) {
			for _, prefix := range model.Top() {
				if len(model.Under(prefix)) == 0 {
					t.Errorf("no weight is under %s", prefix)
				}
			}
		})
	})
}

func TestRunningOutOfPositionsIsSaidInWords(t *testing.T) {
	for _, folder := range []string{modeltest.GPT2(t), modeltest.BART(t)} {
		err := tensor.Run(tensor.Device{}, func(s *tensor.Scope) error {
			model, err := models.LoadPolicy(t.Context(), s, models.Origin{Name: folder}, policy.Additions{Prefix: true})
			expect.NoError(t, err)
			defer model.Free()
			model.Encode(s, []policy.Source{model.Prompt("a mill", []string{strings.Repeat("x", 1024)}, 64)}, 0)
			return nil
		})
		if err == nil || !strings.Contains(err.Error(), "positions, and the model has 1024") {
			t.Errorf("error %v", err)
		}
	}
}

func TestPromptCutsTheDocumentAndKeepsItsCue(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, folder string) {
		withPolicy(t, folder, policy.Additions{}, func(_ *tensor.Scope, model *models.Policy) {
			whole := model.Prompt("the ferry", nil, 64)
			limit := 1
			for model.Prompt("the ferry", nil, limit).Cut {
				limit++
			}
			if got := model.Prompt("the ferry strike", nil, limit); !slices.Equal(got.Tokens, whole.Tokens) || !got.Cut || whole.Cut {
				t.Errorf("got %+v, want %+v, cut", got, whole)
			}
		})
	})
}

// Decoding multiplies by packed copies of the weights, which must not go stale.
func TestRestoreReplacesWeightsThatHaveBeenUsed(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, folder string) {
		path := filepath.Join(t.TempDir(), "weights.safetensors")
		var want []float32
		withPolicy(t, folder, policy.Additions{}, func(s *tensor.Scope, model *models.Policy) {
			for _, weight := range model.Get(model.Names()) {
				s.Assign(weight, s.Scale(weight, 0.5))
			}
			want = logitsAfter(t, s, model, plainInputs(40, 41))
			var file bytes.Buffer
			expect.NoError(t, model.Save(s, &file, model.Names()))
			expect.NoError(t, os.WriteFile(path, file.Bytes(), 0o600))
		})
		withPolicy(t, folder, policy.Additions{}, func(s *tensor.Scope, model *models.Policy) {
			before := logitsAfter(t, s, model, plainInputs(40, 41))
			expect.NoError(t, model.Restore(s, path))
			if slices.Equal(before, want) || !slices.Equal(logitsAfter(t, s, model, plainInputs(40, 41)), want) {
				t.Error("the logits are not those of the restored weights")
			}
		})
	})
}

func TestLoadingRefusesWhatItCannotRun(t *testing.T) {
	for _, c := range []struct {
		folder         func(testing.TB) string
		old, new, want string
	}{
		{modeltest.BERT, "", "", `is a "bert" model, where bart or gpt2 or t5 is needed`},
		{modeltest.T5, "{", "[", "config.json"},
		{modeltest.T5, `"d_kv":8`, `"d_kv":8,"feed_forward_proj":"gated-gelu"`, "only the original T5"},
		{modeltest.T5, `"d_kv":8`, `"d_kv":4`, "has shape [16 16] where [8 16] is needed"},
		{modeltest.T5, `"num_layers":2`, `"num_layers":3`, "encoder.block.2.layer.0.layer_norm.weight is missing"},
		{modeltest.T5, `"d_kv":8`, `"d_kv":8,"eos_token_id":-1`, "token -1 is outside the vocabulary"},
		{modeltest.GPT2, `"n_head":2`, `"n_head":0`, "not supported"},
		{modeltest.GPT2, `"n_head":2`, `"n_head":3`, "not supported"},
		{modeltest.GPT2, `"n_layer":2`, `"n_layer":3`, "h.2.ln_1.weight is missing"},
		{modeltest.GPT2, `"eos_token_id":256`, `"eos_token_id":50256`, "token 50256 is outside the vocabulary"},
		{modeltest.BART, "{", `{"normalize_before":true,`, "not those of mBART"},
		{modeltest.BART, "{", `{"static_position_embeddings":true,`, "not those of mBART"},
		{modeltest.BART, "{", `{"activation_function":"swish",`, `not "swish"`},
		{modeltest.BART, "{", `{"tie_word_embeddings":false,`, "tied to its embeddings"},
		{modeltest.BART, "{", `{"max_position_embeddings":512,`, "has shape [1026 16] where [514 16] is needed"},
		{modeltest.BART, `"decoder_attention_heads":2`, `"decoder_attention_heads":3`, "among 3 heads"},
		{modeltest.BART, `"encoder_attention_heads":2`, `"encoder_attention_heads":0`, "among 0 heads"},
		{modeltest.BART, `"decoder_layers":2`, `"decoder_layers":0`, "needs a layer"},
		{modeltest.BART, `"decoder_layers":2`, `"decoder_layers":3`, "decoder.layers.2.self_attn.q_proj.weight is missing"},
		{modeltest.BART, `"bos_token_id":257`, `"bos_token_id":259`, "token 259 is outside the vocabulary"},
	} {
		folder := c.folder(t)
		editConfig(t, folder, c.old, c.new)
		live := tensor.Live()
		err := tensor.Run(tensor.Device{}, func(s *tensor.Scope) error {
			_, err := models.LoadPolicy(t.Context(), s, models.Origin{Name: folder}, policy.Additions{AdapterRank: 2, Bins: 2, Countdown: true})
			return err
		})
		if err == nil || !strings.Contains(err.Error(), c.want) || tensor.Live() != live {
			t.Errorf("with %s: error %v, want %q; %d tensors left", c.new, err, c.want, tensor.Live()-live)
		}
	}
}
