package bart

import (
	"encoding/json"
	"errors"
	"fmt"

	"reins/models/internal/nn"
)

// These are fixed in every BART, and so absent from its config.json.
const (
	epsilon        = 1e-5
	positionOffset = 2
)

// The weights that files disagree about.
const (
	embeddingWeight = "shared.weight"
	biasWeight      = "final_logits_bias"
)

type config struct {
	Vocabulary      int    `json:"vocab_size"`
	Width           int    `json:"d_model"`
	Positions       int    `json:"max_position_embeddings"`
	EncoderLayers   int    `json:"encoder_layers"`
	EncoderHeads    int    `json:"encoder_attention_heads"`
	EncoderHidden   int    `json:"encoder_ffn_dim"`
	DecoderLayers   int    `json:"decoder_layers"`
	DecoderHeads    int    `json:"decoder_attention_heads"`
	DecoderHidden   int    `json:"decoder_ffn_dim"`
	Activation      string `json:"activation_function"`
	ScaledEmbedding bool   `json:"scale_embedding"`
	Tied            bool   `json:"tie_word_embeddings"`
	StartToken      int    `json:"decoder_start_token_id"`
	BeginToken      int    `json:"bos_token_id"`
	EndToken        int    `json:"eos_token_id"`

	// Older files of mBART, Marian and Pegasus call themselves BART, and differ in these.
	PreNorm         bool `json:"normalize_before"`
	FinalNorm       bool `json:"add_final_layer_norm"`
	EmbeddingNorm   bool `json:"normalize_embedding"`
	StaticPositions bool `json:"static_position_embeddings"`
}

func parseConfig(configJSON []byte) (config, error) {
	c := config{Positions: 1024, Activation: "gelu", Tied: true, StartToken: 2, EndToken: 2, EmbeddingNorm: true}
	if err := json.Unmarshal(configJSON, &c); err != nil {
		return c, err
	}
	switch {
	case c.PreNorm || c.FinalNorm || !c.EmbeddingNorm || c.StaticPositions:
		return c, errors.New("only BART's own norms and learned positions are supported, not those of mBART, Marian or Pegasus")
	case c.Activation != "gelu":
		return c, fmt.Errorf("BART is supported with the activation \"gelu\", not %q", c.Activation)
	case !c.Tied:
		return c, errors.New("BART is supported only with its output layer tied to its embeddings")
	case c.EncoderLayers < 1 || c.DecoderLayers < 1:
		return c, errors.New("BART needs a layer in both its encoder and its decoder")
	}
	for _, heads := range []int{c.EncoderHeads, c.DecoderHeads} {
		if heads < 1 || c.Width%heads != 0 {
			return c, fmt.Errorf("a width of %d cannot be divided among %d heads", c.Width, heads)
		}
	}
	return c, nn.CheckTokens(c.Vocabulary, c.StartToken, c.BeginToken, c.EndToken)
}

// spellings covers files saved with and without the output layer, each of
// which keeps the tied embeddings under any one of their names.
func spellings(name string) (all []string) {
	names := []string{name}
	if name == embeddingWeight {
		names = append(names, "decoder.embed_tokens.weight", "encoder.embed_tokens.weight", "lm_head.weight")
	}
	for _, name := range names {
		all = append(all, name, "model."+name)
	}
	return all
}
