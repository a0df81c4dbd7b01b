package entity

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"reins/engine/control"
)

// named is an entity under its fullest name.
type named struct {
	name string
	kind control.Kind
}

// reference is a place in a sentence that stands for an entity.
type reference struct {
	named
	start, end int
	pronoun    bool
}

// sentence is one with its references, in order.
type sentence struct {
	text       string
	references []reference
}

// tagged lists the distinct entities of some sentences, in order of first
// mention. A person's short name is folded into a full one that allowed accepts.
func tagged(tagger control.Tagger, sentences []string, allowed func(name string) bool) ([]named, error) {
	mentions, err := tagger.Tag(sentences)
	if err != nil {
		return nil, err
	}
	var all []named
	for i, inSentence := range mentions {
		for _, mention := range inSentence {
			if name := sentences[i][mention.Start:mention.End]; strings.ContainsFunc(name, unicode.IsLetter) && allowed(name) {
				all = append(all, named{name: name, kind: mention.Kind})
			}
		}
	}
	var distinct []named
	for _, entity := range all {
		if full := slices.IndexFunc(all, func(other named) bool { return slices.Contains(other.shortNames(), entity.name) }); full >= 0 {
			entity = all[full]
		}
		if !slices.ContainsFunc(distinct, func(other named) bool { return strings.EqualFold(other.name, entity.name) }) {
			distinct = append(distinct, entity)
		}
	}
	return distinct, nil
}

// shortNames are a person's last and first name.
func (n named) shortNames() []string {
	words := strings.Fields(n.name)
	if n.kind != control.Person || len(words) < 2 {
		return nil
	}
	return slices.DeleteFunc([]string{words[len(words)-1], words[0]}, func(word string) bool { return strings.HasSuffix(word, ".") || len(word) < 2 })
}

var pronouns = regexp.MustCompile(`\b([Hh]e|[Ss]he|[Hh]is|[Hh]er|[Hh]im)\b`)

// resolve finds where sentences refer to entities. It stands in for a coreference
// model: a person also goes by a first or last name alone, and he, she, his, her
// or him is the first person of the sentence before, unless a person comes earlier in its own.
func resolve(texts []string, entities []named) []sentence {
	sentences := make([]sentence, len(texts))
	var subject *named
	for i, text := range texts {
		s := sentence{text: text}
		// Longer names first, or "York" would take part of "New York".
		for _, entity := range slices.SortedStableFunc(slices.Values(entities), func(a, b named) int { return len(b.name) - len(a.name) }) {
			s.find(entity.name, entity)
		}
		for _, entity := range entities {
			for _, short := range entity.shortNames() {
				s.find(short, entity)
			}
		}
		person, hasPerson := s.firstPerson()
		if at := pronouns.FindStringIndex(text); at != nil && subject != nil && (!hasPerson || at[0] < person.start) {
			s.add(reference{named: *subject, start: at[0], end: at[1], pronoun: true})
		}
		if subject = nil; len(s.references) > 0 {
			if person, hasPerson = s.firstPerson(); hasPerson {
				subject = &person.named
			}
		}
		sentences[i] = s
	}
	return sentences
}

func (s *sentence) firstPerson() (reference, bool) {
	i := slices.IndexFunc(s.references, func(r reference) bool { return r.kind == control.Person })
	if i < 0 {
		return reference{}, false
	}
	return s.references[i], true
}

// find adds each place where a spelling stands as whole words.
func (s *sentence) find(spelling string, entity named) {
	for end := 0; ; {
		found := strings.Index(s.text[end:], spelling)
		if found < 0 {
			return
		}
		start := end + found
		end = start + len(spelling)
		before, _ := utf8.DecodeLastRuneInString(s.text[:start])
		after, _ := utf8.DecodeRuneInString(s.text[end:])
		if !inWord(before) && !inWord(after) {
			s.add(reference{named: entity, start: start, end: end})
		}
	}
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// add keeps a reference unless it overlaps one that the sentence has.
func (s *sentence) add(r reference) {
	if !slices.ContainsFunc(s.references, func(other reference) bool { return r.start < other.end && other.start < r.end }) {
		s.references = append(s.references, r)
		slices.SortFunc(s.references, func(a, b reference) int { return a.start - b.start })
	}
}
