package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"reins/engine/control"
	"reins/engine/internal/train"
	"reins/models"
	"reins/models/safetensors"
	"reins/sessions"
)

// defaultBase is what a run trains unless it names a model.
const defaultBase = "t5-small"

var shortNames = map[string]string{
	defaultBase:  models.T5Small,
	"distilgpt2": models.DistilGPT2,
}

// resolved is what a model's name stands for: a base model, and perhaps a run's checkpoint on top.
type resolved struct {
	control.Model
	settings sessions.Settings
	revision string
	// weights is the checkpoint's file, or "" for a base model as it is.
	weights string
	// adapter is the built-in one, where that stands in for a checkpoint.
	adapter *safetensors.File
	// examples are what a network with neither base nor checkpoint fits its vocabulary to.
	examples []train.Example
}

// Describe says what a model is without loading it. The name is that of a
// control.Job; the empty one is the built-in model. Only Describe
// tells, in Warning, that a run's name stands for another than its damaged checkpoint.
func (e *Engine) Describe(model string) (control.Model, error) {
	if system, found, err := e.rival(model); found {
		return system.Model, err
	}
	found, err := e.resolve(model)
	return found.Model, err
}

func (e *Engine) resolve(name string) (resolved, error) {
	if name == "" || name == builtinModel {
		return resolveBuiltin()
	}
	if _, designed := designs[name]; designed {
		return resolved{}, invalid("%[1]s is of no use until it is trained: run reins train --model %[1]s --name NAME, then use --model NAME", name)
	}
	if _, short := shortNames[name]; !short && !isPath(name) {
		runName, which, _ := strings.Cut(name, "@")
		run, err := e.Store().Open(runName)
		if err == nil {
			return resolveRun(run, which)
		}
		if !errors.Is(err, sessions.ErrNotFound) {
			return resolved{}, err
		}
	}
	base, err := baseModel(name)
	if err != nil {
		return resolved{}, err
	}
	usual := quickRecipe()
	settings := sessions.Settings{Model: base, Corpus: usual.Corpus, Decoding: usual.Decoding}
	return resolved{
		Model:    control.Model{Name: base, Base: base, Controls: []string{}, Bins: control.PaperBins(), Beam: settings.Decoding.Beam},
		settings: settings,
	}, nil
}

func resolveRun(run *sessions.Run, which string) (resolved, error) {
	checkpoint, warning, err := run.Intact(which)
	if err != nil {
		return resolved{}, err
	}
	settings := run.Settings
	if err := checkSettings(settings); err != nil {
		return resolved{}, fmt.Errorf("the settings of run %s are not valid: %s", run.Name, err.Error())
	}
	return resolved{
		Model: control.Model{
			Name: fmt.Sprintf("%s@%d", run.Name, checkpoint.Step), Base: settings.Model, Controls: settings.Controls,
			Bins: settings.Length.Edges, Tokenized: settings.Corpus.Tokenized, Beam: settings.Decoding.Beam, BlockTrigrams: settings.Decoding.BlockTrigrams,
			Rewrites: designs[settings.Model].rewrites, Drafts: settings.Stylizer.Drafts, Warning: warning,
		},
		settings: settings, revision: checkpoint.BaseRevision, weights: run.WeightsPath(checkpoint.Step),
	}, nil
}

// resolveCheckpoint refuses a checkpoint that is damaged.
func resolveCheckpoint(run *sessions.Run, checkpoint sessions.Checkpoint) (resolved, error) {
	return resolveRun(run, strconv.Itoa(checkpoint.Step))
}

func isPath(name string) bool { return strings.Contains(name, "/") || strings.HasPrefix(name, ".") }

// baseModel returns the hub name or absolute folder of a pretrained model.
func baseModel(name string) (string, error) {
	if full, short := shortNames[name]; short {
		return full, nil
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return filepath.Abs(name)
	}
	if strings.Count(name, "/") != 1 || filepath.IsAbs(name) || strings.HasPrefix(name, ".") {
		return "", fmt.Errorf("there is no model %q: name a run, builtin, t5-small, distilgpt2, a hub model as OWNER/NAME, or a folder", name)
	}
	return name, nil
}
