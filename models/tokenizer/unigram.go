package tokenizer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// wordMark is SentencePiece's visible space, which begins each word.
	wordMark = "▁"
	// unknownPenalty puts an unknown character this far below the rarest token.
	unknownPenalty = 10
)

// unigram is T5's scheme (Kudo 2018): a word is cut into the tokens whose
// log-probabilities have the highest sum.
type unigram struct {
	charsmap     *charsmap // nil if text is taken as it is
	tokens       trie
	scores       []float64
	unknown      int
	unknownScore float64
}

// scoredToken is written as [token, log-probability].
type scoredToken struct {
	token string
	score float64
}

func (s *scoredToken) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(text, &[2]any{&s.token, &s.score})
}

func newUnigram(c *config) (scheme, *vocabulary, error) {
	if err := checkUnigram(c); err != nil {
		return nil, nil, err
	}
	var scored []scoredToken
	if err := json.Unmarshal(c.Model.Vocab, &scored); err != nil {
		return nil, nil, fmt.Errorf("vocabulary: %w", err)
	}
	tokens, scores := make([]string, len(scored)), make([]float64, len(scored))
	for id, entry := range scored {
		tokens[id], scores[id] = entry.token, entry.score
	}
	vocabulary, err := newVocabulary(tokens, c.AddedTokens)
	if err != nil {
		return nil, nil, err
	}
	unknown := c.Model.UnknownID
	if unknown == nil || *unknown < 0 || *unknown >= len(scores) {
		return nil, nil, errors.New("unk_id is missing or outside the vocabulary")
	}
	vocabulary.special[*unknown] = true
	u := &unigram{
		tokens:       newTrie(vocabulary),
		scores:       scores,
		unknown:      *unknown,
		unknownScore: slices.Min(scores) - unknownPenalty,
	}
	if steps := c.Normalizer.steps(); len(steps) > 0 {
		u.charsmap, err = newCharsmap(steps[0].Charsmap)
	}
	return u, vocabulary, err
}

func checkUnigram(c *config) error {
	if err := cmp.Or(
		c.Normalizer.require("normalizer", "Precompiled", absent),
		c.PreTokenizer.require("pre-tokenizer", "WhitespaceSplit+Metaspace"),
		c.Decoder.require("decoder", "Metaspace", absent),
	); err != nil {
		return err
	}
	metaspace := c.PreTokenizer.steps()[1]
	marksEveryWord := orDefault(metaspace.AddPrefixSpace, true) && cmp.Or(metaspace.PrependScheme, "always") == "always"
	if metaspace.Replacement != wordMark || !marksEveryWord || !orDefault(metaspace.Split, true) {
		return unsupported("a Metaspace that does not begin every word with " + wordMark)
	}
	return nil
}

func (u *unigram) normalize(text string) string {
	if u.charsmap == nil {
		return text
	}
	return u.charsmap.apply(text)
}

func (u *unigram) segment(normalized string) []int {
	var ids []int
	var lattice []bestPath
	for field := range strings.FieldsSeq(normalized) {
		for word := range strings.SplitSeq(strings.TrimPrefix(field, wordMark), wordMark) {
			lattice = u.search(lattice, wordMark+word)
			ids = u.appendBest(ids, lattice)
		}
	}
	return ids
}

// bestPath is the best way found to write a word up to some byte: its score,
// its last token, and where that starts.
type bestPath struct {
	score     float64
	id, start int
}

func (p *bestPath) consider(other bestPath) {
	if p.id == noToken || other.score > p.score {
		*p = other
	}
}

// search is Viterbi's algorithm. It reuses the lattice's memory.
func (u *unigram) search(lattice []bestPath, word string) []bestPath {
	lattice = lattice[:0]
	for range len(word) + 1 {
		lattice = append(lattice, bestPath{id: noToken})
	}
	for start, r := range word {
		before, width, known := lattice[start].score, utf8.RuneLen(r), false
		for length, id := range u.tokens.prefixes(word[start:]) {
			lattice[start+length].consider(bestPath{before + u.scores[id], id, start})
			known = known || length == width
		}
		if !known {
			lattice[start+width].consider(bestPath{before + u.unknownScore, u.unknown, start})
		}
	}
	return lattice
}

// appendBest walks back from the word's end; a run of unknowns counts as one.
func (u *unigram) appendBest(ids []int, lattice []bestPath) []int {
	first, following := len(ids), noToken
	for end := len(lattice) - 1; end > 0; end = lattice[end].start {
		if id := lattice[end].id; id != u.unknown || following != u.unknown {
			ids, following = append(ids, id), id
		}
	}
	slices.Reverse(ids[first:])
	return ids
}

func (u *unigram) knows(r rune) bool { return unicode.IsSpace(r) || u.tokens.has(string(r)) }

func (u *unigram) unknownID() int { return u.unknown }

func (*unigram) piece(token string) string { return strings.ReplaceAll(token, wordMark, " ") }

func (*unigram) addsSpace() bool { return true }
