package control

// InputLimit says how much of a document a model reads.
type InputLimit struct {
	Model  string
	Tokens int
	// Count gives a document's length in the model's tokens. Tokenized is true of
	// a corpus whose punctuation is already split off.
	Count func(document string, tokenized bool) int
	// Fit, if set, must see some of the documents before Count: the model has yet
	// to fit its tokens to a corpus, so the counts are an estimate.
	Fit func(documents []string, tokenized bool)
}
