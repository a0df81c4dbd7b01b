package tokenizer

import (
	"container/heap"
	"fmt"
	"slices"
)

// mergeTable says what two neighbouring tokens become, and how early.
type mergeTable map[[2]int]merge

type merge struct {
	rank, result int
}

func newMergeTable(rules []mergeRule, v *vocabulary) (mergeTable, error) {
	table := make(mergeTable, len(rules))
	for rank, rule := range rules {
		if len(rule) != 2 {
			return nil, fmt.Errorf("the merge %q is not a pair", rule)
		}
		left, hasLeft := v.ids[rule[0]]
		right, hasRight := v.ids[rule[1]]
		result, hasResult := v.ids[rule[0]+rule[1]]
		if !hasLeft || !hasRight || !hasResult {
			return nil, fmt.Errorf("the merge %q uses a token that the vocabulary lacks", rule)
		}
		if !v.special[result] {
			table[[2]int{left, right}] = merge{rank, result}
		}
	}
	return table, nil
}

// merger merges one word after another, reusing its memory. A queue over a
// linked list keeps even a megabyte with no spaces to n log n.
type merger struct {
	table mergeTable
	links []link
	queue mergeQueue
}

// link gives the positions of a token's surviving neighbours.
type link struct {
	previous, next int
}

// merge rewrites a word's tokens in place and returns how many remain.
func (m *merger) merge(word []int) int {
	m.links = m.links[:0]
	for i := range word {
		m.links = append(m.links, link{i - 1, i + 1})
		m.propose(word, i)
	}
	for len(m.queue) > 0 {
		best := m.queue.take()
		left := best.position
		if current, ok := m.mergeAt(word, left); !ok || current != best.merge {
			continue // one of the pair has merged since
		}
		right := m.links[left].next
		after := m.links[right].next
		word[left], word[right] = best.result, noToken
		m.links[left].next = after
		if after < len(word) {
			m.links[after].previous = left
		}
		m.propose(word, m.links[left].previous)
		m.propose(word, left)
	}
	return len(slices.DeleteFunc(word, func(id int) bool { return id == noToken }))
}

func (m *merger) mergeAt(word []int, left int) (merge, bool) {
	if left < 0 || m.links[left].next == len(word) {
		return merge{}, false
	}
	found, ok := m.table[[2]int{word[left], word[m.links[left].next]}]
	return found, ok
}

func (m *merger) propose(word []int, left int) {
	if found, ok := m.mergeAt(word, left); ok {
		m.queue.add(proposal{found, left})
	}
}

type proposal struct {
	merge
	position int
}

// mergeQueue gives out the lowest rank first, and of those the leftmost. Its
// add and take avoid the allocation that passing a proposal as any would cost.
type mergeQueue []proposal

func (q *mergeQueue) Len() int      { return len(*q) }
func (q *mergeQueue) Swap(i, j int) { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *mergeQueue) Push(p any)    { *q = append(*q, p.(proposal)) }

func (q *mergeQueue) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	return a.rank < b.rank || (a.rank == b.rank && a.position < b.position)
}

func (q *mergeQueue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}

func (q *mergeQueue) add(p proposal) {
	*q = append(*q, p)
	heap.Fix(q, len(*q)-1)
}

func (q *mergeQueue) take() proposal {
	first := (*q)[0]
	heap.Pop(q)
	return first
}
