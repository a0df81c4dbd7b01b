package metrics

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// WordCount is the length of a text: its number of whitespace-separated words.
func WordCount(text string) int {
	count := 0
	for range strings.FieldsSeq(text) {
		count++
	}
	return count
}

// Token is the unit of n-grams, fragments and entity matches.
type Token struct {
	Text string // lower-cased
	Word int    // index of the whitespace-separated word it came from
}

// Tokenize lower-cases text and splits off punctuation and clitics much as the
// Penn Treebank does: "Don't," gives "do", "n't" and ",", while "u.s.", "1,000"
// and "well-known" stay whole. A curly apostrophe becomes a straight one.
//
// With tokenized, the tokens are the lower-cased words as they stand.
func Tokenize(text string, tokenized bool) []Token {
	var tokens []Token
	for index, word := range strings.Fields(strings.ToLower(text)) {
		if tokenized {
			tokens = append(tokens, Token{word, index})
			continue
		}
		for rest := strings.ReplaceAll(word, "’", "'"); rest != ""; {
			end := firstTokenEnd(rest)
			tokens = append(tokens, Token{rest[:end], index})
			rest = rest[end:]
		}
	}
	return tokens
}

// Tokens is the text of each token that [Tokenize] finds.
func Tokens(text string, tokenized bool) []string {
	tokens := Tokenize(text, tokenized)
	texts := make([]string, len(tokens))
	for i, token := range tokens {
		texts[i] = token.Text
	}
	return texts
}

var (
	clitics         = []string{"n't", "'s", "'re", "'ve", "'ll", "'d", "'m"}
	treebankEscapes = setOf("-lrb- -rrb- -lsb- -rsb- -lcb- -rcb-")
)

// firstTokenEnd is the size in bytes of the token that word starts with.
func firstTokenEnd(word string) int {
	if first, _ := utf8.DecodeRuneInString(word); !isWordRune(first) {
		return symbolEnd(word)
	}
	end := wordEnd(word)
	if strings.HasPrefix(word[end:], ".") && !strings.HasPrefix(word[end:], "..") && isAbbreviation(word[:end]) {
		return end + 1
	}
	for _, clitic := range clitics {
		if stem, found := strings.CutSuffix(word[:end], clitic); found && stem != "" {
			return len(stem)
		}
	}
	return end
}

// wordEnd is the size of the leading letters and digits, with what joins them.
func wordEnd(word string) int {
	var previous rune
	for i, r := range word {
		if !isWordRune(r) {
			_, size := utf8.DecodeRuneInString(word[i:])
			next, _ := utf8.DecodeRuneInString(word[i+size:])
			if !joins(previous, r, next) {
				return i
			}
		}
		previous = r
	}
	return len(word)
}

func joins(before, mark, after rune) bool {
	switch mark {
	case '-', '\'', '.', '&', '_', '\u200c', '\u200d':
		return isWordRune(after)
	case ',', ':', '/':
		return unicode.IsDigit(before) && unicode.IsDigit(after)
	}
	return false
}

// symbolEnd is the size of a leading token that starts with no letter or digit.
func symbolEnd(word string) int {
	const escapeSize = len("-lrb-")
	if len(word) >= escapeSize && treebankEscapes[word[:escapeSize]] {
		return escapeSize
	}
	for _, clitic := range clitics {
		if rest, found := strings.CutPrefix(word, clitic); found {
			if next, _ := utf8.DecodeRuneInString(rest); !isWordRune(next) {
				return len(clitic)
			}
		}
	}
	// Ellipses, dashes, Treebank quotes and masked digits are runs of one mark.
	if strings.ContainsAny(word[:1], ".-`'#") {
		return len(word) - len(strings.TrimLeft(word, word[:1]))
	}
	return len(graphemes.FromString(word).First())
}

func isWordRune(r rune) bool {
	return isAlphanumeric(r) && !isUnspaced(r)
}

func isAlphanumeric(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}

// isUnspaced reports a script written without spaces, where each character has
// to stand for a word.
func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf &&
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
