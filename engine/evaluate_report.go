package engine

import (
	"cmp"

	"reins/engine/control"
	"reins/metrics"
)

// Scores are the measures of one summary, or their means. ROUGE and BERTScore
// are F1 × 100, and nil where they were not computed.
type Scores struct {
	Rouge1    *float64 `json:"rouge1,omitempty"`
	Rouge2    *float64 `json:"rouge2,omitempty"`
	RougeL    *float64 `json:"rougeL,omitempty"`
	RougeLsum *float64 `json:"rougeLsum,omitempty"`
	BERTScore *float64 `json:"bertscore,omitempty"`
	// Costs are by constraint, on the scale of its threshold.
	Costs map[string]float64 `json:"costs"`
}

// ScoredOutput is one summary of an evaluation.
type ScoredOutput struct {
	Model string `json:"model"`
	ID    string `json:"id"`
	control.Output
	Scores
	References []string `json:"references"`

	// document indexes the evaluation's documents, whose ids need not be unique.
	document int
}

// Report is the result of an Evaluation. Each figure is a mean over documents,
// of the mean over a document's outputs.
type Report struct {
	Model  control.Model `json:"model"`
	Corpus string        `json:"corpus"`
	Split  string        `json:"split"`
	// Requests is "reference", "all" or, for a model without controls, "none".
	Requests string `json:"requests"`
	// Decoding is what was used. Only with neither Strict nor BlockTrigrams are
	// BinPercent and Costs the model's own doing.
	Decoding  control.Decoding `json:"decoding"`
	Documents int              `json:"documents"`

	Scores
	// BinPercent is the share of requests met, and nil if none was made.
	BinPercent *float64    `json:"bin_percent,omitempty"`
	Words      float64     `json:"words"`
	Bins       []BinReport `json:"bins,omitempty"`
	Counts     Counts      `json:"counts"`

	// Intervals has a bootstrap interval for every figure. Figures are named as
	// in JSON: "rouge1", "costs.trigram", and "bins.3" for that bin's percentage.
	Intervals  map[string]metrics.Estimate `json:"intervals"`
	Seed       uint64                      `json:"seed"`
	Signatures Signatures                  `json:"signatures"`
	Warnings   []string                    `json:"warnings,omitempty"`

	// Against is the second model's report. PValues then holds, for every figure
	// that both have, how often chance alone would set them as far apart.
	Against *Report            `json:"against,omitempty"`
	PValues map[string]float64 `json:"p_values,omitempty"`

	Outputs []ScoredOutput `json:"-"`
	figures map[string]figure
}

// BinReport says how well the requests for one length bin were met.
type BinReport struct {
	Bin     int     `json:"bin"`
	Outputs int     `json:"outputs"`
	Percent float64 `json:"bin_percent"`
}

// Counts tallies the outputs, and those that a mean could hide.
type Counts struct {
	Outputs int `json:"outputs"`
	Empty   int `json:"empty"`
	// Capped outputs were ended by the limit on tokens.
	Capped int `json:"capped"`
	// SourceCut outputs were written from the start of their document only.
	SourceCut int `json:"source_cut"`
	// BERTScoreCut counts the texts that were too long for BERTScore's encoder.
	BERTScoreCut int `json:"bertscore_cut"`
}

// Signatures name how scores were made. Those that differ are not comparable.
type Signatures struct {
	Rouge     string `json:"rouge,omitempty"`
	BERTScore string `json:"bertscore,omitempty"`
}

// newReport gathers a model's outputs with their costs.
func (x *exam) newReport(model control.Model, outputs [][]control.Output) Report {
	report := Report{
		Model: model, Corpus: x.corpusName, Split: x.Split, Requests: "reference",
		Decoding: x.Decoding, Documents: len(x.documents), Seed: x.Seed,
	}
	report.Decoding.Beam = cmp.Or(x.Decoding.Beam, model.Beam)
	if x.AllBins {
		report.Requests = "all"
	} else if !outputs[0][0].Request.AsksLength() {
		report.Requests = "none"
	}
	for i, document := range x.documents {
		for _, output := range outputs[i] {
			costs := x.costs(control.Episode{
				Document: document.Text, References: document.Summaries, Request: output.Request,
				Summary: output.Summary, Bins: model.Bins,
				// A model that learnt raw text attaches its punctuation, whatever it reads.
				Tokenized: x.tokenized && model.Tokenized,
			})
			report.Counts.add(output)
			report.Outputs = append(report.Outputs, ScoredOutput{
				Model: model.Name, ID: document.ID, Output: output,
				Scores: Scores{Costs: costs}, References: document.Summaries, document: i,
			})
		}
	}
	return report
}

func (x *exam) costs(episode control.Episode) map[string]float64 {
	costs := map[string]float64{}
	for _, constraint := range x.constraints {
		if cost := constraint.Cost(episode); !cost.Moot {
			costs[constraint.Name] = cost.Value
		}
	}
	return costs
}

func (c *Counts) add(output control.Output) {
	c.Outputs++
	if output.Words == 0 {
		c.Empty++
	}
	if output.Capped {
		c.Capped++
	}
	if output.SourceCut {
		c.SourceCut++
	}
}
