package engine

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/internal/expect"
	"reins/models/modeltest"
	"reins/models/tensor"
)

func exportRun(t *testing.T, e *Engine) (ExportedModel, string) {
	t.Helper()
	exported, err := e.ExportModel(t.Context(), "run@last", filepath.Join(t.TempDir(), "new", "model"), nil)
	check(t, err)
	card, err := os.ReadFile(filepath.Join(exported.Folder, "README.md"))
	check(t, err)
	for _, limit := range exported.Limits {
		if !strings.Contains(string(card), limit) {
			t.Errorf("the card does not say %q", limit)
		}
	}
	return exported, string(card)
}

func writtenGreedily(t *testing.T, e *Engine, model, document, draft string, request control.Request, maxTokens int) decode.Result {
	t.Helper()
	found, err := e.resolve(model)
	check(t, err)
	var results []decode.Result
	check(t, e.withModel(t.Context(), found, nil, func(s *tensor.Scope, writer decode.Writer) error {
		var plan decode.Plan
		writer.AddWithDraft(&plan, document, draft, request, 0)
		results, err = writer.Write(t.Context(), s, writer.Read(s, plan.Sources, 0), plan.Rows, decode.Options{MaxTokens: maxTokens})
		return err
	}))
	return results[0]
}

func TestAnExportWritesAsItsRunDoesWhenAskedForNothing(t *testing.T) {
	for name, c := range map[string]struct{ model, trains, signal string }{
		"t5":   {modeltest.T5(t), "adapter", "token"},
		"bart": {modeltest.BART(t), "adapter", "countdown"},
		"gpt2": {modeltest.GPT2(t), "all", "cues"},
	} {
		t.Run(name, func(t *testing.T) {
			e, settings := engineOn(t, "cpu"), tinySettings(t, c.model)
			settings.Length.Signal, settings.ML.Train, settings.CMDP.Train = c.signal, []string{c.trains}, []string{c.trains}
			trainedRun(t, e, settings)
			exported, card := exportRun(t, e)
			written := func(model string) decode.Result { return writtenGreedily(t, e, model, story, "", control.Request{}, 8) }
			got, want, base := written(exported.Folder), written("run@last"), written(c.model)
			if !slices.Equal(got.Tokens, want.Tokens) || math.Abs(got.LogProbability-want.LogProbability) > 1e-3 || math.Abs(got.LogProbability-base.LogProbability) < 0.01 {
				t.Errorf("the export writes %+v, the run %+v and its base %+v", got, want, base)
			}
			if works := c.signal == "token"; slices.Contains(exported.Controls, control.Length) != works || (len(exported.Limits) == 0) != works ||
				strings.Contains(card, "| `<length_2>` | 3–4 words |") != works || strings.Contains(card, c.model) {
				t.Errorf("got %+v, and the card\n%s", exported, card)
			}
		})
	}
}

func TestAnExportSaysWhatTransformersCannotDo(t *testing.T) {
	e := engineOn(t, "cpu")
	trainedRun(t, e, tinyDesign(t, e, stylizerT5, recipeQuick))
	if exported, card := exportRun(t, e); !strings.Contains(exported.Limits[0], "stopping") || !strings.Contains(card, `ids("draft:")`) {
		t.Errorf("got %+v, and the card\n%s", exported, card)
	}
	e = engineOn(t, "cpu")
	trainedRun(t, e, tinySettings(t, modeltest.GPT2(t)))
	if exported, card := exportRun(t, e); !slices.Contains(exported.Files, "reader/model.safetensors") || !strings.Contains(card, "only approximates") {
		t.Errorf("got %+v, and the card\n%s", exported, card)
	}
}

func TestWhatCannotBeExportedIsRefused(t *testing.T) {
	e, dir := engineOn(t, "cpu"), t.TempDir()
	trainedRun(t, e, tinyPointer(t, e, recipeQuick))
	for model, words := range map[string]string{"run": "trained from nothing", "t5-small": "is no run", "absent": "there is no model", "builtin": "HF_HUB_OFFLINE"} {
		t.Setenv("HF_HUB_CACHE", t.TempDir())
		_, err := e.ExportModel(t.Context(), model, filepath.Join(dir, "model"), nil)
		expect.Error(t, err, words)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%v was left", left)
	}
	_, err := e.ExportModel(t.Context(), builtinModel, tinyCorpus(t), nil)
	expect.Error(t, err, "already holds train.jsonl")
}
