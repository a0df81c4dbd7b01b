package tokenizer

import (
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// maxClusterSize is the longest grapheme, in bytes, that Hugging Face looks up whole.
const maxClusterSize = 5

var errBadCharsmap = errors.New("the precompiled_charsmap is damaged")

// charsmap is SentencePiece's compiled normalization table, roughly NFKC: a
// double-array trie (Darts-clone) whose values point into a list of
// NUL-terminated replacements.
type charsmap struct {
	units        []unit
	replacements string
}

// unit is one cell of the double array.
type unit uint32

func (u unit) label() uint32  { return uint32(u) & (1<<31 | 0xff) }
func (u unit) hasValue() bool { return u&(1<<8) != 0 }
func (u unit) value() int     { return int(u &^ (1 << 31)) }

func (u unit) offset() uint32 {
	if u&(1<<9) != 0 {
		return uint32(u) >> 10 << 8
	}
	return uint32(u) >> 10
}

// newCharsmap reads the trie's size in bytes, the trie, and the replacements.
func newCharsmap(blob []byte) (*charsmap, error) {
	const unitSize = 4
	if len(blob) < unitSize {
		return nil, errBadCharsmap
	}
	size, rest := int64(binary.LittleEndian.Uint32(blob)), blob[unitSize:]
	if size == 0 || size%unitSize != 0 || size > int64(len(rest)) || !utf8.Valid(rest[size:]) {
		return nil, errBadCharsmap
	}
	c := &charsmap{units: make([]unit, size/unitSize), replacements: string(rest[size:])}
	for i := range c.units {
		c.units[i] = unit(binary.LittleEndian.Uint32(rest[i*unitSize:]))
	}
	return c, nil
}

// apply follows Hugging Face, not SentencePiece, where they differ: a short
// grapheme is replaced whole by the entry for its shortest prefix, and any
// other is replaced a character at a time.
func (c *charsmap) apply(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for clusters := graphemes.FromString(text); clusters.Next(); {
		cluster := clusters.Value()
		if len(cluster) <= maxClusterSize {
			if replacement, ok := c.lookUp(cluster); ok {
				out.WriteString(replacement)
				continue
			}
		}
		for start, r := range cluster {
			if replacement, ok := c.lookUp(cluster[start : start+utf8.RuneLen(r)]); ok {
				out.WriteString(replacement)
			} else {
				out.WriteRune(r)
			}
		}
	}
	return validUTF8(out.String()) // a damaged table could point inside a character
}

// lookUp returns the replacement for the shortest prefix of key that has one.
func (c *charsmap) lookUp(key string) (string, bool) {
	position := c.units[0].offset()
	for i := 0; i < len(key) && key[i] != 0; i++ {
		position ^= uint32(key[i])
		child := c.at(position)
		if child.label() != uint32(key[i]) {
			break
		}
		position ^= child.offset()
		if child.hasValue() {
			start := min(c.at(position).value(), len(c.replacements))
			replacement, _, _ := strings.Cut(c.replacements[start:], "\x00")
			return replacement, true
		}
	}
	return "", false
}

// at gives an empty unit, which matches nothing, beyond the end.
func (c *charsmap) at(position uint32) unit {
	if int64(position) >= int64(len(c.units)) {
		return 0
	}
	return c.units[position]
}
