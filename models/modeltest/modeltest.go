// Package modeltest writes tiny models with random weights, in Hugging Face's
// layout, for tests that must run quickly and offline. It is not part of the offered API.
package modeltest

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reins/models/safetensors"
	"reins/models/tokenizer"
	"reins/models/tokenizer/tokenizertest"
)

const (
	width  = 16
	hidden = 32
	heads  = 2
	layers = 2
)

// words are whole tokens for T5 and BERT; all else is spelled out.
var words = strings.Fields(`the a of to and in is was said for on that with at by it from has have will are not
	after new year years city council people ferry strike crews pay river mill town school`)

// T5 returns the folder of a tiny T5.
func T5(t testing.TB) string {
	f := newFolder(t, tokenizertest.Unigram(words))
	f.matrix("shared.weight", f.vocabulary, width, 1)
	for _, stack := range []string{"encoder", "decoder"} {
		f.matrix(stack+".block.0.layer.0.SelfAttention.relative_attention_bias.weight", 32, heads, 1)
		f.ones(stack + ".final_layer_norm.weight")
		for i := range layers {
			kinds := []string{"SelfAttention", "EncDecAttention"}
			if stack == "encoder" {
				kinds = kinds[:1]
			}
			layer := func(j int) string { return fmt.Sprintf("%s.block.%d.layer.%d.", stack, i, j) }
			for j, kind := range kinds {
				f.ones(layer(j) + "layer_norm.weight")
				for _, part := range []string{"q", "k", "v", "o"} {
					f.linear(layer(j)+kind+"."+part, width, width)
				}
			}
			f.ones(layer(len(kinds)) + "layer_norm.weight")
			f.linear(layer(len(kinds))+"DenseReluDense.wi", hidden, width)
			f.linear(layer(len(kinds))+"DenseReluDense.wo", width, hidden)
		}
	}
	return f.write(`{"model_type":"t5","vocab_size":%d,"d_model":%d,"d_ff":%d,"num_heads":%d,"num_layers":%d,"d_kv":8}`)
}

// GPT2 returns the folder of a tiny GPT-2, whose tokens are bytes.
func GPT2(t testing.TB) string {
	f := newFolder(t, tokenizertest.ByteBPE())
	f.matrix("transformer.wte.weight", f.vocabulary, width, 0.3)
	f.matrix("transformer.wpe.weight", 1024, width, 0.3)
	f.layerNorm("transformer.ln_f")
	for i := range layers {
		block := fmt.Sprintf("transformer.h.%d.", i)
		f.layerNorm(block + "ln_1")
		f.layerNorm(block + "ln_2")
		f.affine(block+"attn.c_attn", width, 3*width, 3*width)
		f.affine(block+"attn.c_proj", width, width, width)
		f.affine(block+"mlp.c_fc", width, hidden, hidden)
		f.affine(block+"mlp.c_proj", hidden, width, width)
	}
	return f.write(`{"model_type":"gpt2","vocab_size":%d,"n_embd":%d,"n_inner":%d,"n_head":%d,"n_layer":%d,"n_positions":1024,"eos_token_id":256}`)
}

// BART returns the folder of a tiny BART, whose tokens are bytes.
func BART(t testing.TB) string {
	f := newFolder(t, tokenizertest.ByteBPE("<s>", "</s>"))
	f.matrix("model.shared.weight", f.vocabulary, width, 0.3)
	f.matrix("final_logits_bias", 1, f.vocabulary, 0.1)
	for _, stack := range []string{"model.encoder", "model.decoder"} {
		f.matrix(stack+".embed_positions.weight", 1026, width, 0.3)
		f.layerNorm(stack + ".layernorm_embedding")
		kinds := []string{"self_attn", "encoder_attn"}
		if stack == "model.encoder" {
			kinds = kinds[:1]
		}
		for i := range layers {
			layer := fmt.Sprintf("%s.layers.%d.", stack, i)
			for _, kind := range kinds {
				for _, part := range []string{"q", "k", "v", "out"} {
					f.affine(layer+kind+"."+part+"_proj", width, width, width)
				}
				f.layerNorm(layer + kind + "_layer_norm")
			}
			f.affine(layer+"fc1", hidden, width, hidden)
			f.affine(layer+"fc2", width, hidden, width)
			f.layerNorm(layer + "final_layer_norm")
		}
	}
	return f.write(`{"model_type":"bart","vocab_size":%d,"d_model":%d,"encoder_ffn_dim":%d,"decoder_ffn_dim":%[3]d,
		"encoder_attention_heads":%d,"decoder_attention_heads":%[4]d,"encoder_layers":%d,"decoder_layers":%[5]d,
		"bos_token_id":257,"eos_token_id":258,"decoder_start_token_id":258}`)
}

