package engine

import (
	"slices"
	"strings"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/engine/internal/train"
	"reins/metrics"
	"reins/models"
	"reins/models/policy"
	"reins/models/tensor"
	"reins/sessions"
)

// widestPointer keeps a slip in the settings from asking for more memory than any machine has.
const widestPointer = 4096

// trainableModel is baseModel for what a run may start from, which may also be nothing.
func trainableModel(name string) (string, error) {
	if name == models.Pointer {
		return name, nil
	}
	return baseModel(name)
}

// suitPointer changes a recipe's settings where the model is the pointer-generator.
func suitPointer(s *sessions.Settings) {
	if s.Model != models.Pointer {
		return
	}
	all := []string{train.TrainAll}
	s.Corpus.SourceTokens, s.Decoding.MaxTokens = 400, 120
	if s.Recipe == recipePaper {
		s.Pointer = sessions.Pointer{Vocabulary: 50_000, Embedding: 128, Hidden: 300, Attention: 300}
		s.ML.Phase = sessions.Phase{Batch: 64, MicroBatch: 8, Rate: 1e-3, Clip: 2, Dropout: 0.1, Train: all}
		s.CMDP.Phase = sessions.Phase{Batch: 64, MicroBatch: 8, Rate: 5e-5, Clip: 2, Dropout: 0.1, Train: all}
		return
	}
	// At the decoder's own width, attention is most of an update.
	s.Pointer = sessions.Pointer{Vocabulary: 6000, Embedding: 128, Hidden: 256, Attention: 64}
	s.Corpus.TargetTokens, s.Length.Signal = 120, string(decode.Countdown)
	s.ML.Phase = sessions.Phase{Batch: 16, MicroBatch: 16, Rate: 2e-3, Decay: true, Clip: 2, Dropout: 0.1, Train: all}
	s.CMDP.Phase = sessions.Phase{Batch: 8, MicroBatch: 8, Rate: 4e-4, Decay: true, Clip: 2, Train: all}
	// Left to its costs, it gives up copying so as not to repeat itself, and writes a jumble.
	s.CMDP.Likelihood, s.Multipliers.Initial, s.Multipliers.Cap = 1, 1, 2
	s.ML.Share, s.ML.Epochs, s.ML.Variants = 0.55, 6, 1
	if slices.Equal(s.Controls, []string{control.Length}) {
		// A target costs this network more than a document does, and it has English to learn.
		s.ML.Variants = 0
	}
	s.Validation.Documents = 100
}

func (c *checker) pointer(s sessions.Settings) {
	c.that(s.Name != models.Pointer, "%s is the name of a model, so a run cannot have it", s.Name)
	if s.Model != models.Pointer {
		return
	}
	c.that(!trainsAdapter(s),
		`the pointer-generator is trained from nothing, so it has no adapter: set ml.train and cmdp.train to ["all"]`)
	sizes := s.Pointer
	c.atLeast("pointer.vocabulary", float64(sizes.Vocabulary), 1)
	c.that(sizes.Embedding >= 1 && sizes.Embedding <= widestPointer, "pointer.embedding must be from 1 to %d, not %d", widestPointer, sizes.Embedding)
	c.that(sizes.Attention >= 1 && sizes.Attention <= widestPointer, "pointer.attention must be from 1 to %d, not %d", widestPointer, sizes.Attention)
	c.that(sizes.Hidden >= 2 && sizes.Hidden <= widestPointer && sizes.Hidden%2 == 0,
		"pointer.hidden must be an even number from 2 to %d, not %d", widestPointer, sizes.Hidden)
}

// newPointer takes its vocabulary from the checkpoint, or before there is one, from the examples.
func (r resolved) newPointer(s *tensor.Scope, additions policy.Additions) (*models.Policy, error) {
	sizes := r.settings.Pointer
	config := models.PointerConfig{Split: rawPieces, Embedding: sizes.Embedding, Hidden: sizes.Hidden, Attention: sizes.Attention}
	if r.settings.Corpus.Tokenized {
		config.Split = tokenizedPieces
	}
	if r.weights == "" {
		config.Words = models.FitWords(func(yield func(string) bool) {
			for _, example := range r.examples {
				if !yield(example.Document) || !yield(example.Reference) {
					return
				}
			}
		}, config.Split, sizes.Vocabulary)
		return models.NewPointer(s, config, additions)
	}
	var err error
	if config.Words, err = models.StoredWords(r.weights); err != nil {
		return nil, err
	}
	return models.NewPointer(s, config, additions)
}

// rawPieces has a space only before the first token of each word, so that the pieces spell the text with its punctuation attached.
func rawPieces(text string) []string {
	tokens := metrics.Tokenize(text, false)
	pieces := make([]string, len(tokens))
	for i, token := range tokens {
		if pieces[i] = token.Text; i == 0 || token.Word != tokens[i-1].Word {
			pieces[i] = " " + token.Text
		}
	}
	return pieces
}

// tokenizedPieces makes each token a word. A text that shows no sign of being tokenised, such as a user's own, is tokenised first.
func tokenizedPieces(text string) []string {
	tokenized := strings.Contains(text, " . ") || strings.Contains(text, " , ") || strings.Contains(text, " .\n") || strings.HasSuffix(text, " .")
	pieces := metrics.Tokens(text, tokenized)
	for i := range pieces {
		pieces[i] = " " + pieces[i]
	}
	return pieces
}
