// Package english judges by rules of thumb where an English sentence or headline
// may end. Costs, training targets and decoding share them.
package english

import (
	"strings"
	"unicode"
)

// Danglers are words that leave a sentence wanting more.
var Danglers = wordSet(`a an the his her its their our my your whose another every each any some no this these those
	and or but nor as if because although though while when where whether than that which who whom what how why
	of to in on at by for with from into onto upon about after before during since until despite between among against
	without within toward towards via per including like near under over through across amid
	is are was were be been being am has have had having will would shall should can could may might must
	do does did not n't 's ’s 're 've 'll 'd he she they we i very also just only more most such so then now
	mr mrs ms dr`)

// Openers begin a phrase that a sentence can do without, so one may end before them.
var Openers = wordSet(`and or but because although though while when where who which after before during since until despite
	in on at by for with from into near under over through across amid against without within following including
	as yesterday today tonight last earlier this next`)

// verbs are the auxiliaries, irregular past forms and present forms most common in
// news. Regular past forms are known by their ending.
var verbs = wordSet(`is are was were am has have had will would shall should can could may might must do does did n't 're 've 'll 'd
	ate beat became began bit blew bore bought broke brought built came caught chose cut dealt drank drew drove fell felt fled flew
	forgot fought found gave got grew heard held hid hit hurt kept knew lay led left let lost made meant met paid put quit ran rang
	read rode rose said sang sank sat saw sent set shook shot shut slept sold sought spent split spoke spread stole stood struck
	swam swept taught thought threw told took tore underwent went withdrew woke won wore wrote
	admit allow appear argue believe call claim come contain continue cost denies deny expect face feature feel find follow get give
	go goes help hold hope include insist involve keep know lead live look love make mean meet need offer plan play provide remain
	report require return reveal run say see seem sell show sit speak stand suggest take tell think travel urge use want warn win work write`)

// FiniteVerbs each begin a clause's verb, and Joiners let another clause begin.
var (
	FiniteVerbs = wordSet(`is are was were has have had will would could should must might can`)
	Joiners     = wordSet(`and or but so as if because although though while when where whether than that which who whom whose what how why
	after before since until once say says said saying tell tells told claim claims claimed warned admitted confirmed announced
	insisted revealed believe believes think thinks suggest suggests found`)
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(words) {
		set[word] = true
	}
	return set
}

// IsWord tells a word or a number from punctuation.
func IsWord(token string) bool {
	return strings.ContainsFunc(token, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// FirstWords returns at most so many of a text's words, on one line.
func FirstWords(text string, count int) string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		if len(words) == count {
			break
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}
