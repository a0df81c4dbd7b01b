package train

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"reins/engine/internal/english"
	"reins/metrics"
)

// redrafted prepares an example for a rewriter's update. A drafter that mostly
// copies would teach it to ignore drafts, so some give way to a damaged reference.
func (t *Trainer) redrafted(example drawn) (drawn, error) {
	if !t.Writer.Rewrites {
		return example, nil
	}
	words, random := metrics.WordCount(example.Reference), example.random
	switch {
	case !t.tuning() && random.Float64() < t.Settings.Stylizer.Damaged:
		unrelated, err := t.Train[random.IntN(len(t.Train))].Read()
		if err != nil {
			return example, err
		}
		example.Draft = damaged(example.Example, unrelated.Reference, random)
	case example.Draft == "":
		example.Draft = english.FirstWords(example.Document, words+random.IntN(words+1))
	}
	if t.Settings.Stylizer.Base != "" && t.Settings.Corpus.Tokenized {
		example.Example = withDigits(example.Example, random)
	}
	return example, nil
}

// damaged drops some of a reference's words, and swaps others for those of its
// document or of an unrelated text. The amount varies, so a policy has to judge each draft.
func damaged(example Example, unrelated string, random *rand.Rand) string {
	const worst, longestTail = 0.8, 12
	document, strangers := strings.Fields(example.Document), strings.Fields(unrelated)
	rate := worst * random.Float64()
	var words []string
	for _, word := range strings.Fields(example.Reference) {
		switch draw := random.Float64(); {
		case draw >= rate:
			words = append(words, word)
		case draw < rate/3:
			words = append(words, document[random.IntN(len(document))])
		case draw < rate/2:
			words = append(words, strangers[random.IntN(len(strangers))])
		}
	}
	// A good draft may also run long, at either end.
	first := random.IntN(len(document))
	if copied := document[first:min(first+random.IntN(longestTail), len(document))]; random.IntN(2) == 0 {
		words = slices.Insert(words, random.IntN(2)*len(words), copied...)
	}
	return strings.Join(words, " ")
}

var maskedDigits = regexp.MustCompile(`#+`)

// withDigits puts digits where a corpus such as Gigaword has masked them by #, the
// same in each text. A pretrained policy would otherwise learn to write # for a number.
func withDigits(example Example, random *rand.Rand) Example {
	if strings.ContainsAny(example.Document, "0123456789") {
		return example
	}
	numbers := map[string]string{}
	number := func(mask string) string {
		for len(numbers[mask]) < len(mask) {
			numbers[mask] += string(rune('1' + random.IntN(9)))
		}
		return numbers[mask]
	}
	example.Document = maskedDigits.ReplaceAllStringFunc(example.Document, number)
	// A number that the document lacks could only be made up.
	grounded := slices.DeleteFunc(strings.Split(example.Reference, " "), func(word string) bool {
		return slices.ContainsFunc(maskedDigits.FindAllString(word, -1), func(mask string) bool { return numbers[mask] == "" })
	})
	if len(grounded) > 0 {
		example.Reference = maskedDigits.ReplaceAllStringFunc(strings.Join(grounded, " "), number)
	}
	example.Draft = maskedDigits.ReplaceAllStringFunc(example.Draft, number)
	return example
}
