package bert

import (
	"encoding/json"
	"errors"
	"fmt"

	"reins/models/internal/nn"
	"reins/models/policy"
	"reins/models/tensor"
	"reins/models/tokenizer"
)

// Tagger gives each word piece a label.
type Tagger struct {
	*Encoder
	// Labels are as the model spells them, such as O or B-PER.
	Labels []string
	head   *nn.Linear
}

// LoadTagger builds an encoder under a token classifier.
func LoadTagger(l *nn.Loader, configJSON []byte, words *tokenizer.Tokenizer) (*Tagger, error) {
	var c struct {
		Labels map[int]string `json:"id2label"`
	}
	if err := json.Unmarshal(configJSON, &c); err != nil {
		return nil, err
	}
	if len(c.Labels) == 0 || !l.File.Has("classifier.weight") {
		return nil, errors.New("it is not a tagger: it needs id2label in its config.json, and a classifier")
	}
	t := &Tagger{Labels: make([]string, len(c.Labels))}
	for id, label := range c.Labels {
		if id < 0 || id >= len(t.Labels) {
			return nil, fmt.Errorf("id2label does not number its %d labels from 0", len(t.Labels))
		}
		t.Labels[id] = label
	}
	var err error
	if t.Encoder, err = Load(l, configJSON, words, allLayers); err != nil {
		return nil, err
	}
	t.head = l.Affine("classifier", t.config.Width, len(t.Labels))
	return t, nil
}

// Logits returns [pieces, labels] for the pieces of texts, one after another.
// No text may have more than Room, and one must have some.
func (t *Tagger) Logits(s *tensor.Scope, texts [][]tokenizer.Token) *tensor.Tensor {
	sources := make([]policy.Source, len(texts))
	for i, pieces := range texts {
		sources[i].Tokens = t.framed(tokenizer.IDs(pieces))
	}
	pass := nn.SourcePass(sources, 0)
	var unframed []int
	for _, text := range pass.Spans {
		for i := range text.Tokens - 2 {
			unframed = append(unframed, text.FirstToken+1+i)
		}
	}
	return t.head.Forward(s, s.Rows(t.forward(s, pass, []int{0}), s.FromInts(unframed)), pass)
}
