package control

import (
	"slices"
	"strings"
	"unicode"

	"reins/metrics"
)

// Unsupported finds the names and numbers of a summary that its document lacks,
// and the whitespace-separated words that they are. A name is a capitalised word;
// one that opens a sentence counts only if the next word is capitalised too.
func Unsupported(document, summary string) (texts []string, words []int) {
	known := map[string]bool{}
	for _, part := range alphanumerics(document) {
		known[part] = true
	}
	first := 0
	for _, sentence := range metrics.Sentences(summary) {
		fields := strings.Fields(sentence)
		for i, field := range fields {
			word := strings.TrimFunc(field, isNotAlphanumeric)
			word = strings.TrimSuffix(strings.TrimSuffix(word, "'s"), "’s")
			named := isCapitalised(word) && !strings.HasPrefix(word+"'", "I'") &&
				(i > 0 || len(fields) > 1 && word == field && isCapitalised(fields[1]) && !danglers[strings.ToLower(word)])
			lacking := func(part string) bool { return !known[part] && (named || isNumber(part)) }
			if slices.ContainsFunc(alphanumerics(word), lacking) {
				texts, words = append(texts, word), append(words, first+i)
			}
		}
		first += len(fields)
	}
	return texts, words
}

// alphanumerics splits lower-cased text into runs of letters and into numbers.
// A number keeps its decimal point, loses its commas, and is in digits where English allows both.
func alphanumerics(text string) (parts []string) {
	runes := []rune(strings.ToLower(text))
	var part []rune
	flush := func() {
		if len(part) > 0 {
			parts, part = append(parts, inDigits(string(part))), part[:0]
		}
	}
	for i, r := range runes {
		afterDigit := len(part) > 0 && unicode.IsDigit(part[len(part)-1])
		inNumber := afterDigit && i+1 < len(runes) && unicode.IsDigit(runes[i+1])
		switch {
		case r == ',' && inNumber:
		case r == '.' && inNumber:
			part = append(part, r)
		case isNotAlphanumeric(r):
			flush()
		default:
			if afterDigit != unicode.IsDigit(r) && (len(part) == 0 || part[len(part)-1] != '.') {
				flush()
			}
			part = append(part, r)
		}
	}
	flush()
	return parts
}

func inDigits(word string) string {
	if digits, ok := numberWords[word]; ok {
		return digits
	}
	return word
}

func isNumber(part string) bool {
	return strings.ContainsFunc(part, unicode.IsDigit) || magnitudes[part]
}

func isNotAlphanumeric(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
}

func isCapitalised(word string) bool { return strings.IndexFunc(word, unicode.IsUpper) == 0 }

// unsupportedWords is 1 when a summary has a name or number that its document lacks.
func unsupportedWords(e Episode) Cost {
	_, words := Unsupported(e.Document, e.Summary)
	return Cost{Value: float64(min(len(words), 1)), Words: words}
}
