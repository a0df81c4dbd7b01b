package metrics

// Fragment is a run of tokens that a summary shares with its document.
type Fragment struct {
	Summary, Document int // where it starts in each
	Length            int
}

// Fragments finds the extractive fragments of Grusky et al. (2018), in the
// summary's order. Tokens are compared as they are; [Tokens] lower-cases them.
func Fragments(document, summary []string) []Fragment {
	var fragments []Fragment
	for start := 0; start < len(summary); {
		fragment := fragmentAt(document, summary, start)
		if fragment.Length > 0 {
			fragments = append(fragments, fragment)
		}
		start += max(fragment.Length, 1)
	}
	return fragments
}

// fragmentAt scans the document once, jumping over each match as the published
// algorithm does, so it can miss a longer match that overlaps a shorter one.
func fragmentAt(document, summary []string, start int) Fragment {
	best := Fragment{Summary: start}
	for at := 0; at < len(document); {
		length := 0
		for at+length < len(document) && start+length < len(summary) && document[at+length] == summary[start+length] {
			length++
		}
		if length > best.Length {
			best.Document, best.Length = at, length
		}
		at += max(length, 1)
	}
	return best
}

// Coverage is the share of a summary's tokens that lie in a fragment:
// Σ length / summaryTokens, or 0 for an empty summary.
func Coverage(fragments []Fragment, summaryTokens int) float64 {
	copied := 0
	for _, fragment := range fragments {
		copied += fragment.Length
	}
	return ratio(copied, summaryTokens)
}

// Density is the mean length of the fragment that a summary's token lies in:
// Σ length² / summaryTokens, or 0 for an empty summary.
func Density(fragments []Fragment, summaryTokens int) float64 {
	squares := 0
	for _, fragment := range fragments {
		squares += fragment.Length * fragment.Length
	}
	return ratio(squares, summaryTokens)
}
