package plain_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"reins/tui/internal/plain"
)

func TestControlsAreSpelledOut(t *testing.T) {
	for _, c := range []struct{ name, in, text, line string }{
		{"ordinary", "İstanbul 北京 👨‍👩‍👧 \ufffd", "İstanbul 北京 👨‍👩‍👧 \ufffd", "İstanbul 北京 👨‍👩‍👧 \ufffd"},
		{"breaks", "a\r\nb\nc\u2028d\te", "a\nb\nc\nd e", "a b c d e"},
		{"colour", "\x1b[31mred", `\x1b[31mred`, `\x1b[31mred`},
		{"title", "\x1b]0;x\a", `\x1b]0;x\x07`, `\x1b]0;x\x07`},
		{"overwrite", "a\rb\b\x7f", `a\x0db\x08\x7f`, `a\x0db\x08\x7f`},
		{"eight-bit", "\u009b2J\x9b", `\u009b2J\x9b`, `\u009b2J\x9b`},
		{"bidi", "a\u202eb\u2066", `a\u202eb\u2066`, `a\u202eb\u2066`},
	} {
		if got := plain.Text(c.in); got != c.text {
			t.Errorf("%s: Text = %q, want %q", c.name, got, c.text)
		}
		if got := plain.Line(c.in); got != c.line {
			t.Errorf("%s: Line = %q, want %q", c.name, got, c.line)
		}
	}
}

func TestAnyBytesBecomeOneSafeLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := plain.Line(string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")))
		if !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) {
			t.Fatalf("unsafe: %q", line)
		}
		if again := plain.Line(line); again != line {
			t.Fatalf("a second pass changed %q to %q", line, again)
		}
	})
}
