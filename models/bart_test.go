package models_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reins/internal/expect"
	"reins/models"
	"reins/models/modeltest"
	"reins/models/policy"
	"reins/models/safetensors"
	"reins/models/tensor"
)

// editedBART returns a tiny BART whose weights have been through edit, which may rename or change each.
func editedBART(t *testing.T, edit func(name string, values []float32) string) string {
	folder := modeltest.BART(t)
	path := filepath.Join(folder, "model.safetensors")
	file, err := safetensors.Open(path)
	expect.NoError(t, err)
	weights := map[string]safetensors.Tensor{}
	for _, name := range file.Names() {
		weight, err := file.Read(name)
		expect.NoError(t, err)
		weights[edit(name, weight.Data)] = weight
	}
	expect.NoError(t, file.Close())
	var content bytes.Buffer
	expect.NoError(t, safetensors.Write(&content, weights, nil))
	expect.NoError(t, os.WriteFile(path, content.Bytes(), 0o600))
	return folder
}

// firstLogits returns those that predict the first token of a summary.
func firstLogits(t *testing.T, folder string) (logits []float32) {
	withPolicy(t, folder, policy.Additions{}, func(s *tensor.Scope, model *models.Policy) {
		all := logitsAfter(t, s, model, model.Start())
		logits = all[len(all)-len(all)/len(model.Start()):]
	})
	return logits
}

func closeTo(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }

func TestBARTLoadsEverySpellingOfItsWeights(t *testing.T) {
	want := firstLogits(t, modeltest.BART(t))
	for old, spelling := range map[string]string{
		"model.":              "",                     // bart-base
		"shared":              "decoder.embed_tokens", // bart-large-cnn
		"model.shared":        "encoder.embed_tokens",
		"model.shared.weight": "lm_head.weight",
	} {
		folder := editedBART(t, func(name string, _ []float32) string { return strings.Replace(name, old, spelling, 1) })
		if !slices.Equal(firstLogits(t, folder), want) {
			t.Errorf("with %q for %q, the logits differ", spelling, old)
		}
	}
}

func TestBARTAddsItsLogitsBiasAndNeverBeginsAgain(t *testing.T) {
	var bias []float32
	without := firstLogits(t, editedBART(t, func(name string, values []float32) string {
		if name == "final_logits_bias" {
			bias, name = values, "unused"
		}
		return name
	}))
	const begin = 257
	for token, logit := range firstLogits(t, modeltest.BART(t)) {
		if token == begin && max(logit, without[token]) > -1000 || token != begin && !closeTo(logit, without[token]+bias[token]) {
			t.Errorf("token %d has logit %v, and %v without its bias of %v", token, logit, without[token], bias[token])
		}
	}
}

// A table a quarter the size, scaled by √16, gives the same states, and the tied layer a quarter of the logits.
func TestBARTScalesItsEmbeddingsOnTheWayInOnly(t *testing.T) {
	shrunk := func(by float32) string {
		return editedBART(t, func(name string, values []float32) string {
			if name == "model.shared.weight" {
				for i := range values {
					values[i] /= by
				}
			}
			return strings.Replace(name, "final_logits_bias", "unused", 1)
		})
	}
	scaled := shrunk(4)
	editConfig(t, scaled, "{", `{"scale_embedding":true,`)
	got, want := firstLogits(t, scaled)[:256], firstLogits(t, shrunk(1))[:256]
	if !slices.EqualFunc(got, want, func(got, want float32) bool { return closeTo(4*got, want) }) {
		t.Errorf("logits start %v, want a quarter of %v", got[:4], want[:4])
	}
}

func TestBARTUsesAllItsPositionsAndNoMore(t *testing.T) {
	const source, target = 1022, 1023
	withPolicy(t, modeltest.BART(t), policy.Additions{Prefix: true}, func(s *tensor.Scope, model *models.Policy) {
		expect.NoError(t, model.Fits(source, target))
		if model.Fits(source+1, 1) == nil || model.Fits(1, target+1) == nil {
			t.Error("one token too many fits")
		}
		prompt := model.Prompt(strings.Repeat("x", source), []string{"mill"}, source)
		if len(prompt.Tokens) != 1024 || !prompt.Cut {
			t.Errorf("after a name, the prompt has %d tokens; cut: %v", len(prompt.Tokens), prompt.Cut)
		}
		inputs := append(model.Start(), plainInputs(make([]int, target-1)...)...)
		logitRows(t, s, model, model.Encode(s, []policy.Source{prompt}, 0).Decoder(s, []policy.Row{{}}), [][]policy.Input{inputs})
	})
}
