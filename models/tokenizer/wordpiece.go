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
	scheme, err := wordPieceOf(vocabulary, c.Normalizer.steps()[0], &c.Model)
	return scheme, vocabulary, err
}

func wordPieceOf(vocabulary *vocabulary, normalizer *stage, model *modelConfig) (scheme, error) {
	unknown, ok := vocabulary.ids[model.UnknownToken]
	if !ok {
		return nil, fmt.Errorf("the unk_token %q is not in the vocabulary", model.UnknownToken)
	}
	vocabulary.special[unknown] = true
	return &wordPiece{
		bertNormalizer: newBertNormalizer(normalizer),
		vocabulary:     vocabulary,
		prefix:         model.SubwordPrefix,
		maxWordLength:  model.MaxWordLength,
		unknown:        unknown,
	}, nil
}

func (w *wordPiece) segment(normalized string) []int { return IDs(w.split(normalized)) }

// split cuts at whitespace and takes each punctuation mark as a word. Its offsets are in normalized.
func (w *wordPiece) split(normalized string) (tokens []Token) {
	start := 0
	for i, r := range normalized {
		space := unicode.IsSpace(r)
		if !space && !isBertPunctuation(r) {
			continue
		}
		tokens = w.appendWord(tokens, normalized[start:i], start)
		if start = i + utf8.RuneLen(r); !space {
			tokens = w.appendWord(tokens, normalized[i:start], i)
		}
	}
	return w.appendWord(tokens, normalized[start:], start)
}

// appendWord gives one unknown token for a word of which any part is unknown.
func (w *wordPiece) appendWord(tokens []Token, word string, start int) []Token {
	unknown := Token{ID: w.unknown, Start: start, End: start + len(word)}
	if utf8.RuneCountInString(word) > w.maxWordLength {
		return append(tokens, unknown)
	}
	first := len(tokens)
	for prefix := ""; word != ""; prefix = w.prefix {
		id, length := w.longestToken(prefix, word)
		if length == 0 {
			return append(tokens[:first], unknown)
		}
		tokens = append(tokens, Token{ID: id, Start: start, End: start + length, Continues: prefix != ""})
		word, start = word[length:], start+length
	}
	return tokens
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
