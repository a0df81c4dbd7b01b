package decode

import (
	"slices"
	"strings"
	"unicode/utf8"

	"reins/models/policy"
)

// spelling is a name's tokens at the start of a summary and further on. They
// differ where a summary's first word has no space before it, as BART's.
type spelling struct{ opening, later []int }

// after returns the spelling that suits a summary's tokens so far.
func (s spelling) after(written []int) []int {
	if len(written) < len(s.opening) && slices.Equal(written, s.opening[:len(written)]) {
		return s.opening
	}
	return s.later
}

// afterSpace returns the tokens of a text that follows other words.
func afterSpace(vocabulary policy.Vocabulary, text string) []int {
	if tokens := vocabulary.Target(text); len(tokens) == 0 || strings.HasPrefix(vocabulary.Piece(tokens[0]), " ") {
		return tokens
	}
	return vocabulary.Target(" " + text)
}

// caseIn returns a name in the letter case of its first mention, unless some mention has it as it is.
func caseIn(words []string, mentions [][]int, name string) string {
	name = singleSpaced(name)
	lowered, length := strings.ToLower(name), utf8.RuneCountInString(name)
	var found []string
	for _, mention := range mentions {
		// Runes, since a capital may have more bytes than its small letter.
		span := []rune(strings.Join(words[mention[0]:mention[0]+len(mention)], " "))
		for start := 0; start+length <= len(span); start++ {
			if part := string(span[start : start+length]); strings.ToLower(part) == lowered {
				found = append(found, part)
			}
		}
	}
	if len(found) == 0 || slices.Contains(found, name) {
		return name
	}
	return found[0]
}

func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

// overlap is the length of the longest beginning of a spelling, short of all of it, that tokens end in.
func overlap(tokens, spelling []int) int {
	for n := min(len(spelling)-1, len(tokens)); n > 0; n-- {
		if slices.Equal(tokens[len(tokens)-n:], spelling[:n]) {
			return n
		}
	}
	return 0
}
