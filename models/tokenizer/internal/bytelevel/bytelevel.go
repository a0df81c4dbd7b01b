// Package bytelevel is the alphabet in which GPT-2's vocabulary spells bytes.
// A byte that is a visible Latin-1 character stands for itself; the others
// take, in order, the characters from U+0100 on, so that a space is "Ġ".
package bytelevel

var runeOf, byteOf = alphabet()

func alphabet() (runes [256]rune, bytes map[rune]byte) {
	bytes = make(map[rune]byte, len(runes))
	const softHyphen = 0xad
	spare := rune(0x100)
	for value := range rune(len(runes)) {
		r := value
		if r <= ' ' || (r >= 0x7f && r <= 0xa0) || r == softHyphen {
			r = spare
			spare++
		}
		runes[value], bytes[r] = r, byte(value)
	}
	return runes, bytes
}

// Rune returns the character that spells a byte.
func Rune(b byte) rune { return runeOf[b] }

// Bytes returns what a token spells. One with other characters spells itself.
func Bytes(token string) string {
	spelt := make([]byte, 0, len(token))
	for _, r := range token {
		b, ok := byteOf[r]
		if !ok {
			return token
		}
		spelt = append(spelt, b)
	}
	return string(spelt)
}
