package tokenizer

import "iter"

// trie finds the tokens that a text begins with. Special tokens are left out.
// Nodes are numbered from the root, 0.
type trie struct {
	children map[edge]int
	ids      []int // by node: the token that ends there, or noToken
}

// edge packs a node and a byte into one word, for which maps are fastest.
type edge int64

func edgeFrom(node int, b byte) edge { return edge(node)<<8 | edge(b) }

func newTrie(v *vocabulary) trie {
	t := trie{children: map[edge]int{}, ids: []int{noToken}}
	for id, token := range v.tokens {
		if !v.special[id] {
			t.insert(token, id)
		}
	}
	return t
}

func (t *trie) insert(token string, id int) {
	node := 0
	for i := range len(token) {
		next := edgeFrom(node, token[i])
		if node = t.children[next]; node == 0 {
			node = len(t.ids)
			t.children[next], t.ids = node, append(t.ids, noToken)
		}
	}
	t.ids[node] = id
}

// prefixes yields the length and id of each token that text begins with,
// shortest first.
func (t *trie) prefixes(text string) iter.Seq2[int, int] {
	return func(yield func(length, id int) bool) {
		node := 0
		for i := range len(text) {
			if node = t.children[edgeFrom(node, text[i])]; node == 0 {
				return
			}
			if id := t.ids[node]; id != noToken && !yield(i+1, id) {
				return
			}
		}
	}
}

func (t *trie) has(token string) bool {
	for length := range t.prefixes(token) {
		if length == len(token) {
			return true
		}
	}
	return false
}
