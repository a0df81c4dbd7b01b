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
	"reins/models/policy"
	"reins/models/tensor"
)

func recurrentConfig(kind string) models.RecurrentConfig {
	split := func(text string) (pieces []string) {
		for word := range strings.FieldsSeq(text) {
			pieces = append(pieces, " "+word)
		}
		return pieces
	}
	words := models.FitWords(slices.Values([]string{"the mill by the café burned"}), split, 10)
	return models.RecurrentConfig{Kind: kind, Words: words, Split: split, Embedding: 6, Hidden: 8}
}

func TestARecurrentCheckpointHoldsItsVocabulary(t *testing.T) {
	for _, kind := range []string{models.Recurrent, models.Stylizer, models.LenEmb, models.LenInit} {
		expect.NoError(t, tensor.Run(tensor.Device{Threads: 1}, func(s *tensor.Scope) error {
			firstLogits := func(model *models.Policy) []float32 {
				decoder := model.Encode(s, []policy.Source{model.Prompt("the café burned", nil, 10)}, 0).Decoder(s, []policy.Row{{}})
				return s.Floats(model.Logits(s, decoder.Forward(s, [][]policy.Input{model.Start()})))
			}
			config, path := recurrentConfig(kind), filepath.Join(t.TempDir(), "weights.safetensors")
			saved, err := models.NewRecurrent(s, config, policy.Additions{Seed: 1})
			expect.NoError(t, err)
			defer saved.Free()
			var file bytes.Buffer
			expect.NoError(t, saved.Save(s, &file, saved.Names()))
			expect.NoError(t, os.WriteFile(path, file.Bytes(), 0o600))

			config.Words, err = models.StoredWords(path)
			expect.NoError(t, err)
			restored, err := models.NewRecurrent(s, config, policy.Additions{Seed: 2, Countdown: true, Bins: 10})
			expect.NoError(t, err)
			defer restored.Free()
			if slices.Equal(firstLogits(restored), firstLogits(saved)) {
				t.Errorf("%s: the seed changes nothing", kind)
			}
			expect.NoError(t, restored.Restore(s, path))
			if !slices.Equal(firstLogits(restored), firstLogits(saved)) || !slices.Equal(restored.Names(), saved.Names()) {
				t.Errorf("%s is another network once restored", kind)
			}
			if _, rewrites := restored.Policy.(policy.Rewriter); rewrites != (kind == models.Stylizer) {
				t.Errorf("%s reads a draft: %v", kind, rewrites)
			}
			return nil
		}))
	}
}

func TestAnImpossibleRecurrentNetworkIsRefused(t *testing.T) {
	for want, spoil := range map[string]func(*models.RecurrentConfig){
		`no recurrent network "gru"`: func(c *models.RecurrentConfig) { c.Kind = "gru" },
		"no words":                   func(c *models.RecurrentConfig) { c.Words = nil },
		"embedding size":             func(c *models.RecurrentConfig) { c.Embedding = 0 },
		"must be even":               func(c *models.RecurrentConfig) { c.Hidden = 7 },
		"teacher forcing":            func(c *models.RecurrentConfig) { c.TeacherForcing = math.NaN() },
	} {
		config := recurrentConfig(models.Stylizer)
		spoil(&config)
		err := tensor.Run(tensor.Device{}, func(s *tensor.Scope) error {
			_, err := models.NewRecurrent(s, config, policy.Additions{})
			return err
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
