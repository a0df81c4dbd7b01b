package modeltest

import (
	"fmt"
	"testing"

	"reins/models/tokenizer"
	"reins/models/tokenizer/tokenizertest"
)

const distilledConfig = `{"model_type":"distilbert","vocab_size":%d,"dim":%d,"hidden_dim":%d,"n_heads":%d,"n_layers":%d,"max_position_embeddings":512`

// DistilBERT returns the folder of a tiny uncased DistilBERT.
func DistilBERT(t testing.TB) string {
	return distilled(t, tokenizertest.WordPiece(words), 1).write(distilledConfig + "}")
}

// Answerer returns the folder of a tiny cased DistilBERT under a span head.
func Answerer(t testing.TB) string {
	f := distilled(t, tokenizertest.CasedWordPiece(words), 1)
	f.affine("qa_outputs", 2, width, 2)
	return f.write(distilledConfig + "}")
}

// Tagger returns the folder of a tiny tagger, whose weights are so set that it
// takes each run of words that begin with an ASCII capital for a person.
func Tagger(t testing.TB) string {
	const signal = 20
	f := distilled(t, tokenizertest.CasedWordPiece(words), 0.05)
	vocabulary, err := tokenizer.Load(f.dir + "/tokenizer.json")
	if err != nil {
		t.Fatal(err)
	}
	// The first dimension tells capitals apart, and the quiet layers leave it so.
	embeddings := f.weights["distilbert.embeddings.word_embeddings.weight"].Data
	for id := range f.vocabulary {
		embeddings[id*width] = -signal
	}
	for capital := 'A'; capital <= 'Z'; capital++ {
		id, _ := vocabulary.ID(string(capital))
		embeddings[id*width] = signal
	}
	f.affine("classifier", 3, width, 3)
	classifier := f.weights["classifier.weight"].Data
	classifier[0], classifier[2*width] = -signal, signal
	return f.write(distilledConfig + `,"id2label":{"0":"O","1":"B-PER","2":"I-PER"}}`)
}

// distilled holds an encoder whose layers add to their input about loudness times as much.
func distilled(t testing.TB, tokenizerJSON []byte, loudness float32) *folder {
	f := newFolder(t, tokenizerJSON)
	f.matrix("distilbert.embeddings.word_embeddings.weight", f.vocabulary, width, 1)
	f.matrix("distilbert.embeddings.position_embeddings.weight", 512, width, 0.3)
	f.layerNorm("distilbert.embeddings.LayerNorm")
	for i := range layers {
		layer := fmt.Sprintf("distilbert.transformer.layer.%d.", i)
		for _, part := range []string{"q_lin", "k_lin", "v_lin", "out_lin"} {
			f.affine(layer+"attention."+part, width, width, width)
		}
		f.layerNorm(layer + "sa_layer_norm")
		f.affine(layer+"ffn.lin1", hidden, width, hidden)
		f.affine(layer+"ffn.lin2", width, hidden, width)
		f.layerNorm(layer + "output_layer_norm")
		for _, output := range []string{"attention.out_lin.weight", "ffn.lin2.weight"} {
			values := f.weights[layer+output].Data
			for j := range values {
				values[j] *= loudness
			}
		}
	}
	return f
}
