package models

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"reins/models/internal/bert"
	"reins/models/internal/nn"
	"reins/models/tensor"
)

// The models that judge summaries, beside BERTBase.
const (
	NERTagger     = "dslim/bert-base-NER"
	SquadAnswerer = "distilbert/distilbert-base-cased-distilled-squad"
	DistilBERT    = "distilbert/distilbert-base-uncased"
)

// Mask, in a question for an Answerer, is the mask token.
const Mask = bert.Mask

// Pair is a question with its context, encoded for an Answerer.
type Pair = bert.Pair

var encoders = []string{bert.BERT, bert.DistilBERT}

// Encoder is a loaded BERT or DistilBERT. Free releases it.
type Encoder struct {
	*bert.Encoder
	*nn.Weights
}

// LoadEncoder fetches an encoder and loads as many of its layers as depth asks for.
func LoadEncoder(ctx context.Context, s *tensor.Scope, origin Origin, depth func(layers int) int) (*Encoder, error) {
	folder, err := fetch(ctx, origin, encoders)
	if err != nil {
		return nil, err
	}
	loaded := &Encoder{}
	loaded.Weights, err = folder.load(s, func(l *nn.Loader) (err error) {
		loaded.Encoder, err = bert.Load(l, folder.config, folder.words, depth)
		return err
	})
	return loaded, err
}

// Tagger is a loaded token classifier. Free releases it.
type Tagger struct {
	*bert.Tagger
	*nn.Weights
	Name, Revision string
	// Version changes with the weights, even those of a local folder, which has no Revision.
	Version string
}

// LoadTagger fetches and loads a BERT or DistilBERT that labels tokens.
func LoadTagger(ctx context.Context, s *tensor.Scope, origin Origin) (*Tagger, error) {
	folder, err := fetch(ctx, origin, encoders)
	if err != nil {
		return nil, err
	}
	file, err := os.Stat(filepath.Join(folder.Dir, weightsFile))
	if err != nil {
		return nil, err
	}
	version := cmp.Or(folder.Revision, fmt.Sprint(folder.Dir, " ", file.Size(), file.ModTime().UnixNano()))
	loaded := &Tagger{Name: origin.Name, Revision: folder.Revision, Version: version}
	loaded.Weights, err = folder.load(s, func(l *nn.Loader) (err error) {
		loaded.Tagger, err = bert.LoadTagger(l, folder.config, folder.words)
		return err
	})
	return loaded, err
}

// Answerer is a loaded span extractor. Its weights have the names that transformers gives them. Free releases it.
type Answerer struct {
	*bert.Answerer
	*nn.Weights
	Name, Revision string

	folder *folder
}

// LoadAnswerer fetches and loads a BERT or DistilBERT that answers questions.
func LoadAnswerer(ctx context.Context, s *tensor.Scope, origin Origin) (*Answerer, error) {
	folder, err := fetch(ctx, origin, encoders)
	if err != nil {
		return nil, err
	}
	loaded := &Answerer{Name: origin.Name, Revision: folder.Revision, folder: folder}
	loaded.Weights, err = folder.load(s, func(l *nn.Loader) (err error) {
		loaded.Answerer, err = bert.LoadAnswerer(l, folder.config, folder.words)
		return err
	})
	return loaded, err
}

// Save makes dir a folder that LoadAnswerer and transformers both open, with the weights as they are now.
func (a *Answerer) Save(s *tensor.Scope, dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if err := a.saveDescription(dir); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(dir, weightsFile))
	if err != nil {
		return err
	}
	return cmp.Or(write(s, file, a.Names(), a.Get(a.Names()), map[string]string{"format": "pt"}), file.Sync(), file.Close())
}

// saveDescription writes the configuration and the tokenizer.
func (a *Answerer) saveDescription(dir string) error {
	words, err := os.ReadFile(filepath.Join(a.folder.Dir, a.folder.wordsFile))
	if err != nil {
		return err
	}
	options, err := a.Words().Options()
	if err != nil {
		return err
	}
	for name, content := range map[string][]byte{configFile: a.folder.config, a.folder.wordsFile: words, wordOptionsFile: options} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
			return err
		}
	}
	return nil
}
