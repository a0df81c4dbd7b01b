// Package plain makes text from outside safe to put on a terminal. Control
// characters, escape sequences and bidirectional overrides are shown as text
// instead of being obeyed.
package plain

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text keeps line breaks, turns each tab into a space, and spells out every
// other control character and stray byte as Go would: \x1b, \u202e.
func Text(s string) string { return visible(s, '\n') }

// Line is Text on one line: each line break becomes a space.
func Line(s string) string { return visible(s, ' ') }

func visible(s string, lineBreak byte) string {
	s = strings.ReplaceAll(s, "\r\n", "\n")
	var out strings.Builder
	out.Grow(len(s))
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\n', r == '\u2028', r == '\u2029':
			out.WriteByte(lineBreak)
		case r == '\t':
			out.WriteByte(' ')
		case size == 1 && (r == utf8.RuneError || unicode.IsControl(r)):
			fmt.Fprintf(&out, `\x%02x`, s[0])
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

// Stripped is for text that will be pasted elsewhere. It keeps line breaks and
// tabs, and removes what Text would spell out.
func Stripped(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, strings.ToValidUTF8(s, ""))
}
