package english

import (
	"slices"
	"testing"
)

func TestAHeadlineIsShortenedAtTheEdgeOfAPhrase(t *testing.T) {
	got := Shortenings("crews end a strike over loss of pay in dover")
	want := []string{
		"crews end a strike", "crews end strike",
		"crews end a strike over loss of pay", "crews end strike over loss of pay", "crews end strike over loss of pay in dover",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAHeadlineIsLengthenedByWholePhrasesThatItLacks(t *testing.T) {
	const document = "ferry crews in <unk> ended a strike at the northern port on monday after talks with the ferry owners , a union said ."
	for most, want := range map[int]string{
		5:  "ferry crews end strike",
		7:  "ferry crews end strike at northern port",
		16: "ferry crews end strike at northern port after talks",
	} {
		if got := Lengthen("ferry crews end strike", document, most); got != want {
			t.Errorf("in %d words: %q", most, got)
		}
	}
}
