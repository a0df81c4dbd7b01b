// Package tokenizertest makes the tokenizer.json of tiny tokenizers, for tests
// that need no download.
//
// It is not part of the API that reins offers to other programs.
package tokenizertest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"reins/models/tokenizer/internal/bytelevel"
)

const unigramFormat = `{
"added_tokens": %s,
"pre_tokenizer": {"type": "Sequence", "pretokenizers": [
  {"type": "WhitespaceSplit"},
  {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": true}]},
"decoder": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": true},
"model": {"type": "Unigram", "unk_id": 2, "vocab": [%s]}}`

const byteBPEFormat = `{
"added_tokens": %s,
"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true},
"decoder": {"type": "ByteLevel", "add_prefix_space": true, "trim_offsets": true},
"model": {"type": "BPE", "merges": [], "vocab": %s}}`

const wordPieceFormat = `{
"added_tokens": %s,
"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
"pre_tokenizer": {"type": "BertPreTokenizer"},
"decoder": {"type": "WordPiece", "prefix": "##", "cleanup": true},
"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
  "max_input_chars_per_word": 100, "vocab": %s}}`

// Unigram returns a tokenizer like T5's. In order of id it has <pad>, </s>,
// <unk>, "▁", the visible ASCII characters, and "▁"+word for each distinct word.
func Unigram(words []string) []byte {
	special := []string{"<pad>", "</s>", "<unk>"}
	var entries []string
	for _, token := range distinct(special, []string{"▁"}, visibleASCII(), prefixed("▁", words)) {
		// With equal scores, the fewest tokens win.
		entries = append(entries, fmt.Sprintf("[%s, -1.0]", marshal(token)))
	}
	return fmt.Appendf(nil, unigramFormat, addedTokens(0, special), strings.Join(entries, ", "))
}

// ByteBPE returns a tokenizer like GPT-2's with no merges: a byte's id is its
// value, <|endoftext|> is 256, and any further markers follow it.
func ByteBPE(markers ...string) []byte {
	special := append([]string{"<|endoftext|>"}, markers...)
	bytes := make([]string, 256)
	for value := range bytes {
		bytes[value] = string(bytelevel.Rune(byte(value)))
	}
	return fmt.Appendf(nil, byteBPEFormat, addedTokens(len(bytes), special), numbered(distinct(bytes, special)))
}

// WordPiece returns a tokenizer like uncased BERT's. In order of id it has
// [PAD], [UNK], [CLS], [SEP], [MASK], the visible ASCII characters, the same
// after "##", and each word that is new, in lower case.
func WordPiece(words []string) []byte {
	special := []string{"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"}
	lowered := strings.Fields(strings.ToLower(strings.Join(words, " ")))
	tokens := distinct(special, visibleASCII(), prefixed("##", visibleASCII()), lowered)
	return fmt.Appendf(nil, wordPieceFormat, addedTokens(0, special), numbered(tokens))
}

// CasedWordPiece is WordPiece for a model that tells capitals apart, and so spells out a word that has one.
func CasedWordPiece(words []string) []byte {
	return []byte(strings.Replace(string(WordPiece(words)), `"lowercase": true`, `"lowercase": false`, 1))
}

func visibleASCII() []string {
	var characters []string
	for r := '!'; r <= '~'; r++ {
		characters = append(characters, string(r))
	}
	return characters
}

func prefixed(prefix string, words []string) []string {
	tokens := make([]string, len(words))
	for i, word := range words {
		tokens[i] = prefix + word
	}
	return tokens
}

func distinct(groups ...[]string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(groups...), func(token string) bool {
		repeated := seen[token]
		seen[token] = true
		return repeated
	})
}

func numbered(tokens []string) []byte {
	ids := make(map[string]int, len(tokens))
	for id, token := range tokens {
		ids[token] = id
	}
	return marshal(ids)
}

func addedTokens(firstID int, special []string) string {
	const format = `{"id": %d, "content": %s, "special": true,
  "single_word": false, "lstrip": false, "rstrip": false, "normalized": false}`
	entries := make([]string, len(special))
	for i, token := range special {
		entries[i] = fmt.Sprintf(format, firstID+i, marshal(token))
	}
	return "[" + strings.Join(entries, ", ") + "]"
}

func marshal[T string | map[string]int](value T) []byte {
	text, _ := json.Marshal(value) // these types cannot fail
	return text
}
