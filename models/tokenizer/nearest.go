package tokenizer

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// lookalikes gives plain spellings of characters that Unicode does not decompose.
var lookalikes = map[rune]string{
	'{': "[", '}': "]", '<': "[", '>': "]", '⟨': "[", '⟩': "]", '【': "[", '】': "]",
	'`': "'", '‘': "'", '’': "'", '‚': "'", '‛': "'", '′': "'", 'ʼ': "'", 'ʻ': "'", '‹': "'", '›': "'",
	'“': `"`, '”': `"`, '„': `"`, '‟': `"`, '«': `"`, '»': `"`, '「': `"`, '」': `"`,
	'\\': "/", '⁄': "/", '÷': "/", '×': "x", '−': "-", '~': "-", '±': "+/-", '→': "->",
	'•': "*", '·': "*", '●': "*", '■': "*", '。': ".", '、': ",",
	'©': "(c)", '®': "(R)", '¢': "c", '£': "GBP", '€': "EUR", '¥': "Y", '₹': "Rs",
	'æ': "ae", 'Æ': "Ae", 'œ': "oe", 'Œ': "Oe", 'ø': "o", 'Ø': "O", 'ß': "ss", 'ı': "i",
	'ł': "l", 'Ł': "L", 'đ': "d", 'Đ': "D", 'ð': "d", 'Ð': "D", 'þ': "th", 'Þ': "Th", 'ħ': "h", 'Ħ': "H",
}

// EncodeNearest is Encode for text that a model should learn to write. What
// the vocabulary lacks becomes the nearest thing that it has, or is dropped;
// the unknown token never occurs.
func (t *Tokenizer) EncodeNearest(text string) []int {
	normalized := t.scheme.normalize(validUTF8(text))
	ids, unknown := t.scheme.segment(normalized), t.scheme.unknownID()
	if !slices.Contains(ids, unknown) {
		return ids
	}
	var writable strings.Builder
	for _, r := range normalized {
		t.writeNearest(&writable, r)
	}
	// WordPiece can still fail on a whole word, such as one that is too long.
	return slices.DeleteFunc(t.scheme.segment(writable.String()), func(id int) bool { return id == unknown })
}

func (t *Tokenizer) writeNearest(out *strings.Builder, r rune) {
	if t.scheme.knows(r) {
		out.WriteRune(r)
		return
	}
	for _, plain := range t.scheme.normalize(plainSpelling(r)) {
		if t.scheme.knows(plain) {
			out.WriteRune(plain)
		}
	}
}

func plainSpelling(r rune) string {
	var spelling strings.Builder
	for _, part := range withoutAccents(norm.NFKD, string(r)) {
		if lookalike, ok := lookalikes[part]; ok {
			spelling.WriteString(lookalike)
		} else if unicode.Is(unicode.Pd, part) {
			spelling.WriteByte('-')
		} else {
			spelling.WriteRune(part)
		}
	}
	return spelling.String()
}
