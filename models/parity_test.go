package models_test

import (
	"encoding/json"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"reins/internal/expect"
	"reins/models"
	"reins/models/hub/hubtest"
	"reins/models/internal/nn"
	"reins/models/policy"
	"reins/models/tensor"
)

const logitTolerance = 1e-3

// recorded is what transformers computes for an article; see scripts/record_parity.py.
type recorded struct {
	Text           string
	Source, Greedy []int
	Logits         []struct {
		Step   int
		IDs    []int
		Values []float64
	}
}

// compare checks the logits that predict one token of the output.
func (r recorded) compare(t *testing.T, how string, step int, logits []float32) {
	t.Helper()
	if best := slices.Index(logits, slices.Max(logits)); best != r.Greedy[step] {
		t.Errorf("%s, %.20q, step %d: greedy token %d, want %d", how, r.Text, step, best, r.Greedy[step])
	}
	for _, want := range r.Logits {
		for i, id := range want.IDs {
			if want.Step == step && !(math.Abs(float64(logits[id])-want.Values[i]) <= logitTolerance) {
				t.Errorf("%s, %.20q, step %d: logit %d is %v, want %v", how, r.Text, step, id, logits[id], want.Values[i])
			}
		}
	}
}

func TestParityWithTransformers(t *testing.T) {
	for _, name := range []string{models.T5Small, models.DistilGPT2, "facebook/bart-large-cnn"} {
		t.Run(path.Base(name), func(t *testing.T) {
			content, err := os.ReadFile(filepath.Join("testdata", path.Base(name)+".json"))
			expect.NoError(t, err)
			var file struct{ Cases []recorded }
			expect.NoError(t, json.Unmarshal(content, &file))

			withPolicy(t, hubtest.Model(t, name), policy.Additions{}, func(s *tensor.Scope, model *models.Policy) {
				sources, rows := make([]policy.Source, len(file.Cases)), make([]policy.Row, len(file.Cases))
				for i, c := range file.Cases {
					sources[i].Tokens, rows[i].Source = comparePrompt(t, model, c), i
				}
				encoding := model.Encode(s, sources, 0)
				compareAtOnce(t, s, model, encoding.Decoder(s, rows), file.Cases)
				compareStepByStep(t, s, model, encoding.Decoder(s, rows), file.Cases)
			})
		})
	}
}

// comparePrompt returns the recorded source, less the colon that is GPT-2's first input to its decoder.
func comparePrompt(t *testing.T, model *models.Policy, c recorded) []int {
	source := c.Source
	if last := len(source) - 1; source[last] != model.End() {
		source = source[:last]
	}
	// Where transformers has T5's unknown token, a prompt has the nearest known one.
	unknown, hasUnknown := model.Prompt("", nil, 1).Vocabulary.(nn.Subwords).ID("<unk>")
	prompt := model.Prompt(c.Text, nil, 512).Tokens
	if !slices.EqualFunc(prompt, source, func(got, want int) bool { return (got == want) != (hasUnknown && want == unknown) }) {
		t.Errorf("prompt %v, want %v", prompt, source)
	}
	return source
}

func compareAtOnce(t *testing.T, s *tensor.Scope, model *models.Policy, decoder policy.Decoder, cases []recorded) {
	inputs := make([][]policy.Input, len(cases))
	for i, c := range cases {
		inputs[i] = append(model.Start(), plainInputs(c.Greedy[:len(c.Greedy)-1]...)...)
	}
	logits := logitRows(t, s, model, decoder, inputs)
	for _, c := range cases {
		logits = logits[len(model.Start())-1:]
		for step := range c.Greedy {
			c.compare(t, "at once", step, logits[step])
		}
		logits = logits[len(c.Greedy):]
	}
}

// compareStepByStep drops each row from the cache when its output ends.
func compareStepByStep(t *testing.T, s *tensor.Scope, model *models.Policy, decoder policy.Decoder, live []recorded) {
	inputs := slices.Repeat([][]policy.Input{model.Start()}, len(live))
	for step := 0; ; step++ {
		logits := logitRows(t, s, model, decoder, inputs)
		before, fed := live, len(inputs[0])
		live, inputs = nil, nil
		var kept []int
		for i, c := range before {
			c.compare(t, "step by step", step, logits[(i+1)*fed-1])
			if step+1 < len(c.Greedy) {
				kept, live, inputs = append(kept, i), append(live, c), append(inputs, plainInputs(c.Greedy[step]))
			}
		}
		if len(live) == 0 {
			return
		}
		decoder.Keep(s, kept)
	}
}
