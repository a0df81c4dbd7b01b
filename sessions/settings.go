package sessions

// Format is the version of a run's files that this package writes.
const Format = 1

// Settings is everything that decides how a run trains and decodes. It is
// stored as the run's settings.toml, and a --config file has the same shape.
type Settings struct {
	Format int    `toml:"format" json:"format"`
	Name   string `toml:"name" json:"name"`
	// Model is the base model: a hub name, an absolute folder, or a model that only a run can make, such as "pointer".
	Model string `toml:"model" json:"model"`
	// Start is where the weights start: "builtin", an earlier run of the same shape, or empty for the base model.
	Start string `toml:"start,omitempty" json:"start,omitempty"`
	// Recipe is "quick" or "paper". It names where the defaults came from.
	Recipe   string   `toml:"recipe" json:"recipe"`
	Controls []string `toml:"controls" json:"controls"`
	Seed     int64    `toml:"seed" json:"seed"`
	// Minutes is the time for both phases. At 0, their Steps are counted instead.
	Minutes float64 `toml:"minutes" json:"minutes"`

	Parent          Parent          `toml:"parent,omitempty" json:"parent,omitzero"`
	Corpus          Corpus          `toml:"corpus" json:"corpus"`
	Length          Length          `toml:"length" json:"length"`
	Entity          Entity          `toml:"entity,omitempty" json:"entity,omitzero"`
	Abstractiveness Abstractiveness `toml:"abstractiveness,omitempty" json:"abstractiveness,omitzero"`
	Pointer         Pointer         `toml:"pointer,omitempty" json:"pointer,omitzero"`
	Recurrent       Recurrent       `toml:"recurrent,omitempty" json:"recurrent,omitzero"`
	ControlSum      ControlSum      `toml:"controlsum,omitempty" json:"controlsum,omitzero"`
	Stylizer        Stylizer        `toml:"stylizer,omitempty" json:"stylizer,omitzero"`
	Reward          Reward          `toml:"reward" json:"reward"`
	ML              ML              `toml:"ml" json:"ml"`
	CMDP            CMDP            `toml:"cmdp" json:"cmdp"`
	Multipliers     Multipliers     `toml:"multipliers" json:"multipliers"`
	Constraints     []Constraint    `toml:"constraints" json:"constraints"`
	Adapter         Adapter         `toml:"adapter" json:"adapter"`
	Validation      Validation      `toml:"validation" json:"validation"`
	Decoding        Decoding        `toml:"decoding" json:"decoding"`
}

// Parent is the checkpoint that a run was forked from. Other runs have no Name here.
type Parent struct {
	// Name is the one that the parent had then. It may since have been removed.
	Name string `toml:"name" json:"name"`
	Step int    `toml:"step" json:"step"`
}

// Corpus says what a run learns from.
type Corpus struct {
	// Paths are absolute. With none, the run uses the built-in sample.
	Paths []string `toml:"paths" json:"paths"`
	// Hash and Tokenized are found when the run is created.
	Hash      string `toml:"hash" json:"hash"`
	Tokenized bool   `toml:"tokenized" json:"tokenized"`
	// SourceTokens and TargetTokens cut documents and references.
	SourceTokens int `toml:"source_tokens" json:"source_tokens"`
	TargetTokens int `toml:"target_tokens" json:"target_tokens"`
	Reading
}

// Reading says what a corpus's files leave open. The zero value suits most.
type Reading struct {
	// Document, Summary and ID name columns, in place of the usual names.
	Document string `toml:"document_column,omitempty" json:"document_column,omitempty"`
	Summary  string `toml:"summary_column,omitempty" json:"summary_column,omitempty"`
	ID       string `toml:"id_column,omitempty" json:"id_column,omitempty"`
	// Subset keeps the rows of one of the papers' sets.
	Subset string `toml:"subset,omitempty" json:"subset,omitempty"`
	// Seed divides a corpus that has no splits.
	Seed int64 `toml:"split_seed,omitempty" json:"split_seed,omitempty"`
	// SkipBad leaves out the rows that cannot be read, where one would be an error.
	SkipBad bool `toml:"skip_bad_rows,omitempty" json:"skip_bad_rows,omitempty"`
}

// Length sets up length control.
type Length struct {
	// Bins is "fit" (the corpus's deciles) or "paper".
	Bins string `toml:"bins" json:"bins"`
	// Edges holds the most words of each bin but the last. It is filled from Bins when empty.
	Edges []int `toml:"edges" json:"edges"`
	// Signal is how the model is told: a "countdown", "cues" that also look ahead in the document, or one "token".
	// LenEmb and LenInit have "bytes", and stylizer-t5 has "stops", a countdown that also leans on where words begin.
	Signal string `toml:"signal" json:"signal"`
	// BytesPerWord converts between words and bytes. It counts the space, and is the training targets' mean when 0.
	BytesPerWord float64 `toml:"bytes_per_word,omitempty" json:"bytes_per_word,omitempty"`
	// FewestWords and MostWords bound the counts that a stylizer, LenEmb or LenInit
	// practises. When 0, they are half and twice the median target's.
	FewestWords int `toml:"fewest_words,omitempty" json:"fewest_words,omitempty"`
	MostWords   int `toml:"most_words,omitempty" json:"most_words,omitempty"`
}

// Entity sets up entity control.
type Entity struct {
	// Signal is how the model is told: "cues" at every step, or a "prefix" to the document.
	Signal string `toml:"signal" json:"signal"`
	// Tagger and Answerer are hub names or folders. An empty Answerer is filled
	// in when the run is created, with the tuned one if there is one.
	Tagger   string `toml:"tagger" json:"tagger"`
	Answerer string `toml:"answerer" json:"answerer"`
	// Deep is the share of requests made for the names of some two sentences of the document, not the reference's.
	Deep float64 `toml:"deep" json:"deep"`
}

// Abstractiveness sets up abstractiveness control.
type Abstractiveness struct {
	// Signal is how the model is told: "cues" at every step, or one "token".
	Signal string `toml:"signal" json:"signal"`
}

// Decoding says how the trained model writes.
type Decoding struct {
	// Beam is the beam width; 1 is greedy.
	Beam int `toml:"beam" json:"beam"`
	// BlockTrigrams forbids any three tokens in a row from coming twice. Training and validation never block.
	BlockTrigrams bool `toml:"block_trigrams,omitempty" json:"block_trigrams,omitempty"`
	// MaxTokens is fitted to the training targets when 0.
	MaxTokens int `toml:"max_tokens" json:"max_tokens"`
	// PlainWords, unless it is 0, is the length that a summary is led to when it is asked for nothing, or only to copy.
	PlainWords int `toml:"plain_words,omitempty" json:"plain_words,omitempty"`
}
