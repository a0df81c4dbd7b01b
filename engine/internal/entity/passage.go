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

// tagged lists the distinct entities of some sentences in order of first mention:
// those that allowed accepts, and the others. A person's short name is folded into an allowed full one.
func tagged(tagger control.Tagger, sentences []string, allowed func(name string) bool) (entities, others []named, err error) {
	mentions, err := tagger.Tag(sentences)
	if err != nil {
		return nil, nil, err
	}
	var accepted []named
	for i, inSentence := range mentions {
		for _, mention := range inSentence {
			switch entity := (named{name: sentences[i][mention.Start:mention.End], kind: mention.Kind}); {
			case !strings.ContainsFunc(entity.name, unicode.IsLetter):
			case allowed(entity.name):
				accepted = append(accepted, entity)
			default:
				others = append(others, entity)
			}
		}
	}
	for _, entity := range accepted {
		if full := slices.IndexFunc(accepted, entity.isShortFor); full >= 0 {
			entity = accepted[full]
		}
		if !slices.ContainsFunc(entities, func(other named) bool { return strings.EqualFold(other.name, entity.name) }) {
			entities = append(entities, entity)
		}
	}
	// Where only "Voss" is allowed, "Ida Voss" is a mention of her and not someone else.
	return entities, slices.DeleteFunc(others, func(other named) bool {
		return slices.ContainsFunc(entities, func(entity named) bool { return entity.isShortFor(other) })
	}), nil
}

// isShortFor trusts the tagger only on places, since it often takes a lone surname for an organisation.
func (n named) isShortFor(full named) bool {
	return n.kind != control.Place && slices.Contains(full.shortNames(), n.name)
}

var generation = regexp.MustCompile(`,? (Jr|Sr|II|III|IV)\.?$`)

// shortNames are a person's last and first name.
func (n named) shortNames() []string {
	words := strings.Fields(generation.ReplaceAllString(n.name, ""))
	if n.kind != control.Person || len(words) < 2 {
		return nil
	}
	isInitial := func(word string) bool { return strings.HasSuffix(word, ".") || utf8.RuneCountInString(word) < 2 }
	return slices.DeleteFunc([]string{words[len(words)-1], words[0]}, isInitial)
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
		if at := pronouns.FindStringIndex(text); at != nil && standsAlone(text, at[0], at[1]) && subject != nil && (!hasPerson || at[0] < person.start) {
			s.add(reference{named: *subject, start: at[0], end: at[1], pronoun: true})
		}
		subject = nil
		if person, hasPerson = s.firstPerson(); hasPerson {
			subject = &person.named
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

func (s *sentence) find(spelling string, entity named) {
	for _, start := range places(s.text, spelling) {
		s.add(reference{named: entity, start: start, end: start + len(spelling)})
	}
}

// places lists the bytes at which a name starts as whole words. Another letter case
// counts if it starts with a capital: a dateline's "LONDON" is London, but "us" is not the US.
func places(text, name string) (starts []int) {
	for start, first := range text {
		end := start + len(name)
		if end > len(text) {
			break
		}
		if found := text[start:end]; (found == name || unicode.IsUpper(first) && strings.EqualFold(found, name)) && standsAlone(text, start, end) {
			starts = append(starts, start)
		}
	}
	return starts
}

func standsAlone(text string, start, end int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return !inWord(before) && !inWord(after)
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// add keeps a reference unless it overlaps one that the sentence has.
func (s *sentence) add(r reference) {
	if !slices.ContainsFunc(s.references, func(other reference) bool { return r.start < other.end && other.start < r.end }) {
		s.references = append(s.references, r)
		slices.SortFunc(s.references, func(a, b reference) int { return a.start - b.start })
	}
}
