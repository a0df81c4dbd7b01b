package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Token is a word piece, made of a text's bytes from Start up to End.
type Token struct {
	ID         int
	Start, End int
	// Continues is true for each piece of a word but its first.
	Continues bool
}

// IDs returns the id of each token.
func IDs(tokens []Token) (ids []int) {
	for _, token := range tokens {
		ids = append(ids, token.ID)
	}
	return ids
}

// WordPieces is a tokenizer of BERT's family, which can say where its tokens lie in a text.
type WordPieces struct {
	*Tokenizer
	scheme *wordPiece
}

// WordPieces is false for a tokenizer of another family.
func (t *Tokenizer) WordPieces() (WordPieces, bool) {
	scheme, ok := t.scheme.(*wordPiece)
	return WordPieces{Tokenizer: t, scheme: scheme}, ok
}

// Locate is Encode with offsets, which never fall inside a character. An accent
// that is stripped stays with its letter, where Hugging Face leaves it out.
func (w WordPieces) Locate(text string) []Token {
	type span struct{ start, end int }
	var normalized strings.Builder
	// origins has an entry for each byte of normalized.
	origins := make([]span, 0, len(text))
	for start := 0; start < len(text); {
		r, size := utf8.DecodeRuneInString(text[start:])
		form := w.scheme.normalize(string(r))
		if form == "" && unicode.Is(unicode.Mn, r) && len(origins) > 0 {
			origins[len(origins)-1].end = start + size
		}
		normalized.WriteString(form)
		for range len(form) {
			origins = append(origins, span{start, start + size})
		}
		start += size
	}
	tokens := w.scheme.split(normalized.String())
	for i, token := range tokens {
		tokens[i].Start, tokens[i].End = origins[token.Start].start, origins[token.End-1].end
	}
	return tokens
}
