package tokenizer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// config is a tokenizer.json, less the parts that concern the caller: markers,
// padding and truncation.
type config struct {
	AddedTokens  []addedToken `json:"added_tokens"`
	Normalizer   stage        `json:"normalizer"`
	PreTokenizer stage        `json:"pre_tokenizer"`
	Decoder      stage        `json:"decoder"`
	Model        modelConfig  `json:"model"`
}

type addedToken struct {
	ID      int    `json:"id"`
	Content string `json:"content"`
	Special bool   `json:"special"`
}

// stage is a normalizer, pre-tokenizer or decoder; Type says which fields
// apply. A pointer is nil where the file leaves an option to its default.
type stage struct {
	Type string `json:"type"`

	Normalizers   []stage `json:"normalizers"`   // Sequence
	PreTokenizers []stage `json:"pretokenizers"` // Sequence

	Charsmap []byte `json:"precompiled_charsmap"` // Precompiled

	AddPrefixSpace *bool  `json:"add_prefix_space"` // Metaspace, ByteLevel
	Replacement    string `json:"replacement"`      // Metaspace
	PrependScheme  string `json:"prepend_scheme"`   // Metaspace
	Split          *bool  `json:"split"`            // Metaspace
	UseRegex       *bool  `json:"use_regex"`        // ByteLevel

	CleanText    *bool `json:"clean_text"`           // BertNormalizer
	SpaceChinese *bool `json:"handle_chinese_chars"` // BertNormalizer
	StripAccents *bool `json:"strip_accents"`        // BertNormalizer
	Lowercase    *bool `json:"lowercase"`            // BertNormalizer
}

type modelConfig struct {
	Type         string          `json:"type"`
	Vocab        json.RawMessage `json:"vocab"` // a list for Unigram, else an object
	ByteFallback bool            `json:"byte_fallback"`

	UnknownID *int `json:"unk_id"` // Unigram

	Merges       []mergeRule `json:"merges"`             // BPE
	Dropout      float64     `json:"dropout"`            // BPE
	WordSuffix   string      `json:"end_of_word_suffix"` // BPE
	IgnoreMerges bool        `json:"ignore_merges"`      // BPE

	SubwordPrefix string `json:"continuing_subword_prefix"` // BPE, WordPiece
	UnknownToken  string `json:"unk_token"`                 // WordPiece
	MaxWordLength int    `json:"max_input_chars_per_word"`  // WordPiece
}

func parse(content []byte) (scheme, *vocabulary, error) {
	var c config
	if err := json.Unmarshal(content, &c); err != nil {
		return nil, nil, fmt.Errorf("not a valid tokenizer.json: %w", err)
	}
	if c.Model.ByteFallback {
		return nil, nil, unsupported("byte_fallback")
	}
	switch family := c.Model.family(); family {
	case "Unigram":
		return newUnigram(&c)
	case "BPE":
		return newByteBPE(&c)
	case "WordPiece":
		return newWordPiece(&c)
	default:
		return nil, nil, unsupported(fmt.Sprintf("the model type %q", family))
	}
}

// family goes by the fields in older files, which do not name their type.
func (m *modelConfig) family() string {
	switch {
	case m.Type != "":
		return m.Type
	case bytes.HasPrefix(m.Vocab, []byte("[")):
		return "Unigram"
	case m.Merges != nil:
		return "BPE"
	case m.MaxWordLength > 0:
		return "WordPiece"
	default:
		return ""
	}
}

// steps flattens sequences; an absent stage has no steps.
func (s *stage) steps() []*stage {
	if s.Type == "" {
		return nil
	}
	if s.Type != "Sequence" {
		return []*stage{s}
	}
	var steps []*stage
	for _, list := range [][]stage{s.Normalizers, s.PreTokenizers} {
		for i := range list {
			steps = append(steps, list[i].steps()...)
		}
	}
	return steps
}

// require checks that a stage's steps, joined by "+", are among those allowed.
func (s *stage) require(role string, allowed ...string) error {
	var types []string
	for _, step := range s.steps() {
		types = append(types, step.Type)
	}
	found := cmp.Or(strings.Join(types, "+"), absent)
	if !slices.Contains(allowed, found) {
		return unsupported(fmt.Sprintf("the %s %q", role, found))
	}
	return nil
}

// absent is require's name for a stage that the file leaves out.
const absent = "none"

func unsupported(what string) error {
	return fmt.Errorf("%s is not supported: only the tokenizers of T5, GPT-2 and BERT are", what)
}

func orDefault(option *bool, fallback bool) bool {
	if option == nil {
		return fallback
	}
	return *option
}
