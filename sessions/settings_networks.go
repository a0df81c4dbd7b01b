package sessions

// Pointer sizes the pointer-generator, QueryAtt, SD2 or ROUGEEnt, where that is the model.
type Pointer struct {
	// Vocabulary is the number of the corpus's most common words that it can write without copying.
	Vocabulary int `toml:"vocabulary" json:"vocabulary"`
	Embedding  int `toml:"embedding" json:"embedding"`
	// Hidden is the decoder's width. Each direction of the encoder has half of it.
	Hidden int `toml:"hidden" json:"hidden"`
	// Attention is the width in which both attentions compare states.
	Attention int `toml:"attention" json:"attention"`
}

// Recurrent sizes the recurrent summarizer, the stylizer, LenEmb or LenInit, where that is the model.
type Recurrent struct {
	// Vocabulary is the number of the corpus's most common words that it knows.
	Vocabulary int `toml:"vocabulary" json:"vocabulary"`
	Embedding  int `toml:"embedding" json:"embedding"`
	// Hidden is the decoder's width. Each direction of the encoder has half of it.
	Hidden int `toml:"hidden" json:"hidden"`
	// TeacherForcing is the share of a target's words that likelihood training feeds as given. 0 is the same as 1.
	TeacherForcing float64 `toml:"teacher_forcing,omitempty" json:"teacher_forcing,omitempty"`
}

// ControlSum sizes the convolutional network, where that is the model.
type ControlSum struct {
	// Vocabulary is the number of byte-pair pieces fitted to the corpus. Its characters are among them, however many.
	Vocabulary int `toml:"vocabulary" json:"vocabulary"`
	Embedding  int `toml:"embedding" json:"embedding"`
	Channels   int `toml:"channels" json:"channels"`
	// Layers counts the encoder's, and the decoder has as many.
	Layers int `toml:"layers" json:"layers"`
}

// Stylizer sets up a model that rewrites drafts.
type Stylizer struct {
	// Base is the pretrained T5 under stylizer-t5: a hub name or a folder.
	Base string `toml:"base,omitempty" json:"base,omitempty"`
	// Drafts names the drafter: a model, "lead", "lead:N", a file of outputs or "command:PROGRAM ARGS".
	Drafts string `toml:"drafts" json:"drafts"`
	// Documents is how many training documents the drafter is given; 0 is all. The others' drafts are their lead words.
	Documents int `toml:"documents" json:"documents"`
	// Damaged is the share of drafts that training replaces by a damaged reference.
	Damaged float64 `toml:"damaged" json:"damaged"`
	// Filter chooses the pairs of D2: "none", "1" (drafts that score well for their length) or "2" (the best of a beam).
	Filter string `toml:"filter" json:"filter"`
	// Quantile has filter 1 keep the drafts above this quantile of their length's scores. At 0 it has the paper's thresholds.
	Quantile float64 `toml:"quantile" json:"quantile"`
	// Pairs is the size of D2 under filter 2.
	Pairs int `toml:"pairs" json:"pairs"`
	// Tune is the last part of likelihood training, which draws from D2 alone, at TuneRate.
	Tune     float64 `toml:"tune" json:"tune"`
	TuneRate float64 `toml:"tune_rate" json:"tune_rate"`
	// Neighbours is how many counts of words on each side of the likeliest are also written for a budget in bytes.
	Neighbours int `toml:"neighbours" json:"neighbours"`
}

// Adapter sizes the low-rank adapter.
type Adapter struct {
	Rank int `toml:"rank" json:"rank"`
}
