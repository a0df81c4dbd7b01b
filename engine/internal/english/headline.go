package english

import (
	"slices"
	"strings"
	"unicode"

	"reins/metrics"
)

// unknownWord stands for a rare word in some corpora.
const unknownWord = "<unk>"

var (
	// needless are the words that a headline leaves out.
	needless = wordSet(`a an the here monday tuesday wednesday thursday friday saturday sunday`)
	// leadIns begin a phrase that may follow a headline.
	leadIns = wordSet(`in on at by for with from into near under over through across amid against without within
	after before during since until despite following including as to about between among ahead because`)
	// clauseWords begin something other than the phrase under way.
	clauseWords = wordSet(`that which who whose where when while but said says told announced reported according`)
)

// Dangles reports whether a text is empty, or its last word leaves it wanting more.
func Dangles(text string) bool {
	words := strings.Fields(strings.ToLower(text))
	return len(words) == 0 || dangles(words[len(words)-1])
}

// DoubtfulEnding counts the signs that a headline ends only because its words ran out: it stops
// where the document's phrase goes on, and its last two words are no neighbours there.
func DoubtfulEnding(headline, document string) (signs int) {
	written, source := metrics.Tokens(headline, false), metrics.Tokens(document, false)
	if cutsPhrase(written, source) {
		signs++
	}
	written, source = withoutNeedless(written), withoutNeedless(source)
	last := len(written) - 1
	for i := 1; i < len(source); i++ {
		if last < 1 || alike(source[i-1], written[last-1]) && alike(source[i], written[last]) {
			return signs
		}
	}
	return signs + 1
}

func dangles(word string) bool {
	loneLetter := len(word) == 1 && unicode.IsLetter(rune(word[0]))
	return Danglers[word] || loneLetter || strings.ContainsAny(word[len(word)-1:], ",;:-(`$")
}

// Shortenings lists what is left of a headline when it is ended at the edge of
// a phrase, or loses its articles, or both.
func Shortenings(headline string) (shorter []string) {
	words := strings.Fields(headline)
	for end := 1; end <= len(words); end++ {
		if !endsPhrase(words, end) || end < len(words) && strings.EqualFold(words[end], "of") {
			continue
		}
		for _, kept := range [][]string{words[:end], withoutNeedless(words[:end])} {
			if len(kept) > 0 && len(kept) < len(words) && !dangles(strings.ToLower(kept[len(kept)-1])) {
				shorter = append(shorter, strings.Join(kept, " "))
			}
		}
	}
	return slices.Compact(shorter)
}

// Lengthen adds to a headline the first phrases of its document that say
// something new, as long as it then has at most so many words.
func Lengthen(headline, document string, most int) string {
	written, source := strings.Fields(headline), withoutNeedless(strings.Fields(document))
	for first := 0; first < len(source); first++ {
		if leadIns[source[first]] {
			phrase := newPhrase(source[first:], written, most-len(written))
			written, first = append(written, phrase...), first+max(len(phrase)-1, 0)
		}
	}
	return strings.Join(written, " ")
}

// newPhrase returns the longest start of some words that is a phrase, fits the room and repeats nothing said.
func newPhrase(words, said []string, room int) (phrase []string) {
	for end := 2; end <= min(room, len(words)); end++ {
		last := strings.ToLower(words[end-1])
		repeats := !Danglers[last] && slices.ContainsFunc(said, func(word string) bool { return alike(strings.ToLower(word), last) })
		if repeats || breaksPhrase(last) || leadIns[last] && leadIns[words[end-2]] {
			break
		}
		if endsPhrase(words, end) && !dangles(last) {
			phrase = words[:end]
		}
	}
	return phrase
}

func endsPhrase(words []string, end int) bool {
	if end == len(words) {
		return true
	}
	next := strings.ToLower(words[end])
	return leadIns[next] || next == "and" || breaksPhrase(next) && !FiniteVerbs[next] && next != unknownWord && next != "$"
}

func breaksPhrase(word string) bool {
	bracket := len(word) > 1 && word[0] == '-'
	return clauseWords[word] || FiniteVerbs[word] || bracket || word == unknownWord || word == "unk" ||
		!strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '#' })
}

// alike reports whether two words begin the same, as "iran" and "iranian" do.
func alike(a, b string) bool {
	const stem = 4
	return a[:min(len(a), stem)] == b[:min(len(b), stem)]
}

func withoutNeedless(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return needless[strings.ToLower(word)] })
}