// BERT returns the folder of a tiny BERT.
func BERT(t testing.TB) string {
	f := newFolder(t, tokenizertest.WordPiece(words))
	f.matrix("embeddings.word_embeddings.weight", f.vocabulary, width, 1)
	f.matrix("embeddings.position_embeddings.weight", 512, width, 0.3)
	f.matrix("embeddings.token_type_embeddings.weight", 2, width, 0.1)
	f.layerNorm("embeddings.LayerNorm")
	for i := range layers {
		layer := fmt.Sprintf("encoder.layer.%d.", i)
		for _, part := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			f.affine(layer+"attention."+part, width, width, width)
		}
		f.layerNorm(layer + "attention.output.LayerNorm")
		f.affine(layer+"intermediate.dense", hidden, width, hidden)
		f.affine(layer+"output.dense", width, hidden, width)
		f.layerNorm(layer + "output.LayerNorm")
	}
	return f.write(`{"model_type":"bert","vocab_size":%d,"hidden_size":%d,"intermediate_size":%d,"num_attention_heads":%d,"num_hidden_layers":%d,"max_position_embeddings":512}`)
}

type folder struct {
	t          testing.TB
	dir        string
	vocabulary int
	random     *rand.Rand
	weights    map[string]safetensors.Tensor
}

func newFolder(t testing.TB, tokenizerJSON []byte) *folder {
	f := &folder{t: t, dir: t.TempDir(), random: rand.New(rand.NewPCG(1, 2)), weights: map[string]safetensors.Tensor{}}
	loaded, err := tokenizer.Load(f.put("tokenizer.json", tokenizerJSON))
	if err != nil {
		t.Fatal(err)
	}
	f.vocabulary = loaded.Size()
	return f
}

func (f *folder) normal(name string, mean, deviation float64, shape ...int) {
	count := 1
	for _, size := range shape {
		count *= size
	}
	data := make([]float32, count)
	for i := range data {
		data[i] = float32(mean + deviation*f.random.NormFloat64())
	}
	f.weights[name] = safetensors.Tensor{Shape: shape, Data: data}
}

func (f *folder) matrix(name string, rows, columns int, deviation float64) {
	f.normal(name, 0, deviation, rows, columns)
}

func (f *folder) ones(name string) { f.normal(name, 1, 0.1, width) }

func (f *folder) linear(name string, rows, columns int) {
	f.matrix(name+".weight", rows, columns, 1/math.Sqrt(float64(columns)))
}

func (f *folder) affine(name string, rows, columns, outputs int) {
	f.linear(name, rows, columns)
	f.normal(name+".bias", 0, 0.1, outputs)
}

func (f *folder) layerNorm(name string) {
	f.ones(name + ".weight")
	f.normal(name+".bias", 0, 0.1, width)
}

// write completes the folder. The format takes the vocabulary, width, hidden size, heads and layers.
func (f *folder) write(configFormat string) string {
	var weights bytes.Buffer
	if err := safetensors.Write(&weights, f.weights, nil); err != nil {
		f.t.Fatal(err)
	}
	f.put("model.safetensors", weights.Bytes())
	f.put("config.json", fmt.Appendf(nil, configFormat, f.vocabulary, width, hidden, heads, layers))
	return f.dir
}

func (f *folder) put(name string, content []byte) string {
	path := filepath.Join(f.dir, name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		f.t.Fatal(err)
	}
	return path
}
