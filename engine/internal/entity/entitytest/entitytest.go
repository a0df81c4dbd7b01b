// Package entitytest has a tagger for tests.
package entitytest

import (
	"maps"
	"slices"
	"strings"

	"reins/engine/control"
)

// Tagger finds the names that it is given, the longest first.
type Tagger struct {
	Names map[string]control.Kind
	// Err, if set, is what Tag returns.
	Err error
	// Read lists the sentences that it was asked about.
	Read []string
}

// Tag implements control.Tagger.
func (t *Tagger) Tag(sentences []string) ([][]control.Mention, error) {
	if t.Err != nil {
		return nil, t.Err
	}
	t.Read = append(t.Read, sentences...)
	names := slices.SortedFunc(maps.Keys(t.Names), func(a, b string) int { return len(b) - len(a) })
	mentions := make([][]control.Mention, len(sentences))
	for i, sentence := range sentences {
		for at := 0; at < len(sentence); at++ {
			if n := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(sentence[at:], name) }); n >= 0 {
				mentions[i] = append(mentions[i], control.Mention{Kind: t.Names[names[n]], Start: at, End: at + len(names[n])})
				at += len(names[n]) - 1
			}
		}
	}
	return mentions, nil
}
