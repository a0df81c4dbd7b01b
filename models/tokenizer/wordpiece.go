package tokenizer

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// wordPiece is BERT's scheme (Wu et al. 2016): a word is cut by taking the
// longest token that fits, again and again.
type wordPiece struct {
	bertNormalizer
	vocabulary    *vocabulary
	prefix        string // marks a token that continues a word
	maxWordLength int    // in characters; a longer word is unknown
	unknown       int
}

func newWordPiece(c *config) (scheme, *vocabulary, error) {
	if err := cmp.Or(
		c.Normalizer.require("normalizer", "BertNormalizer"),
		c.PreTokenizer.require("pre-tokenizer", "BertPreTokenizer"),
		c.Decoder.require("decoder", "WordPiece", absent),
	); err != nil {
		return nil, nil, err
	}
	if c.Model.SubwordPrefix == "" || c.Model.MaxWordLength <= 0 {
		return nil, nil, errors.New("continuing_subword_prefix or max_input_chars_per_word is missing")
	}
	vocabulary, err := numberedVocabulary(c)
	if err != nil {
		return nil, nil, err
	}
	unknown, ok := vocabulary.ids[c.Model.UnknownToken]
	if !ok {
		return nil, nil, fmt.Errorf("the unk_token %q is not in the vocabulary", c.Model.UnknownToken)
	}
	vocabulary.special[unknown] = true
	return &wordPiece{
		bertNormalizer: newBertNormalizer(c.Normalizer.steps()[0]),
		vocabulary:     vocabulary,
		prefix:         c.Model.SubwordPrefix,
		maxWordLength:  c.Model.MaxWordLength,
		unknown:        unknown,
	}, vocabulary, nil
}

// segment splits at whitespace and takes each punctuation mark as a word.
func (w *wordPiece) segment(normalized string) []int {
	var ids []int
	for field := range strings.FieldsSeq(normalized) {
		start := 0
		for i, r := range field {
			if isBertPunctuation(r) {
				ids = w.appendWord(ids, field[start:i])
				start = i + utf8.RuneLen(r)
				ids = w.appendWord(ids, field[i:start])
			}
		}
		ids = w.appendWord(ids, field[start:])
	}
	return ids
}

// appendWord gives one unknown token for a word of which any part is unknown.
func (w *wordPiece) appendWord(ids []int, word string) []int {
	if utf8.RuneCountInString(word) > w.maxWordLength {
		return append(ids, w.unknown)
	}
	first := len(ids)
	for prefix := ""; word != ""; prefix = w.prefix {
		id, length := w.longestToken(prefix, word)
		if length == 0 {
			return append(ids[:first], w.unknown)
		}
		ids, word = append(ids, id), word[length:]
	}
	return ids
}

func (w *wordPiece) longestToken(prefix, text string) (id, length int) {
	marked := prefix + text
	for length := len(text); length > 0; length-- {
		if id, ok := w.vocabulary.textID(marked[:len(prefix)+length]); ok {
			return id, length
		}
	}
	return noToken, 0
}

func (w *wordPiece) knows(r rune) bool {
	_, ok := w.vocabulary.textID(string(r))
	return ok || unicode.IsSpace(r)
}

func (w *wordPiece) unknownID() int { return w.unknown }

func (w *wordPiece) piece(token string) string {
	if continuation, ok := strings.CutPrefix(token, w.prefix); ok {
		return continuation
	}
	return " " + token
}

func (*wordPiece) addsSpace() bool { return true }

// isBertPunctuation counts ASCII symbols, such as $ and +, as punctuation too.
func isBertPunctuation(r rune) bool {
	return unicode.IsPunct(r) || (r < utf8.RuneSelf && unicode.IsSymbol(r))
}
