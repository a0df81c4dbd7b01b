package convolution

import (
	"container/heap"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"reins/models/internal/pointer"
)

// longestWord is how many characters are merged as one word, since the work grows with the square of that.
const longestWord = 64

// FitPieces learns byte-pair pieces (Sennrich et al. 2016): every character of the texts, and
// then the commonest pair of neighbours joined, until there are count or no pair comes twice.
func FitPieces(texts iter.Seq[string], split pointer.Splitter, count int) []string {
	f := fitting{counts: map[pair]int{}, wordsWith: map[pair][]int{}, risen: map[pair]bool{}}
	known := map[string]bool{}
	seen := pointer.Count(texts, split)
	for _, text := range slices.Sorted(maps.Keys(seen)) {
		for symbols := range slices.Chunk(strings.Split(text, ""), longestWord) {
			for _, symbol := range symbols {
				known[symbol] = true
			}
			f.words = append(f.words, word{symbols: symbols, count: seen[text]})
			f.tally(len(f.words)-1, 1, "")
		}
	}
	pieces := slices.Sorted(maps.Keys(known))
	for len(pieces) < count {
		best, found := f.commonest()
		if !found {
			break
		}
		if f.merge(best); !known[best.joined()] {
			known[best.joined()], pieces = true, append(pieces, best.joined())
		}
	}
	return pieces
}

type pair [2]string

func (p pair) joined() string { return p[0] + p[1] }

type word struct {
	symbols []string
	count   int
}

// fitting keeps the count of every pair up to date as words are merged.
type fitting struct {
	words     []word
	counts    map[pair]int
	wordsWith map[pair][]int
	// queue may overstate a count, and lacks the pairs that have risen since it was last asked.
	queue candidates
	risen map[pair]bool
}

// tally adds a word's pairs to the counts, or takes them off. Those beside the piece just made are new to the word; all are, before any.
func (f *fitting) tally(index, sign int, made string) {
	w := f.words[index]
	for i := 1; i < len(w.symbols); i++ {
		p := pair{w.symbols[i-1], w.symbols[i]}
		if f.counts[p] += sign * w.count; sign > 0 && (made == "" || p[0] == made || p[1] == made) {
			f.wordsWith[p], f.risen[p] = append(f.wordsWith[p], index), true
		}
	}
}

func (f *fitting) commonest() (best pair, found bool) {
	for p := range f.risen {
		heap.Push(&f.queue, candidate{p, f.counts[p]})
	}
	f.risen = map[pair]bool{}
	for len(f.queue) > 0 && f.queue[0].count > 1 {
		top := &f.queue[0]
		if top.count == f.counts[top.pair] {
			return top.pair, true
		}
		top.count = f.counts[top.pair]
		heap.Fix(&f.queue, 0)
	}
	return best, false
}

func (f *fitting) merge(p pair) {
	made, words := p.joined(), slices.Compact(f.wordsWith[p])
	delete(f.wordsWith, p)
	for _, index := range words {
		f.tally(index, -1, made)
		w := &f.words[index]
		for i := 0; i+1 < len(w.symbols); i++ {
			if (pair{w.symbols[i], w.symbols[i+1]}) == p {
				w.symbols = slices.Replace(w.symbols, i, i+2, made)
			}
		}
		f.tally(index, 1, made)
	}
}

type candidate struct {
	pair  pair
	count int
}

// candidates is a heap with the commonest on top, and of equals the first in the alphabet.
type candidates []candidate

func (c candidates) Len() int      { return len(c) }
func (c candidates) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c candidates) Less(i, j int) bool {
	return c[i].count > c[j].count || c[i].count == c[j].count && slices.Compare(c[i].pair[:], c[j].pair[:]) < 0
}
func (c *candidates) Push(x any) { *c = append(*c, x.(candidate)) }
func (c *candidates) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}

// Lexicon spells the words that split finds in some pieces.
func Lexicon(pieces []string, split pointer.Splitter) pointer.Lexicon {
	return pointer.NewLexicon(pieces, speller(pieces, split))
}

// speller cuts a text's words into pieces. A digit that they lack is read as #, as Gigaword spells numbers.
func speller(pieces []string, split pointer.Splitter) pointer.Splitter {
	ranks := make(map[string]int, len(pieces))
	for rank, piece := range pieces {
		ranks[piece] = rank
	}
	masked := func(r rune) rune {
		if unicode.IsDigit(r) {
			if _, known := ranks[string(r)]; !known {
				return '#'
			}
		}
		return r
	}
	return func(text string) (spelt []string) {
		for _, word := range split(text) {
			// What a corpus marks as unknown stays one word.
			if _, whole := ranks[word]; whole || strings.ContainsRune(word, utf8.RuneError) {
				spelt = append(spelt, word)
				continue
			}
			for symbols := range slices.Chunk(strings.Split(strings.Map(masked, word), ""), longestWord) {
				spelt = append(spelt, merged(symbols, ranks)...)
			}
		}
		return spelt
	}
}

// merged joins the neighbours that make the earliest piece, for as long as any make one.
func merged(symbols []string, ranks map[string]int) []string {
	for {
		at, earliest := -1, len(ranks)
		for i := range len(symbols) - 1 {
			if rank, known := ranks[symbols[i]+symbols[i+1]]; known && rank < earliest {
				at, earliest = i, rank
			}
		}
		if at < 0 {
			return symbols
		}
		symbols = slices.Replace(symbols, at, at+2, symbols[at]+symbols[at+1])
	}
}
