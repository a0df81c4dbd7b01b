package engine

import (
	"fmt"
	"path/filepath"
	"slices"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/engine/internal/drafts"
	"reins/engine/internal/train"
	"reins/models"
	"reins/sessions"
)

// The values of stylizer.filter.
const (
	filterNone = "none"
	filter1    = "1"
	filter2    = "2"
)

// suitHeadlines changes a recipe's settings for summaries that are short and no sentences. The length constraint comes first.
func suitHeadlines(s *sessions.Settings) {
	s.Reward.Metric, s.Decoding.MaxTokens = rewardRouge, 0
	s.Validation.Documents = 200
	s.Constraints = append([]sessions.Constraint{
		{Name: control.Length, Threshold: 0.003, Weight: 1},
		{Name: control.RepeatedWords, Threshold: 0.01, Weight: 1, Scale: 0.4},
		{Name: control.Dangling, Threshold: 0.04, Weight: 0.05, Scale: 0.05},
	}, quickConstraints(slices.DeleteFunc(slices.Clone(s.Controls), func(name string) bool { return name == control.Length }))...)
}

// suitStylizerT5 changes a recipe's settings for stylizer-t5, which is in neither paper and so has the quick ones.
func suitStylizerT5(s *sessions.Settings) {
	quick, adapter := quickRecipe(), []string{train.TrainAdapter}
	suitHeadlines(s)
	s.Minutes, s.Length.Signal, s.Adapter.Rank, s.Multipliers = 30, string(decode.Stops), 32, quick.Multipliers
	// Drafting a document takes about as long as learning from it, and t5-small's drafts are all much alike.
	s.Stylizer = sessions.Stylizer{
		Base: models.T5Small, Drafts: defaultBase, Documents: 1500, Damaged: 0.25,
		Filter: filterNone, Quantile: 0.5, Pairs: 500, TuneRate: 3e-4, Neighbours: 2,
	}
	s.ML = sessions.ML{
		Phase: sessions.Phase{Batch: 8, MicroBatch: 8, Rate: 2e-3, Decay: true, Clip: 1, Train: adapter},
		Share: 0.5, Epochs: 3, Variants: 1, Cuts: 0.25,
	}
	s.CMDP = quick.CMDP
	s.CMDP.Phase = sessions.Phase{Batch: 8, MicroBatch: 8, Rate: 7e-4, Decay: true, Clip: 1, Train: adapter}
	s.Reward.Metric = rewardRecall
	s.CMDP.Temperature, s.CMDP.Likelihood = 0.7, 0.1
	s.Validation.Checks, s.Decoding.Beam = 2, 3
}

func (c *checker) stylizer(settings sessions.Settings) {
	s := settings.Stylizer
	_, err := drafts.Parse(s.Drafts)
	c.that(err == nil, "stylizer.drafts %v", err)
	c.that((s.Base != "") == (settings.Model == stylizerT5), "stylizer.base must name a T5 for %s, and nothing for any other model", stylizerT5)
	c.atLeast("stylizer.documents", float64(s.Documents), 0)
	c.share("stylizer.damaged", s.Damaged)
	c.oneOf("stylizer.filter", s.Filter, filterNone, filter1, filter2)
	c.that(s.Quantile >= 0 && s.Quantile < 1, "stylizer.quantile must be from 0 to below 1")
	c.atLeast("stylizer.pairs", float64(s.Pairs), 1)
	c.share("stylizer.tune", s.Tune)
	c.that(s.Tune > 0 || s.Filter == filterNone, "filter %s chooses what to tune on, so stylizer.tune must be above 0", s.Filter)
	c.positive("stylizer.tune_rate", s.TuneRate)
	const mostNeighbours = 8
	c.that(s.Neighbours >= 0 && s.Neighbours <= mostNeighbours, "stylizer.neighbours must be from 0 to %d", mostNeighbours)
}

// stylizerSettings names a new run's base and drafter so that they mean the same later, and from any folder.
func (e *Engine) stylizerSettings(s sessions.Stylizer) (sessions.Stylizer, error) {
	drafter, err := drafts.Parse(s.Drafts)
	if err == nil && s.Base != "" {
		s.Base, err = baseModel(s.Base)
	}
	switch {
	case err != nil:
	case drafter.Kind == drafts.File:
		s.Drafts, err = filepath.Abs(drafter.Name)
	case drafter.Kind == drafts.Model:
		var model control.Model
		if model, err = e.Describe(drafter.Name); shortNames[drafter.Name] == "" {
			s.Drafts = model.Name
		}
		if model.Warning != "" {
			err = fmt.Errorf("stylizer.drafts cannot be %q unless it names a step: %s", drafter.Name, model.Warning)
		}
	}
	return s, err
}
