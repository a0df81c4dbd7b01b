package models

import (
	"iter"

	"reins/models/internal/convolution"
	"reins/models/internal/nn"
	"reins/models/policy"
	"reins/models/tensor"
)

// ControlSum names the convolutional network of Fan et al. 2018, which has no pretrained weights.
const ControlSum = "controlsum"

// ControlSumConfig describes one.
type ControlSumConfig = convolution.Config

// NewControlSum builds a network that hears control tokens and a prefix of names, all before its source, and no cues.
func NewControlSum(s *tensor.Scope, config ControlSumConfig, additions policy.Additions) (*Policy, error) {
	return fresh(s, ControlSum, policy.Additions{Seed: additions.Seed, Prefix: additions.Prefix}, func(l *nn.Loader) policy.Policy {
		return convolution.New(l, config, additions.Bins)
	})
}

// FitPieces is FitWords for ControlSum, which spells words in byte-pair pieces.
func FitPieces(texts iter.Seq[string], split Splitter, count int) []string {
	return convolution.FitPieces(texts, split, count)
}

// PieceCounter counts the tokens that a ControlSum with these pieces would make of a text.
func PieceCounter(pieces []string, split Splitter) func(text string) int {
	lexicon := convolution.Lexicon(pieces, split)
	return func(text string) int { return len(lexicon.Encode(text)) }
}
