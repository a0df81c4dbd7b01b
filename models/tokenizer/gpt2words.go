package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

var contractions = []string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}

type runeClass int

const (
	letterClass runeClass = iota
	numberClass
	spaceClass
	otherClass
)

func classOf(r rune) runeClass {
	switch {
	case unicode.IsLetter(r):
		return letterClass
	case unicode.IsSpace(r):
		return spaceClass
	case unicode.IsNumber(r):
		return numberClass
	default:
		return otherClass
	}
}

// gpt2WordLength returns the bytes in the first word of a text that is not
// empty. It matches GPT-2's pattern, whose look-ahead package regexp lacks:
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func gpt2WordLength(text string) int {
	for _, contraction := range contractions {
		if strings.HasPrefix(text, contraction) {
			return len(contraction)
		}
	}
	rest := strings.TrimPrefix(text, " ")
	if class, length := leadingRun(rest); length > 0 && class != spaceClass {
		return len(text) - len(rest) + length
	}
	// Whitespace leaves its last character to the word that follows.
	_, length := leadingRun(text)
	if _, last := utf8.DecodeLastRuneInString(text[:length]); length < len(text) && length > last {
		return length - last
	}
	return length
}

// leadingRun measures the characters of one class that text begins with.
func leadingRun(text string) (class runeClass, length int) {
	for i, r := range text {
		if i == 0 {
			class = classOf(r)
		} else if classOf(r) != class {
			return class, i
		}
	}
	return class, len(text)
}
