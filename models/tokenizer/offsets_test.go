package tokenizer_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"reins/models/tokenizer"
	"reins/models/tokenizer/tokenizertest"
)

func TestLocateGivesEncodesTokensInOrder(t *testing.T) {
	words := []string{"ferry"}
	for _, config := range [][]byte{tokenizertest.WordPiece(words), tokenizertest.CasedWordPiece(words)} {
		pieces, _ := mustLoad(t, config).WordPieces()
		for seed := range examples {
			text := anyText.Example(seed)
			tokens := pieces.Locate(text)
			if got, want := tokenizer.IDs(tokens), pieces.Encode(text); !slices.Equal(got, want) {
				t.Fatalf("%q: ids %v, want %v", text, got, want)
			}
			start := 0
			for _, token := range tokens {
				if token.Start < start || token.End <= token.Start || utf8.ValidString(text) && !utf8.ValidString(text[token.Start:token.End]) {
					t.Fatalf("%q: %+v is out of place", text, token)
				}
				start = token.Start
			}
		}
	}
}

func TestLocatePointsIntoTheTextAsGiven(t *testing.T) {
	const text = " \xffFÉRRYs\u00a0İ\u200bt cafe\u0301, 北👍🏽"
	pieces, _ := mustLoad(t, tokenizertest.WordPiece([]string{"ferry"})).WordPieces()
	var got []string
	for _, token := range pieces.Locate(text) {
		if got = append(got, text[token.Start:token.End]); token.Continues {
			got[len(got)-1] = "+" + got[len(got)-1]
		}
	}
	if want := strings.Fields("FÉRRY +s İ +t c +a +f +e\u0301 , 北 👍🏽"); !slices.Equal(got, want) {
		t.Errorf("pieces %q, want %q", got, want)
	}
	if _, ok := mustLoad(t, tokenizertest.ByteBPE()).WordPieces(); ok {
		t.Error("byte pairs passed for word pieces")
	}
}

func TestWordLists(t *testing.T) {
	const list = "[PAD]\r\n[UNK]\r\n[SEP]\r\nCafé\r\ncafe\r\ncafé\r\n##s"
	for _, c := range []struct {
		list, options string
		want          []int
		refusal       string
	}{
		{list: list, options: `{}`, want: []int{4, 6}},
		{list: list, options: `{"do_lower_case": false, "tokenizer_class": "BertTokenizerFast"}`, want: []int{3, 6}},
		{list: list, options: `{"strip_accents": false}`, want: []int{5, 6}},
		{list: list, options: `{"tokenizer_class": "BertJapaneseTokenizer"}`, refusal: "BertJapaneseTokenizer"},
		{list: list, options: `{`, refusal: "tokenizer_config.json"},
		{list: "", options: `{}`, refusal: "vocab.txt: the unk_token"},
	} {
		listPath, optionsPath := filepath.Join(t.TempDir(), "vocab.txt"), filepath.Join(t.TempDir(), "tokenizer_config.json")
		for path, content := range map[string]string{listPath: c.list, optionsPath: c.options} {
			if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		tok, err := tokenizer.LoadWordList(listPath, optionsPath)
		if c.refusal != "" || err != nil {
			if c.refusal == "" || err == nil || !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("%s: error %v, want %q", c.options, err, c.refusal)
			}
		} else if got := tok.Encode("Cafés"); !slices.Equal(got, c.want) || !tok.Special(2) {
			t.Errorf("%s: ids %v, want %v and a special [SEP]", c.options, got, c.want)
		}
	}
}
