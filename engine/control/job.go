package control

// Job is a set of summaries to write with one model.
type Job struct {
	// Model is a run (NAME, NAME@STEP, NAME@ml, NAME@last), a hub name, a short name,
	// a folder or a rival. The empty name is "builtin".
	Model    string
	Items    []Item
	Decoding Decoding
	// Bins, if set, are the length bins of a model that has none of its own: see Model.InBins.
	Bins Bins
	// Drafts names the drafter for a rewriter's items that have no Draft. Empty means the run's own.
	Drafts string
	// Partial, if set, sees each summary as it grows, and once more when it is done.
	Partial func(Partial)
	// Progress, if set, hears of downloads, loading and documents finished.
	Progress func(Progress)
}

// Item is a document, which is read once for all its requests.
type Item struct {
	Document string
	// Draft is another system's summary, for a rewriter.
	Draft    string
	Requests []Request
}

// Decoding changes how a model writes. The zero value decodes as its run says.
type Decoding struct {
	Beam int `json:"beam"`
	// Strict forces the length asked for, even from a model without length control.
	Strict bool `json:"strict"`
	// BlockTrigrams forbids any three tokens in a row from coming twice.
	BlockTrigrams bool `json:"block_trigrams"`
	// BestOf, if positive, draws so many samples in place of a search, and keeps the one nearest
	// to the request. Any model can then be asked for anything.
	BestOf int `json:"best_of,omitempty"`
	// Cut keeps the length from the model, and cuts what it writes.
	Cut bool `json:"cut,omitempty"`
	// Hypotheses fills in each Output's Others.
	Hypotheses bool `json:"-"`
}

// Partial is the state of one summary of a Job.
type Partial struct {
	// Item and Request index Job.Items and its Requests.
	Item, Request int
	Output        Output
	Done          bool
}

// Progress reports slow work. Total is 0 where it is not known.
type Progress struct {
	Activity    string
	Done, Total int64
	// Bytes is true when Done and Total count bytes.
	Bytes bool
	// Warning, if set, should outlast the activity: a drafter has passed over a damaged checkpoint.
	Warning string
}
