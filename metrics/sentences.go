package metrics

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	stops   = ".!?…。！？।؟"
	closers = `"'”’»)]}`
)

var (
	// sentenceOpeners, when capitalised, show that an abbreviation ended a sentence.
	sentenceOpeners = setOf(`the a an he she it they we i you this that these those there his her its
		their our but and however in on at if when after some many now then what`)

	// attributions follow a quoted question or cry: "why?" he asked.
	attributions = setOf("he she they i we said says asked asks shouted cried")

	// quoteLeads end in s, but a lone apostrophe after them is no possessive.
	quoteLeads = setOf("is was as has says calls claims 's")
)

// Sentences splits raw or tokenised, cased or lower-cased text into sentences.
// A newline always ends one. It breaks only between words and loses none, and
// closing quotes and brackets stay with the sentence that they close.
func Sentences(text string) []string {
	var sentences []string
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		closing := findClosers(words)
		for len(words) > 0 {
			count := firstSentenceLength(words, closing)
			var sentence string
			sentence, line = cutWords(line, words[:count])
			sentences = append(sentences, sentence)
			words, closing = words[count:], closing[count:]
		}
	}
	return sentences
}

// cutWords cuts line after its leading words, keeping their own spacing.
func cutWords(line string, words []string) (head, rest string) {
	end := 0
	for _, word := range words {
		end += strings.Index(line[end:], word) + len(word)
	}
	return strings.TrimSpace(line[:end]), line[end:]
}

// findClosers marks the words that only close a quotation or bracket. A lone
// straight quote looks the same at either end, so quotes are paired in order.
func findClosers(words []string) []bool {
	closing := make([]bool, len(words))
	inSingle, inDouble := false, false
	for i, word := range words {
		last := i == len(words)-1
		switch word {
		case "`":
			inSingle = true
		case "'":
			closing[i] = inSingle || last
			inSingle = !inSingle && (i == 0 || !mayBePossessor(words[i-1]))
		case `"`:
			closing[i] = inDouble || last
			inDouble = !inDouble
		case "-rrb-", "-RRB-", "-rsb-", "-RSB-":
			closing[i] = true
		default:
			closing[i] = strings.Trim(word, closers) == ""
		}
	}
	return closing
}

func mayBePossessor(word string) bool {
	return strings.HasSuffix(word, "s") && !quoteLeads[word]
}

func firstSentenceLength(words []string, closing []bool) int {
	for i, word := range words {
		bare := strings.TrimRight(word, closers)
		if last, _ := utf8.DecodeLastRuneInString(bare); !strings.ContainsRune(stops, last) {
			continue
		}
		end := i + 1
		for end < len(words) && closing[end] {
			end++
		}
		if end == len(words) {
			break
		}
		at := boundary{first: words[0], last: bare, next: words[end], alone: i == 0, closed: bare != word || end > i+1}
		if at.endsSentence() {
			return end
		}
	}
	return len(words)
}

// boundary is a place where a stop may end a sentence.
type boundary struct {
	first  string // the sentence's first word
	last   string // the word with the stop, less its closers
	next   string // the word after any closers
	alone  bool   // last is the sentence's only word
	closed bool   // a quotation or bracket closes after the stop
}

func (b boundary) endsSentence() bool {
	switch {
	case strings.ContainsAny(b.next[:1], ",;:"), isBareStop(b.next):
		return false
	case b.last == ".":
		return true
	case strings.HasSuffix(b.last, ".."), strings.HasSuffix(b.last, "…"):
		return unicode.IsUpper(initial(b.next))
	case strings.HasSuffix(b.last, "."):
		return b.dotEndsSentence()
	case !unicode.IsLower(initial(b.next)):
		return true
	default: // a ? or ! before lower case, which only lower-cased text starts a sentence with
		cased := unicode.IsUpper(initial(b.first))
		attributed := b.closed && attributions[b.next]
		return !cased && !attributed
	}
}

func isBareStop(word string) bool {
	return strings.ContainsAny(word, stops) && strings.Trim(word, stops+closers) == ""
}

func (b boundary) dotEndsSentence() bool {
	stem := strings.ToLower(strings.TrimSuffix(fromInitial(b.last), "."))
	isInitial := utf8.RuneCountInString(stem) == 1 && unicode.IsLetter(initial(stem))
	isListNumber := b.alone && len(stem) <= 2 && unicode.IsDigit(initial(stem))
	switch {
	case leadingAbbreviations[stem], isListNumber:
		return false
	case isAbbreviation(stem), isInitial:
		opener, _, _ := strings.Cut(strings.TrimSuffix(fromInitial(b.next), ","), "'")
		return unicode.IsUpper(initial(opener)) && sentenceOpeners[strings.ToLower(opener)]
	default:
		// Some corpora mask their digits as #.
		beforeNumber := unicode.IsDigit(initial(b.next)) || b.next[0] == '#'
		return !numberAbbreviations[stem] || !beforeNumber
	}
}

// fromInitial drops the opening quotes and brackets of a word.
func fromInitial(word string) string {
	return strings.TrimLeftFunc(word, func(r rune) bool { return !isAlphanumeric(r) })
}

// initial is the first letter or digit of a word.
func initial(word string) rune {
	r, _ := utf8.DecodeRuneInString(fromInitial(word))
	return r
}
