package tokenizer_test

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"reins/models/tokenizer"
	"reins/models/tokenizer/tokenizertest"
)

const examples = 300

// anyText mixes words, markers, any Unicode and bytes that are not UTF-8.
var anyText = rapid.Map(rapid.SliceOf(rapid.OneOf(
	rapid.SampledFrom([]string{" ", " ", "\n", "ferry", "'s", "▁", "##", "</s>", "<unk>", "<|endoftext|>", "[SEP]", "\xff", "\xe2\x96"}),
	rapid.String(),
)), func(parts []string) string { return strings.Join(parts, "") })

// forEach runs a test on tiny and real tokenizers, giving the unknown token's id or -1.
func forEach(t *testing.T, test func(t *testing.T, tok *tokenizer.Tokenizer, unknown int)) {
	words := []string{"ferry"}
	t.Run("tiny Unigram", func(t *testing.T) { test(t, mustLoad(t, tokenizertest.Unigram(words)), 2) })
	t.Run("tiny BPE", func(t *testing.T) { test(t, mustLoad(t, tokenizertest.ByteBPE()), -1) })
	t.Run("tiny WordPiece", func(t *testing.T) { test(t, mustLoad(t, tokenizertest.WordPiece(words)), 1) })
	for model, unknown := range map[string]int{t5: 2, gpt2: -1, bert: 100} {
		t.Run(model, func(t *testing.T) { test(t, mustLoad(t, pretrained(t, model)), unknown) })
	}
}

func TestAnyTextStaysText(t *testing.T) {
	forEach(t, func(t *testing.T, tok *tokenizer.Tokenizer, unknown int) {
		for seed := range examples {
			text := anyText.Example(seed)
			ids, nearest := tok.Encode(text), tok.EncodeNearest(text)
			if slices.ContainsFunc(ids, func(id int) bool { return id != unknown && tok.Piece(id) == "" }) {
				t.Errorf("Encode(%q) = %v, which holds a marker", text, ids)
			}
			if slices.ContainsFunc(nearest, tok.Special) {
				t.Errorf("EncodeNearest(%q) = %v, which holds a marker", text, nearest)
			}
			if !slices.Contains(ids, unknown) && !slices.Equal(ids, nearest) {
				t.Errorf("EncodeNearest changed %q, which the vocabulary can write", text)
			}
		}
	})
}

func TestDecodeJoinsThePiecesOfAnyIDs(t *testing.T) {
	forEach(t, func(t *testing.T, tok *tokenizer.Tokenizer, _ int) {
		for seed := range examples {
			ids := rapid.SliceOf(rapid.IntRange(-2, tok.Size()+2)).Example(seed)
			var pieces strings.Builder
			for _, id := range ids {
				pieces.WriteString(tok.Piece(id))
			}
			text, joined := tok.Decode(ids), pieces.String()
			if !utf8.ValidString(text) || (utf8.ValidString(joined) && text != joined && " "+text != joined) {
				t.Errorf("%v decodes to %q, but its pieces are %q", ids, text, joined)
			}
		}
	})
}

func TestEncodeIsSafeForConcurrentUse(t *testing.T) {
	forEach(t, func(t *testing.T, tok *tokenizer.Tokenizer, _ int) {
		text := strings.Repeat("The ferry's café. ", 200) + strings.Repeat("ab", 20_000)
		want := tok.Encode(text)
		var encoders sync.WaitGroup
		for range 4 {
			encoders.Go(func() {
				if !slices.Equal(tok.Encode(text), want) {
					t.Error("the ids changed")
				}
			})
		}
		encoders.Wait()
	})
}

func TestByteBPELosesNothing(t *testing.T) {
	tok := mustLoad(t, pretrained(t, gpt2))
	for seed := range examples {
		text := anyText.Example(seed)
		if got := tok.Decode(tok.Encode(text)); got != strings.ToValidUTF8(text, "\uFFFD") {
			t.Errorf("%q came back as %q", text, got)
		}
	}
}

func TestT5WritesTheNearestItCan(t *testing.T) {
	tok := mustLoad(t, pretrained(t, t5))
	for text, want := range map[string]string{
		"a {set}\nof `` two ''":  "a [set] of '' two ''",
		"Łódź, São Tomé, Ærø":    "Lódz, Sao Tomé, Aero",
		"İstanbul'da 北京 café 👍🏽": "Istanbul'da café",
		"½ of “it” ‒ a\\b .":     "1/2 of “it” - a/b .",
		"北京":                     "",
	} {
		if got := tok.Decode(tok.EncodeNearest(text)); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestTinyTokenizers(t *testing.T) {
	const text = "The “ferry” ferry é ."
	for _, c := range []struct {
		config  []byte
		marker  string
		id      int
		size    int
		pieces  string
		decoded string
	}{
		{tokenizertest.Unigram([]string{"ferry", "The", "ferry"}), "</s>", 1, 100, ` The| |"|f|e|r|r|y|"| ferry| |e| |.`, `The "ferry" ferry e .`},
		{tokenizertest.WordPiece([]string{"Ferry", "a"}), "[SEP]", 3, 194, ` t|h|e| "| ferry| "| ferry| e| .`, `the " ferry " ferry e .`},
		{tokenizertest.ByteBPE(), "<|endoftext|>", 256, 257, strings.Join(bytesOf(text), "|"), text},
	} {
		tok := mustLoad(t, c.config)
		if id, ok := tok.ID(c.marker); !ok || id != c.id || !tok.Special(id) || tok.Size() != c.size {
			t.Errorf("%s has id %d of %d, want %d of %d", c.marker, id, tok.Size(), c.id, c.size)
		}
		ids := tok.EncodeNearest(text)
		var pieces []string
		for _, id := range ids {
			pieces = append(pieces, tok.Piece(id))
		}
		if got := strings.Join(pieces, "|"); got != c.pieces {
			t.Errorf("got the pieces %q, want %q", got, c.pieces)
		}
		if got := tok.Decode(slices.Concat([]int{c.id}, ids, []int{c.id, c.size, -1})); got != c.decoded {
			t.Errorf("got %q, want %q", got, c.decoded)
		}
	}
}

func bytesOf(text string) []string {
	bytes := make([]string, len(text))
	for i := range bytes {
		bytes[i] = text[i : i+1]
	}
	return bytes
}
