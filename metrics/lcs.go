package metrics

// lcsLength is the length of a longest common subsequence.
func lcsLength(a, b []int) int {
	above, row := make([]int32, len(b)+1), make([]int32, len(b)+1)
	for _, token := range a {
		fillLCSRow(row, above, token, b)
		above, row = row, above
	}
	return int(above[len(b)])
}

func fillLCSRow(row, above []int32, token int, others []int) {
	for j, other := range others {
		if token == other {
			row[j+1] = above[j] + 1
		} else {
			row[j+1] = max(row[j], above[j+1])
		}
	}
}

// unionLCSLength counts the tokens of each reference sentence that lie on its
// longest common subsequence with some candidate sentence. No token matches
// more often than the candidate has it.
func unionLCSLength(candidate, reference rougeText) int {
	unmatched := make(map[int]int, len(candidate.tokens))
	for _, token := range candidate.tokens {
		unmatched[token]++
	}
	matches := 0
	for _, sentence := range reference.sentences {
		common := make([]bool, len(sentence))
		for _, other := range candidate.sentences {
			markLCS(common, sentence, other)
		}
		for i, token := range sentence {
			if common[i] && unmatched[token] > 0 {
				unmatched[token]--
				matches++
			}
		}
	}
	return matches
}

// markLCS marks the positions in reference of one longest common subsequence.
// Which one changes the union, so ties break as they do in rouge-score.
func markLCS(common []bool, reference, candidate []int) {
	width := len(candidate) + 1
	table := make([]int32, (len(reference)+1)*width)
	for i, token := range reference {
		fillLCSRow(table[(i+1)*width:], table[i*width:], token, candidate)
	}
	for i, j := len(reference), len(candidate); i > 0 && j > 0; {
		switch {
		case reference[i-1] == candidate[j-1]:
			i, j = i-1, j-1
			common[i] = true
		case table[i*width+j-1] > table[(i-1)*width+j]:
			j--
		default:
			i--
		}
	}
}
