package tokenizer

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"reins/internal/limited"
)

// wordListOptions is a tokenizer_config.json. A pointer is nil where it leaves an option to its default.
type wordListOptions struct {
	Class        string `json:"tokenizer_class,omitempty"`
	Lowercase    *bool  `json:"do_lower_case"`
	StripAccents *bool  `json:"strip_accents"`
	SpaceChinese *bool  `json:"tokenize_chinese_chars"`
}

// LoadWordList reads BERT's tokenizer in its older form: a vocab.txt with a
// token a line, and a tokenizer_config.json.
func LoadWordList(listPath, optionsPath string) (*Tokenizer, error) {
	normalizer, err := readWordListOptions(optionsPath)
	if err != nil {
		return nil, err
	}
	list, err := limited.ReadFile(listPath, largestFile)
	if err != nil {
		return nil, err
	}
	var tokens []string
	var markers []addedToken
	for line := range strings.Lines(string(list)) {
		token := strings.TrimRight(line, "\r\n")
		if slices.Contains([]string{"[PAD]", "[CLS]", "[SEP]", "[MASK]"}, token) {
			markers = append(markers, addedToken{ID: len(tokens), Content: token, Special: true})
		}
		tokens = append(tokens, token)
	}
	vocabulary, err := newVocabulary(tokens, markers)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", listPath, err)
	}
	scheme, err := wordPieceOf(vocabulary, normalizer, &modelConfig{UnknownToken: "[UNK]", SubwordPrefix: "##", MaxWordLength: 100})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", listPath, err)
	}
	return newTokenizer(scheme, vocabulary), nil
}

func readWordListOptions(path string) (*stage, error) {
	content, err := limited.ReadFile(path, largestFile)
	if err != nil {
		return nil, err
	}
	var options wordListOptions
	if err := json.Unmarshal(content, &options); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !slices.Contains([]string{"", "BertTokenizer", "DistilBertTokenizer"}, strings.TrimSuffix(options.Class, "Fast")) {
		return nil, fmt.Errorf("%s: %w", path, unsupported(fmt.Sprintf("the class %q", options.Class)))
	}
	return &stage{Lowercase: options.Lowercase, StripAccents: options.StripAccents, SpaceChinese: options.SpaceChinese}, nil
}

// Options returns the tokenizer's tokenizer_config.json. Without one,
// transformers lower-cases text whatever a tokenizer.json says.
func (w WordPieces) Options() ([]byte, error) {
	n := w.scheme.bertNormalizer
	return json.Marshal(wordListOptions{Lowercase: &n.lowercase, StripAccents: &n.stripAccents, SpaceChinese: &n.spaceIdeographs})
}
