package tokenizer_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reins/models/hub/hubtest"
)

const (
	t5   = "google-t5/t5-small"
	gpt2 = "distilbert/distilgpt2"
	bert = "google-bert/bert-base-uncased"
)

// pretrained returns a model's tokenizer.json.
func pretrained(t testing.TB, model string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(hubtest.Files(t, model, "tokenizer.json"), "tokenizer.json"))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

type recordedCase struct {
	Text string
	IDs  []int
}

// recorded reads what scripts/record_parity.py wrote.
func recorded(t testing.TB, name string) []recordedCase {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	var file struct{ Cases []recordedCase }
	if err := json.Unmarshal(content, &file); err != nil || len(file.Cases) == 0 {
		t.Fatalf("%s has no cases: %v", name, err)
	}
	return file.Cases
}

func checkParity(t *testing.T, config []byte, recording string) {
	t.Helper()
	tok := mustLoad(t, config)
	for _, c := range recorded(t, recording) {
		if got := tok.Encode(c.Text); !slices.Equal(got, c.IDs) {
			t.Errorf("%q:\n got %v\nwant %v", c.Text, got, c.IDs)
		}
	}
}

func TestIDsEqualHuggingFaces(t *testing.T) {
	for _, model := range []string{t5, gpt2, bert} {
		t.Run(model, func(t *testing.T) { checkParity(t, pretrained(t, model), filepath.Base(model)) })
	}
	t.Run("cased WordPiece", func(t *testing.T) {
		checkParity(t, edited(t, pretrained(t, bert), `"lowercase":true`, `"lowercase":false`), "bert-keeping-case")
	})
}

func BenchmarkEncode800Words(b *testing.B) {
	for _, model := range []string{t5, gpt2, bert} {
		b.Run(model, func(b *testing.B) {
			tok := mustLoad(b, pretrained(b, model))
			words := strings.Fields(recorded(b, filepath.Base(model))[2].Text)
			article := strings.Join(slices.Repeat(words, 800)[:800], " ")
			for b.Loop() {
				tok.Encode(article)
			}
		})
	}
}
