package sessions

// Phrases says how common the commonest phrases are in a run's train
// references. They are spelt as control.PhrasesIn gives them.
type Phrases struct {
	// References is the number counted. It is 0 until a trainer has stored the table.
	References int `json:"references"`
	// Shares holds the share of those that have each phrase, and Floor the most that any other phrase has.
	Shares map[string]float64 `json:"shares"`
	Floor  float64            `json:"floor"`
}

// Share is the share of references that have a phrase, or for a rare one an upper bound.
func (p Phrases) Share(phrase string) float64 { return max(p.Shares[phrase], p.Floor) }

// Phrases returns the run's table of phrases.
func (r *Run) Phrases() (phrases Phrases, err error) {
	err = readJSON(r.path(phrasesFile), &phrases)
	return phrases, err
}

// SetPhrases stores the run's table of phrases.
func (w *Writer) SetPhrases(phrases Phrases) error {
	return writeJSON(w.run.path(phrasesFile), phrases)
}
