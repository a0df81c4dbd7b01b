package models

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"reins/models/hub"
	"reins/models/tokenizer"
)

// An older encoder has these in place of a tokenizer.json.
const (
	wordListFile    = "vocab.txt"
	wordOptionsFile = "tokenizer_config.json"
)

var wordListFiles = []string{configFile, wordListFile, wordOptionsFile, weightsFile}

// Cached returns the folder of a model, if all its files are at hand without a download.
func Cached(name string) (hub.Snapshot, bool) {
	if snapshot, ok := hub.Cached(name, Files()); ok {
		return snapshot, true
	}
	return hub.Cached(name, wordListFiles)
}

// complete fetches the weights and the tokenizer, in whichever form the model has it.
func (f *folder) complete(ctx context.Context, origin Origin) error {
	encoder := slices.Contains(encoders, f.architecture)
	// Asking for a tokenizer.json that does not exist would need the network at every load.
	if !encoder || f.has(tokenizerFile) || !f.has(wordListFile) {
		_, err := hub.Fetch(ctx, origin.Name, f.Revision, Files(), origin.Progress)
		if err == nil {
			f.wordsFile = tokenizerFile
			f.words, err = tokenizer.Load(filepath.Join(f.Dir, tokenizerFile))
		}
		if !encoder || f.has(tokenizerFile) || !errors.Is(err, hub.ErrNotFound) {
			return err
		}
	}
	_, err := hub.Fetch(ctx, origin.Name, f.Revision, wordListFiles, origin.Progress)
	if errors.Is(err, hub.ErrNotFound) && !f.has(wordListFile) {
		return fmt.Errorf("%s has no %s: %w", origin.Name, tokenizerFile, err)
	}
	if err != nil {
		return err
	}
	f.wordsFile = wordListFile
	f.words, err = tokenizer.LoadWordList(filepath.Join(f.Dir, wordListFile), filepath.Join(f.Dir, wordOptionsFile))
	return err
}

func (f *folder) has(file string) bool {
	_, err := os.Stat(filepath.Join(f.Dir, file))
	return err == nil
}
