package train

import (
	"fmt"
	"regexp"
	"testing"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/internal/expect"
	"reins/sessions"
)

// capitals takes each capitalised word for a place.
type capitals struct{}

func (capitals) Tag(sentences []string) ([][]control.Mention, error) {
	mentions := make([][]control.Mention, len(sentences))
	for i, sentence := range sentences {
		for _, span := range regexp.MustCompile(`[A-Z]\w+`).FindAllStringIndex(sentence, -1) {
			mentions[i] = append(mentions[i], control.Mention{Kind: control.Place, Start: span[0], End: span[1]})
		}
	}
	return mentions, nil
}

func TestAPinIsAskedForEachControlAlone(t *testing.T) {
	for _, c := range []struct {
		controls       []string
		document, want string
	}{
		{control.Controls(), "ferries link Oban, Mull and Islay.", "[bin 1 bin 4 bin 7 bin 10 abstractiveness 1 abstractiveness 2 abstractiveness 3 Oban Islay]"},
		{[]string{control.Entity}, "ferries leave Oban.", "[Oban]"},
		{[]string{control.Entity}, "ferries leave.", "[no request]"},
	} {
		writer := PinWriter{Settings: sessions.Settings{Controls: c.controls}, Writer: decode.Writer{Bins: control.PaperBins()}, Tagger: capitals{}}
		requests, err := writer.requests(c.document)
		expect.NoError(t, err)
		if got := fmt.Sprint(requests); got != c.want {
			t.Errorf("%q: got %s, want %s", c.document, got, c.want)
		}
	}
}
