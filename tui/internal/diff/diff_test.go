package diff_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reins/tui/internal/diff"
	"reins/tui/internal/draw"
)

func joined(words []draw.Word) string {
	var texts []string
	for _, word := range words {
		texts = append(texts, word.Text)
	}
	return strings.Join(texts, " ")
}

func TestChangesAreBracketed(t *testing.T) {
	for _, c := range [][3]string{
		{"Crews took the pay offer.", "Ferry crews took the\noffer.", "[-Crews-] {+Ferry crews+} took the [-pay-] offer."},
		{"", "all new", "{+all new+}"},
		{"all gone", "", "[-all gone-]"},
		{"the  same", "the same", "the same"},
		{"a", "a \x1b[2J", `a {+\x1b[2J+}`},
		{"", "", ""},
	} {
		if d := diff.Words(c[0], c[1]); joined(d.Merged) != c[2] || d.Same() == strings.ContainsAny(c[2], "[{") {
			t.Errorf("%q to %q gave %q", c[0], c[1], joined(d.Merged))
		}
	}
}

func TestNoWordIsLostAndTheUnmarkedOnesAgree(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) string {
		count := rapid.IntRange(0, 250).Draw(t, "count")
		return strings.Join(rapid.SliceOfN(rapid.StringMatching("[a-p]"), count, count).Draw(t, "words"), " ")
	})
	unbracket := strings.NewReplacer("[-", "", "-]", "", "{+", "", "+}", "")
	unmarked := func(words []draw.Word) []draw.Word {
		return slices.DeleteFunc(slices.Clone(words), func(w draw.Word) bool { return w.Removed || w.Added })
	}
	rapid.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		d := diff.Words(before, after)
		common := unmarked(d.Before)
		if unbracket.Replace(joined(d.Before)) != before || unbracket.Replace(joined(d.After)) != after ||
			!slices.Equal(common, unmarked(d.After)) || d.Removed != len(d.Before)-len(common) || d.Added != len(d.After)-len(common) {
			t.Fatalf("got %q", joined(d.Merged))
		}
	})
}
