package sessions

import "cmp"

// Reward says what CMDP training maximises.
type Reward struct {
	// Metric is "bertscore", "rouge", "recall" or "rougeent".
	Metric string `toml:"metric" json:"metric"`
	// Model is BERTScore's encoder.
	Model string `toml:"model" json:"model"`
}

// Phase holds what the two phases of training have in common.
type Phase struct {
	Steps int `toml:"steps" json:"steps"`
	// Batch counts the documents of an update, MicroBatch those in memory at once.
	Batch      int     `toml:"batch" json:"batch"`
	MicroBatch int     `toml:"micro_batch" json:"micro_batch"`
	Rate       float64 `toml:"rate" json:"rate"`
	// Optimizer is "adam", which is the default, "adagrad", "adadelta" or "nesterov".
	Optimizer string `toml:"optimizer,omitempty" json:"optimizer,omitempty"`
	// Decay lowers the rate linearly to zero over the phase.
	Decay   bool    `toml:"decay" json:"decay"`
	Clip    float64 `toml:"clip" json:"clip"`
	Dropout float64 `toml:"dropout" json:"dropout"`
	// Train is ["adapter"], ["all"], ["top"] (the decoder's highest third), or prefixes of the base model's weight names.
	Train []string `toml:"train" json:"train"`
}

// ML sets up likelihood training.
type ML struct {
	Phase
	// Share is this phase's part of Settings.Minutes.
	Share float64 `toml:"share" json:"share"`
	// Epochs ends this phase of a timed run early, after so many passes over a small corpus. 0 is no limit.
	Epochs float64 `toml:"epochs,omitempty" json:"epochs,omitempty"`
	// Variants is how many targets of other lengths are made from each reference.
	Variants int `toml:"variants" json:"variants"`
	// Cuts is the share of those that end a sentence early, at the end of a phrase.
	Cuts float64 `toml:"cuts,omitempty" json:"cuts,omitempty"`
	// Extracts is the share that end on sentences of the document.
	Extracts float64 `toml:"extracts,omitempty" json:"extracts,omitempty"`
	// Extensions is the share that are filled out with sentences of the document, to a length of up to 100 words.
	Extensions float64 `toml:"extensions,omitempty" json:"extensions,omitempty"`
}

// CMDP sets up constrained policy-gradient training.
type CMDP struct {
	Phase
	// Samples is the number drawn for each document.
	Samples     int     `toml:"samples" json:"samples"`
	Temperature float64 `toml:"temperature" json:"temperature"`
	// Baseline is "greedy" (its reward), "greedy-costs" (its reward less its
	// costs) or "group" (the mean of the document's other samples, costs included).
	Baseline string `toml:"baseline" json:"baseline"`
	// Requests is "reference" or "any".
	Requests string `toml:"requests" json:"requests"`
	// Counts is the share of "any" length requests that are for a number of words, not a bin.
	Counts float64 `toml:"counts,omitempty" json:"counts,omitempty"`
	// Likelihood weighs in the likelihood loss of one target a document, which keeps a weak policy writing English.
	Likelihood float64 `toml:"likelihood,omitempty" json:"likelihood,omitempty"`
	// ChargeWords puts a cost that names its words on those words' tokens alone.
	ChargeWords bool `toml:"charge_words" json:"charge_words"`
}

// Multipliers says how violations become λ.
type Multipliers struct {
	// Rule is "adam", "ascent", "pid" or "fixed".
	Rule    string  `toml:"rule" json:"rule"`
	Initial float64 `toml:"initial" json:"initial"`
	// Rate is the step size, and PID's integral gain. At 0 it is chosen for the rule and the run's length.
	Rate float64 `toml:"rate" json:"rate"`
	// Cap bounds every λ; 0 means no bound.
	Cap          float64 `toml:"cap" json:"cap"`
	Proportional float64 `toml:"proportional" json:"proportional"`
	Derivative   float64 `toml:"derivative" json:"derivative"`
}

// Constraint asks that the mean of the named cost stay at or below Threshold.
type Constraint struct {
	Name      string  `toml:"name" json:"name"`
	Threshold float64 `toml:"threshold" json:"threshold"`
	// Weight is the constraint's λ under the fixed rule.
	Weight float64 `toml:"weight" json:"weight"`
	// Scale has the multiplier rule treat the cost as that many times its size, so
	// that one rate and cap suit costs of different sizes. 0 is the same as 1.
	Scale float64 `toml:"scale,omitempty" json:"scale,omitempty"`
	// Improve, if above 0, eases a threshold that is out of reach: to this far below
	// the validation cost at the end of likelihood training.
	Improve float64 `toml:"improve,omitempty" json:"improve,omitempty"`
	// Phrase makes this a ban, whose cost is 1 for a summary that has the phrase.
	Phrase string `toml:"phrase,omitempty" json:"phrase,omitempty"`
}

// Unit is the λ of this constraint that one unit of Multipliers.Initial or Cap stands for.
func (c Constraint) Unit() float64 { return cmp.Or(c.Scale, 1) }

// Validation says how a run is checked as it goes.
type Validation struct {
	// Checks is the number of evenly spaced checks in CMDP training. Likelihood
	// training has half as many. Each phase ends with one.
	Checks    int `toml:"checks" json:"checks"`
	Documents int `toml:"documents" json:"documents"`
}
