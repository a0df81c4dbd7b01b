package tokenizer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"reins/models/tokenizer/internal/bytelevel"
)

// byteBPE is GPT-2's scheme (Radford et al. 2019): a word starts as its bytes,
// and neighbours are merged in the order in which the merges were learnt.
type byteBPE struct {
	byteIDs [256]int
	merges  mergeTable
}

// mergeRule is written as "left right" or, in newer files, as a list.
type mergeRule []string

func (m *mergeRule) UnmarshalJSON(text []byte) error {
	var joined string
	if json.Unmarshal(text, &joined) != nil {
		return json.Unmarshal(text, (*[]string)(m))
	}
	*m = strings.Split(joined, " ")
	return nil
}

func newByteBPE(c *config) (scheme, *vocabulary, error) {
	if err := checkByteBPE(c); err != nil {
		return nil, nil, err
	}
	vocabulary, err := numberedVocabulary(c)
	if err != nil {
		return nil, nil, err
	}
	b := &byteBPE{}
	for value := range b.byteIDs {
		id, ok := vocabulary.textID(string(bytelevel.Rune(byte(value))))
		if !ok {
			return nil, nil, fmt.Errorf("the vocabulary has no token for the byte %#02x", value)
		}
		b.byteIDs[value] = id
	}
	b.merges, err = newMergeTable(c.Model.Merges, vocabulary)
	return b, vocabulary, err
}

func checkByteBPE(c *config) error {
	if err := cmp.Or(
		c.Normalizer.require("normalizer", absent),
		c.PreTokenizer.require("pre-tokenizer", "ByteLevel"),
		c.Decoder.require("decoder", "ByteLevel", absent),
	); err != nil {
		return err
	}
	switch splitter, model := c.PreTokenizer.steps()[0], &c.Model; {
	case orDefault(splitter.AddPrefixSpace, true):
		return unsupported("ByteLevel with add_prefix_space")
	case !orDefault(splitter.UseRegex, true):
		return unsupported("ByteLevel without use_regex")
	case model.Dropout != 0:
		return unsupported("BPE with dropout")
	case model.IgnoreMerges:
		return unsupported("BPE with ignore_merges")
	case model.SubwordPrefix != "" || model.WordSuffix != "":
		return unsupported("BPE with a subword prefix or suffix")
	default:
		return nil
	}
}

func (*byteBPE) normalize(text string) string { return text }

func (b *byteBPE) segment(text string) []int {
	var ids []int
	merger := merger{table: b.merges}
	for text != "" {
		length, first := gpt2WordLength(text), len(ids)
		for i := range length {
			ids = append(ids, b.byteIDs[text[i]])
		}
		ids = ids[:first+merger.merge(ids[first:])]
		text = text[length:]
	}
	return ids
}

func (*byteBPE) knows(rune) bool { return true }

func (*byteBPE) unknownID() int { return noToken }

func (*byteBPE) piece(token string) string { return bytelevel.Bytes(token) }

func (*byteBPE) addsSpace() bool { return false }
