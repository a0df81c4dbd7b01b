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
	"reins/models/tokenizer"
)

// ruledOut is above the logit of any token that is never written.
const ruledOut = -1000

// disturb changes every weight, as training would.
func disturb(s *tensor.Scope, model *models.Policy) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, weight := range model.Get(model.Names()) {
		values := s.Floats(weight)
		for i := range values {
			values[i] += float32(random.NormFloat64() / 10)
		}
		s.Gradients(false, func(s *tensor.Scope) { s.Assign(weight, s.FromFloats(values, weight.Shape()...)) })
	}
}

func exportTo(t *testing.T, s *tensor.Scope, model *models.Policy) (*models.Export, string) {
	export, err := model.Export()
	expect.NoError(t, err)
	dir := t.TempDir()
	for _, file := range export.Files(s, 1, 8) {
		var content bytes.Buffer
		expect.NoError(t, file.Write(&content))
		expect.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, file.Name)), 0o700))
		expect.NoError(t, os.WriteFile(filepath.Join(dir, file.Name), content.Bytes(), 0o600))
	}
	return export, dir
}

func loadPlain(t *testing.T, s *tensor.Scope, dir string) *models.Policy {
	model, err := models.LoadPolicy(t.Context(), s, models.Origin{Name: dir}, policy.Additions{})
	expect.NoError(t, err)
	return model
}

// wantSameAsExport compares the logits after a prefix and a control token, and that no added token can be written.
func wantSameAsExport(t *testing.T, s *tensor.Scope, run *models.Policy) string {
	export, dir := exportTo(t, s, run)
	words, err := tokenizer.Load(filepath.Join(dir, "tokenizer.json"))
	expect.NoError(t, err)
	id := func(token string) int {
		id, has := words.ID(token)
		if !has || !slices.Contains(export.Tokens, token) {
			t.Fatalf("no token %s", token)
		}
		return id
	}
	source := run.Prompt("the ferry strike", []string{"river", "mill"}, 64)
	plainSource := policy.Source{Tokens: slices.Clone(source.Tokens)}
	plainSource.Tokens[slices.Index(source.Tokens, policy.NameBreak)] = id(models.NameBreakToken)
	plainSource.Tokens[slices.Index(source.Tokens, policy.NamesEnd)] = id(models.NamesEndToken)

	plain := loadPlain(t, s, dir)
	defer plain.Free()
	reader := plain
	if export.Reader {
		expect.NoError(t, os.Link(filepath.Join(dir, "tokenizer.json"), filepath.Join(dir, models.ReaderFolder, "tokenizer.json")))
		reader = loadPlain(t, s, filepath.Join(dir, models.ReaderFolder))
		defer reader.Free()
	}
	read := reader.Encode(s, []policy.Source{plainSource}, 0)
	// What the reader has read stays, while it becomes the merged model.
	for i, weight := range reader.Get(plain.Names()) {
		s.Gradients(false, func(s *tensor.Scope) { s.Assign(weight, plain.Get(plain.Names())[i]) })
	}
	for _, bins := range [][2]int{{2, 0}, {0, 3}, {1, 2}} {
		inputs := append(run.Start(), plainInputs(40, 41)...)
		asTokens := slices.Clone(inputs)
		inputs[0].Bin, inputs[0].DensityBin, asTokens[0].Token = bins[0], bins[1], id(models.ControlToken(bins[0], bins[1]))
		want := logitRows(t, s, run, run.Encode(s, []policy.Source{source}, 0).Decoder(s, []policy.Row{{}}), [][]policy.Input{inputs})
		for step, got := range logitRows(t, s, reader, read.Decoder(s, []policy.Row{{}}), [][]policy.Input{asTokens}) {
			for token, logit := range want[step] {
				if math.Abs(float64(max(got[token], ruledOut)-max(logit, ruledOut))) > 1e-3 {
					t.Fatalf("bins %v, step %d, token %d: got %v, want %v", bins, step, token, got[token], logit)
				}
			}
			if got[asTokens[0].Token] > ruledOut || len(got) != words.Size() {
				t.Fatalf("%d logits for %d tokens, and a control token has %v", len(got), words.Size(), got[asTokens[0].Token])
			}
		}
	}
	return dir
}

func TestAnExportHasTheRunsLogits(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, folder string) {
		// The second run is trained from the first one's export.
		for _, rank := range []int{2, 0} {
			withPolicy(t, folder, policy.Additions{AdapterRank: rank, Bins: 3, DensityTokens: true, Prefix: true, Countdown: true}, func(s *tensor.Scope, run *models.Policy) {
				disturb(s, run)
				folder = wantSameAsExport(t, s, run)
			})
		}
	})
}

func TestAnExportDropsItsBasesDecoding(t *testing.T) {
	folder := modeltest.BART(t)
	editConfig(t, folder, "{", `{"min_length": 56, "dropout": 0.25,`)
	withPolicy(t, folder, policy.Additions{}, func(s *tensor.Scope, run *models.Policy) {
		_, dir := exportTo(t, s, run)
		config, err := os.ReadFile(filepath.Join(dir, "config.json"))
		expect.NoError(t, err)
		if bytes.Contains(config, []byte("min_length")) || !bytes.Contains(config, []byte(`"dropout": 0.25`)) {
			t.Errorf("got %s", config)
		}
	})
}

func TestAHugeConfigIsRefusedUnread(t *testing.T) {
	folder := modeltest.T5(t)
	expect.NoError(t, os.Truncate(filepath.Join(folder, "config.json"), 17<<20))
	err := tensor.Run(tensor.Device{}, func(s *tensor.Scope) error {
		_, err := models.LoadPolicy(t.Context(), s, models.Origin{Name: folder}, policy.Additions{})
		return err
	})
	if err == nil || !strings.Contains(err.Error(), "at most 16 MiB") {
		t.Errorf("got %v", err)
	}
}
