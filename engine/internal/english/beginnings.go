package english

import (
	"strings"
	"unicode/utf8"
)

// clauseOpeners are the openers before which a sentence has nearly always said something whole.
var clauseOpeners = wordSet(`but because although though while when after before despite amid following - -- – —`)

// Phrases lists, shortest first, the beginnings of a sentence that the ending
// constraint accepts once they have a stop, each with that stop.
func Phrases(sentence string, tokenized bool) []string {
	return beginnings(sentence, tokenized, func(string, string) bool { return true })
}

// Clauses lists those of the Phrases that end at a comma, a dash or a conjunction.
func Clauses(sentence string, tokenized bool) []string {
	return beginnings(sentence, tokenized, func(last, next string) bool {
		return strings.HasSuffix(last, ",") || next == "," || clauseOpeners[next]
	})
}

func beginnings(sentence string, tokenized bool, between func(last, next string) bool) (whole []string) {
	stop := "."
	if tokenized {
		stop = " ."
	}
	words := strings.Fields(sentence)
	for n := 1; n < len(words); n++ {
		if !between(words[n-1], words[n]) {
			continue
		}
		beginning := strings.TrimSuffix(strings.Join(words[:n], " "), ",")
		if last, _ := utf8.DecodeLastRuneInString(beginning); IsWord(string(last)) && IsWhole(beginning+stop, sentence) {
			whole = append(whole, beginning+stop)
		}
	}
	return whole
}
