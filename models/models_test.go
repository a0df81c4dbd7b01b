package models_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reins/models"
	"reins/models/modeltest"
	"reins/models/policy"
	"reins/models/tensor"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eachArchitecture(t *testing.T, test func(t *testing.T, folder string)) {
	t.Run("t5", func(t *testing.T) { test(t, modeltest.T5(t)) })
	t.Run("gpt2", func(t *testing.T) { test(t, modeltest.GPT2(t)) })
}

func withPolicy(t *testing.T, folder string, additions policy.Additions, test func(*tensor.Scope, *models.Policy)) {
	t.Helper()
	check(t, tensor.Run(tensor.Device{}, func(s *tensor.Scope) error {
		model, err := models.LoadPolicy(t.Context(), s, models.Origin{Name: folder}, additions)
		if err == nil {
			defer model.Free()
			test(s, model)
		}
		return err
	}))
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
		check(t, s.Err())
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

func TestAdditionsStartAsNoChange(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, folder string) {
		inputs := []policy.Input{{Token: 40, Bin: 2}, {Token: 41, Countdown: policy.Countdown{On: true, ToMin: 7, ToMax: 100}}}
		var logits [][]float32
		for _, additions := range []policy.Additions{{}, {AdapterRank: 2, Bins: 3, Countdown: true}} {
			withPolicy(t, folder, additions, func(s *tensor.Scope, model *models.Policy) {
				logits = append(logits, logitsAfter(t, s, model, inputs))
			})
		}
		if !slices.Equal(logits[0], logits[1]) {
			t.Error("untrained additions changed the logits")
		}
	})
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
			check(t, model.Save(s, &file, model.Names()))
			check(t, os.WriteFile(path, file.Bytes(), 0o600))
		})
		withPolicy(t, folder, policy.Additions{}, func(s *tensor.Scope, model *models.Policy) {
			before := logitsAfter(t, s, model, plainInputs(40, 41))
			check(t, model.Restore(s, path))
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
		{modeltest.BERT, "", "", `is a "bert" model, where gpt2 or t5 is needed`},
		{modeltest.T5, "{", "[", "config.json"},
		{modeltest.T5, `"d_kv":8`, `"d_kv":8,"feed_forward_proj":"gated-gelu"`, "only the original T5"},
		{modeltest.T5, `"d_kv":8`, `"d_kv":4`, "has shape [16 16] where [8 16] is needed"},
		{modeltest.T5, `"num_layers":2`, `"num_layers":3`, "encoder.block.2.layer.0.layer_norm.weight is missing"},
		{modeltest.T5, `"d_kv":8`, `"d_kv":8,"eos_token_id":-1`, "token -1 is outside the vocabulary"},
		{modeltest.GPT2, `"n_head":2`, `"n_head":0`, "not supported"},
		{modeltest.GPT2, `"n_head":2`, `"n_head":3`, "not supported"},
		{modeltest.GPT2, `"n_layer":2`, `"n_layer":3`, "h.2.ln_1.weight is missing"},
		{modeltest.GPT2, `"eos_token_id":256`, `"eos_token_id":50256`, "token 50256 is outside the vocabulary"},
	} {
		folder := c.folder(t)
		path := filepath.Join(folder, "config.json")
		config, err := os.ReadFile(path)
		check(t, err)
		check(t, os.WriteFile(path, bytes.Replace(config, []byte(c.old), []byte(c.new), 1), 0o600))
		live := tensor.Live()
		err = tensor.Run(tensor.Device{}, func(s *tensor.Scope) error {
			_, err := models.LoadPolicy(t.Context(), s, models.Origin{Name: folder}, policy.Additions{AdapterRank: 2, Bins: 2, Countdown: true})
			return err
		})
		if err == nil || !strings.Contains(err.Error(), c.want) || tensor.Live() != live {
			t.Errorf("with %s: error %v, want %q; %d tensors left", c.new, err, c.want, tensor.Live()-live)
		}
	}
}
