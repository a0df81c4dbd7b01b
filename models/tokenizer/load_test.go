package tokenizer_test

import (
	"bytes"
	"encoding/base64"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reins/models/tokenizer"
	"reins/models/tokenizer/tokenizertest"
)

func load(t testing.TB, config []byte) (*tokenizer.Tokenizer, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "tokenizer.json")
	if err := os.WriteFile(path, config, 0o644); err != nil {
		t.Fatal(err)
	}
	return tokenizer.Load(path)
}

func mustLoad(t testing.TB, config []byte) *tokenizer.Tokenizer {
	t.Helper()
	tok, err := load(t, config)
	if err != nil {
		t.Fatal(err)
	}
	return tok
}

func edited(t *testing.T, config []byte, old, replacement string) []byte {
	t.Helper()
	if !bytes.Contains(config, []byte(old)) {
		t.Fatalf("the configuration has no %s", old)
	}
	return bytes.Replace(config, []byte(old), []byte(replacement), 1)
}

func withCharsmap(blob []byte) string {
	return `"normalizer": {"type": "Precompiled", "precompiled_charsmap": "` + base64.StdEncoding.EncodeToString(blob) + `"}, "model"`
}

func TestWhatWouldBeMisreadIsRefused(t *testing.T) {
	unigram, bpe, wordPiece := tokenizertest.Unigram(nil), tokenizertest.ByteBPE(), tokenizertest.WordPiece(nil)
	for _, c := range []struct {
		config                  []byte
		old, replacement, words string
	}{
		{unigram, `{`, `<html>`, "not a valid tokenizer.json"},
		{unigram, `"Unigram"`, `"WordLevel"`, `model type "WordLevel"`},
		{unigram, `"model"`, `"normalizer": {"type": "NFKC"}, "model"`, `normalizer "NFKC"`},
		{unigram, `"model"`, withCharsmap([]byte{8, 0, 0, 0, 1}), "charsmap is damaged"},
		{unigram, `{"type": "WhitespaceSplit"},`, ``, `pre-tokenizer "Metaspace"`},
		{unigram, `"always"`, `"first"`, "every word"},
		{unigram, `"unk_id": 2`, `"unk_id": 2, "byte_fallback": true`, "byte_fallback"},
		{unigram, `"unk_id": 2`, `"unk_id": 9999`, "unk_id"},
		{unigram, `"special": true`, `"special": false`, "ordinary added token"},
		{unigram, `"id": 1,`, `"id": 7,`, "disagrees"},
		{bpe, `"add_prefix_space": false`, `"add_prefix_space": true`, "add_prefix_space"},
		{bpe, `"add_prefix_space": false`, `"add_prefix_space": false, "use_regex": false`, "use_regex"},
		{bpe, `"merges"`, `"dropout": 0.1, "merges"`, "dropout"},
		{bpe, `"merges"`, `"ignore_merges": true, "merges"`, "ignore_merges"},
		{bpe, `"merges"`, `"end_of_word_suffix": "</w>", "merges"`, "suffix"},
		{bpe, `"merges": []`, `"merges": ["a b"]`, "vocabulary lacks"},
		{bpe, `"merges": []`, `"merges": [["a"]]`, "not a pair"},
		{bpe, `"a":97`, `"aa":97`, "byte 0x61"},
		{bpe, `"a":97`, `"a":98`, "once each"},
		{wordPiece, `"BertPreTokenizer"`, `"Whitespace"`, `pre-tokenizer "Whitespace"`},
		{wordPiece, `"unk_token": "[UNK]"`, `"unk_token": "<unk>"`, "unk_token"},
	} {
		_, err := load(t, edited(t, c.config, c.old, c.replacement))
		if err == nil || !strings.Contains(err.Error(), c.words) || !strings.Contains(err.Error(), "tokenizer.json:") {
			t.Errorf("with %s: got the error %v, want the file's name and %q", c.replacement, err, c.words)
		}
	}
}

func TestMergesApplyByRankInEitherSpelling(t *testing.T) {
	const a, aa, ab = 'a', 257, 258
	config := edited(t, tokenizertest.ByteBPE(), `"a":97`, `"a":97,"aa":257,"ab":258`)
	for _, merges := range []string{`["a b", "a a"]`, `[["a", "b"], ["a", "a"]]`} {
		tok := mustLoad(t, edited(t, config, `"merges": []`, `"merges": `+merges))
		if got, want := tok.Encode("aaaab"), []int{aa, a, ab}; !slices.Equal(got, want) {
			t.Errorf("with %s: got %v, want %v", merges, got, want)
		}
	}
}

func TestARandomCharsmapCannotPanic(t *testing.T) {
	for seed := range byte(50) {
		trie := make([]byte, 1024)
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(trie)
		for i := 0; i < len(trie); i += 4 {
			trie[i+2], trie[i+3] = trie[i+2]&3, 0 // mostly within the table, so that look-ups get somewhere
		}
		blob := slices.Concat([]byte{0, 4, 0, 0}, trie, []byte("é北\x00"))
		tok := mustLoad(t, edited(t, tokenizertest.Unigram(nil), `"model"`, withCharsmap(blob)))
		tok.EncodeNearest("The quick brown fox jumps over 1234567890 lazy cafés in 北京")
	}
}
