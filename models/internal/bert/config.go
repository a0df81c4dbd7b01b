package bert

import (
	"encoding/json"
	"errors"
	"strings"
)

// The model_type of each member of the family.
const (
	BERT       = "bert"
	DistilBERT = "distilbert"
)

type config struct {
	Type         string  `json:"model_type"`
	Vocabulary   int     `json:"vocab_size"`
	Width        int     `json:"hidden_size"`
	Hidden       int     `json:"intermediate_size"`
	Heads        int     `json:"num_attention_heads"`
	Layers       int     `json:"num_hidden_layers"`
	Positions    int     `json:"max_position_embeddings"`
	Segments     int     `json:"type_vocab_size"`
	Epsilon      float64 `json:"layer_norm_eps"`
	Activation   string  `json:"hidden_act"`
	PositionKind string  `json:"position_embedding_type"`

	names layerNames
}

// distilledConfig holds what DistilBERT's config.json spells otherwise.
type distilledConfig struct {
	Width      int    `json:"dim"`
	Hidden     int    `json:"hidden_dim"`
	Heads      int    `json:"n_heads"`
	Layers     int    `json:"n_layers"`
	Activation string `json:"activation"`
}

// layerNames says where a layer's parts are in a weights file.
type layerNames struct {
	stack                                          string
	query, key, value, attentionOut, attentionNorm string
	feedForwardIn, feedForwardOut, feedForwardNorm string
}

var (
	bertNames = layerNames{
		stack: "encoder.layer", query: "attention.self.query", key: "attention.self.key", value: "attention.self.value",
		attentionOut: "attention.output.dense", attentionNorm: "attention.output.LayerNorm",
		feedForwardIn: "intermediate.dense", feedForwardOut: "output.dense", feedForwardNorm: "output.LayerNorm",
	}
	distilledNames = layerNames{
		stack: "transformer.layer", query: "attention.q_lin", key: "attention.k_lin", value: "attention.v_lin",
		attentionOut: "attention.out_lin", attentionNorm: "sa_layer_norm",
		feedForwardIn: "ffn.lin1", feedForwardOut: "ffn.lin2", feedForwardNorm: "output_layer_norm",
	}
)

var errVariant = errors.New("this variant of BERT is not supported")

func parseConfig(configJSON []byte) (config, error) {
	c := config{Segments: 2, Epsilon: 1e-12, Activation: "gelu", PositionKind: "absolute", names: bertNames}
	if err := json.Unmarshal(configJSON, &c); err != nil {
		return c, err
	}
	if c.Type == DistilBERT {
		d := distilledConfig{Activation: "gelu"}
		if err := json.Unmarshal(configJSON, &d); err != nil {
			return c, err
		}
		c.Width, c.Hidden, c.Heads, c.Layers, c.Activation = d.Width, d.Hidden, d.Heads, d.Layers, d.Activation
		c.Segments, c.names = 0, distilledNames
	}
	if c.Activation != "gelu" || c.PositionKind != "absolute" || c.Heads < 1 || c.Positions < 3 {
		return c, errVariant
	}
	return c, nil
}

// spellings covers files saved without a task's head, and those from before norms had weights and biases.
func (c config) spellings(name string) []string {
	old := strings.NewReplacer("LayerNorm.weight", "LayerNorm.gamma", "LayerNorm.bias", "LayerNorm.beta").Replace(name)
	return []string{name, strings.TrimPrefix(name, c.Type+"."), old, strings.TrimPrefix(old, c.Type+".")}
}
