package nn

import "reins/models/tokenizer"

// Subwords is the policy.Vocabulary of a pretrained network, the same for every source.
type Subwords struct {
	*tokenizer.Tokenizer
	// Lead goes before a summary: a space, where the network writes its first word after one.
	Lead string
}

// Target implements policy.Vocabulary.
func (v Subwords) Target(summary string) []int { return v.EncodeNearest(v.Lead + summary) }
