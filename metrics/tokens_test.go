package metrics_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reins/metrics"
)

// awkwardText mixes arbitrary strings with the pieces that rules exist for.
func awkwardText() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		" ", " ", " ", "\n", "\r\n", "\u00a0", ".", "?", "...", ",", "'", `"`, "''", "`", ")", "-lrb-",
		"Mr.", "U.S.", "J.", "No.", "1", "The", "he", "n't", "'s", "北京", "👍🏽", "\xff",
	}))
	return rapid.Map(rapid.SliceOf(piece), func(pieces []string) string { return strings.Join(pieces, "") })
}

func TestWordCountSplitsAtWhitespaceOnly(t *testing.T) {
	for text, want := range map[string]int{"": 0, " \n\t": 0, "prices rose .": 3, "well-known,yes\nno": 2} {
		if got := metrics.WordCount(text); got != want {
			t.Errorf("WordCount(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestTokensSplitOffPunctuation(t *testing.T) {
	for text, want := range map[string]string{
		`"Don't go," Ida's aunt said.`:       `" do n't go , " ida 's aunt said .`,
		"(CNN)The U.S.-led talks--at 10:30.": "( cnn ) the u.s. - led talks -- at 10:30 .",
		"$1,000.50, or 3.5%; red,blue":       "$ 1,000.50 , or 3.5 % ; red , blue",
		"Dr. O’Neil’s AT&T shares... fell":   "dr. o'neil 's at&t shares ... fell",
		"the crews' 'strike' in the U.S.":    "the crews ' ' strike ' in the u.s.",
		"北京 café👍🏽 नमस्ते।":                  "北 京 café 👍🏽 नमस्ते ।",
	} {
		if got := metrics.Tokens(text, false); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("Tokens(%q) = %q, want %s", text, got, want)
		}
	}
}

func TestTokensLeaveTokenisedTextAlone(t *testing.T) {
	text := "-lrb- tarn -rrb- -- `` the u.s. did n't pay mr. voss 's 1,000 or 3.5 , '' a 9-year-old said ..."
	if got := metrics.Tokens(text, false); !slices.Equal(got, strings.Fields(text)) {
		t.Errorf("got %q", got)
	}
}

func TestTokenizedTakesWordsAsTheyAre(t *testing.T) {
	want := []metrics.Token{{Text: "don't,", Word: 0}, {Text: "ida.", Word: 1}}
	if got := metrics.Tokenize(" Don't,\nIda.", true); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTokensSpellTheWordsTheyCameFrom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := awkwardText().Draw(t, "text")
		spelled := make([]string, metrics.WordCount(text))
		for _, token := range metrics.Tokenize(text, false) {
			if token.Text == "" {
				t.Fatal("an empty token")
			}
			spelled[token.Word] += token.Text
		}
		want := strings.Fields(strings.ReplaceAll(strings.ToLower(text), "’", "'"))
		if !slices.Equal(spelled, want) {
			t.Fatalf("got %q, want %q", spelled, want)
		}
	})
}
