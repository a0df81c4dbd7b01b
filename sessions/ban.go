package sessions

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	longestPhrase  = 100
	longestBanName = 20
)

// ban makes the constraint against a phrase.
func (s Settings) ban(phrase string) (Constraint, error) {
	phrase = strings.Join(strings.Fields(phrase), " ")
	switch {
	case !utf8.ValidString(phrase) || strings.ContainsFunc(phrase, isControl):
		return Constraint{}, refuse("cannot ban %q: a phrase is plain text, without control characters", phrase)
	case !strings.ContainsFunc(phrase, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }):
		return Constraint{}, refuse("cannot ban %q: a phrase needs a letter or a digit", phrase)
	case utf8.RuneCountInString(phrase) > longestPhrase:
		return Constraint{}, refuse("cannot ban a phrase of more than %d characters: ban a part of it", longestPhrase)
	}
	for _, constraint := range s.Constraints {
		if strings.EqualFold(constraint.Phrase, phrase) {
			return Constraint{}, refuse("%q is already banned, as %s", phrase, constraint.Name)
		}
	}
	ban := Constraint{Name: s.banName(phrase), Phrase: phrase, Weight: 0.3}
	if s.Recipe == "quick" {
		// That recipe has one fault weigh about as much as a missed length bin.
		ban.Scale = 0.1
	}
	return ban, nil
}

func isControl(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }

var namePart = regexp.MustCompile(`[a-z0-9]+`)

// banName is new to the run, and needs no quoting in TOML or a shell.
func (s Settings) banName(phrase string) string {
	stem := strings.Join(append([]string{KeyBan}, namePart.FindAllString(strings.ToLower(phrase), -1)...), "-")
	stem = strings.TrimSuffix(stem[:min(len(stem), longestBanName)], "-")
	name := stem
	for n := 2; slices.ContainsFunc(s.Constraints, func(c Constraint) bool { return c.Name == name }); n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return name
}
