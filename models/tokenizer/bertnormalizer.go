package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// ideographs are the Chinese characters that BERT takes as a word each. The
// sixth range begins where Hugging Face begins it, 256 after Unicode does.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4dbf, Stride: 1},
		{Lo: 0x4e00, Hi: 0x9fff, Stride: 1},
		{Lo: 0xf900, Hi: 0xfaff, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2a6df, Stride: 1},
		{Lo: 0x2a700, Hi: 0x2b81f, Stride: 1},
		{Lo: 0x2b920, Hi: 0x2ceaf, Stride: 1},
		{Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1},
	},
}

type bertNormalizer struct {
	clean, spaceIdeographs, stripAccents, lowercase bool
}

func newBertNormalizer(options *stage) bertNormalizer {
	lowercase := orDefault(options.Lowercase, true)
	return bertNormalizer{
		clean:           orDefault(options.CleanText, true),
		spaceIdeographs: orDefault(options.SpaceChinese, true),
		stripAccents:    orDefault(options.StripAccents, lowercase),
		lowercase:       lowercase,
	}
}

func (n bertNormalizer) normalize(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		switch {
		case n.clean && isNoise(r):
		case n.spaceIdeographs && unicode.Is(ideographs, r):
			out.WriteString(" " + string(r) + " ")
		default:
			out.WriteRune(r)
		}
	}
	text = out.String()
	if n.stripAccents {
		text = withoutAccents(norm.NFD, text)
	}
	if n.lowercase {
		// İ is the one capital whose lower case is two characters.
		text = strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307"))
	}
	return text
}

func isNoise(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

// withoutAccents decomposes text and drops the marks that take no space.
func withoutAccents(decomposition norm.Form, text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, decomposition.String(text))
}
