package control

import (
	"slices"
	"strings"
	"unicode"

	"reins/engine/internal/english"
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
			mayName := !isFirstPerson(word) && (i > 0 || opensWithName(fields))
			lacking := func(piece string) bool {
				named := mayName && isCapitalised(piece)
				return slices.ContainsFunc(alphanumerics(piece), func(part string) bool { return !known[part] && (named || isNumber(part)) })
			}
			// Only "London" is a name in "London-based".
			if slices.ContainsFunc(strings.FieldsFunc(word, isDash), lacking) {
				texts, words = append(texts, word), append(words, first+i)
			}
		}
		first += len(fields)
	}
	return texts, words
}

// opensWithName reports whether a sentence's first capital is more than the sentence's own.
func opensWithName(fields []string) bool {
	first := strings.ToLower(strings.TrimLeftFunc(fields[0], isNotAlphanumeric))
	runsOn := first == strings.TrimRightFunc(first, isNotAlphanumeric) && !strings.HasSuffix(first, "'s") && !strings.HasSuffix(first, "’s")
	return runsOn && len(fields) > 1 && isCapitalised(fields[1]) && !isFirstPerson(fields[1]) && !english.Danglers[first] && !english.Openers[first]
}

func isFirstPerson(word string) bool {
	return word == "I" || strings.HasPrefix(word, "I'") || strings.HasPrefix(word, "I’")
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

func isDash(r rune) bool { return unicode.Is(unicode.Pd, r) }

func isCapitalised(word string) bool { return strings.IndexFunc(word, unicode.IsUpper) == 0 }

// unsupportedWords is 1 when a summary has a name or number that its document lacks.
func unsupportedWords(e Episode) Cost {
	_, words := Unsupported(e.Document, e.Summary)
	return Cost{Value: float64(min(len(words), 1)), Words: words}
}

// numberWords leaves out "one", which is mostly a pronoun.
var numberWords = map[string]string{
	"two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8", "nine": "9", "ten": "10",
	"eleven": "11", "twelve": "12", "thirteen": "13", "fourteen": "14", "fifteen": "15", "sixteen": "16", "seventeen": "17",
	"eighteen": "18", "nineteen": "19", "twenty": "20", "thirty": "30", "forty": "40", "fifty": "50", "sixty": "60",
	"seventy": "70", "eighty": "80", "ninety": "90",
}

var magnitudes = map[string]bool{"hundred": true, "thousand": true, "million": true, "billion": true, "trillion": true}
