// Package tokenizer turns text into token ids and back, as Hugging Face's
// tokenizers do, from a tokenizer.json. It knows three families: T5's Unigram,
// GPT-2's byte-level BPE and BERT's WordPiece, which may also be a vocab.txt.
//
// It departs from the originals on purpose in that text stays text: "</s>" in
// a document never becomes the end token. Markers are the caller's to add.
// Letters, marks and punctuation are those of Go's version of Unicode, so text
// with characters that were recently added or reclassified may split otherwise.
//
// It is not part of the API that reins offers to other programs.
package tokenizer

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"reins/internal/limited"
)

// largestFile is several times the size of the largest multilingual vocabularies.
const largestFile = 128 << 20

// noToken stands where there is no id.
const noToken = -1

// Tokenizer is immutable, and so safe for concurrent use.
type Tokenizer struct {
	scheme     scheme
	vocabulary *vocabulary
	pieces     []string // by id
}

// scheme is what differs between the families.
type scheme interface {
	// normalize rewrites valid UTF-8 into the form that the vocabulary has.
	normalize(text string) string
	// segment cuts normalized text into tokens.
	segment(normalized string) []int
	// knows reports whether a character of normalized text can be written.
	knows(r rune) bool
	// unknownID returns the token for what cannot be written, or noToken.
	unknownID() int
	// piece returns the bytes that a token stands for.
	piece(token string) string
	// addsSpace reports whether a text's first token has a space that the text lacked.
	addsSpace() bool
}

// Load reads a tokenizer.json. A configuration that this package would not
// follow exactly is an error.
func Load(path string) (*Tokenizer, error) {
	content, err := limited.ReadFile(path, largestFile)
	if err != nil {
		return nil, err
	}
	scheme, vocabulary, err := parse(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return newTokenizer(scheme, vocabulary), nil
}

func newTokenizer(scheme scheme, vocabulary *vocabulary) *Tokenizer {
	pieces := make([]string, len(vocabulary.tokens))
	for id, token := range vocabulary.tokens {
		if !vocabulary.special[id] {
			pieces[id] = scheme.piece(token)
		}
	}
	return &Tokenizer{scheme: scheme, vocabulary: vocabulary, pieces: pieces}
}

// Encode returns the ids of text, with no markers around them. The only
// special token that can occur is the unknown one.
func (t *Tokenizer) Encode(text string) []int {
	return t.scheme.segment(t.scheme.normalize(validUTF8(text)))
}

// Decode returns the text of ids as valid UTF-8, leaving out special tokens
// and ids beyond the vocabulary. Spaces are not tidied.
func (t *Tokenizer) Decode(ids []int) string {
	var joined strings.Builder
	for _, id := range ids {
		joined.WriteString(t.Piece(id))
	}
	text := validUTF8(joined.String())
	if t.scheme.addsSpace() {
		return strings.TrimPrefix(text, " ")
	}
	return text
}

// Piece returns the bytes that a token adds to a text, with a space if it
// starts a word. They may be part of a character. Special tokens and ids
// beyond the vocabulary add nothing.
func (t *Tokenizer) Piece(id int) string {
	if !t.vocabulary.contains(id) {
		return ""
	}
	return t.pieces[id]
}

// ID returns the id of a token spelt as in the vocabulary, like "</s>" or "▁the".
func (t *Tokenizer) ID(token string) (int, bool) {
	id, ok := t.vocabulary.ids[token]
	return id, ok
}

// Special reports whether a token is a marker rather than text.
func (t *Tokenizer) Special(id int) bool {
	return t.vocabulary.contains(id) && t.vocabulary.special[id]
}

// Size returns the number of tokens. A model's embedding table may be larger.
func (t *Tokenizer) Size() int { return len(t.pieces) }

func validUTF8(text string) string {
	return strings.ToValidUTF8(text, string(utf8.RuneError))
}
