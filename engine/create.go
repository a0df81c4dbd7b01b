package engine

import (
	"reins/engine/control"
	"reins/engine/internal/train"
	"reins/metrics"
	"reins/sessions"
)

// CreateRun checks the settings, completes them from the corpus and stores them
// as a new run, for Train to start. It downloads nothing.
func (e *Engine) CreateRun(settings sessions.Settings) (*sessions.Run, error) {
	if _, taken := shortNames[settings.Name]; taken {
		return nil, invalid("%s is the name of a pretrained model, so a run cannot have it", settings.Name)
	}
	if err := checkSettings(settings); err != nil {
		return nil, err
	}
	if _, err := e.constraintsOf(settings); err != nil {
		return nil, err
	}
	if _, err := e.device(); err != nil {
		return nil, err
	}
	var err error
	if settings.Model, err = baseModel(settings.Model); err != nil {
		return nil, err
	}
	if settings.Reward.Metric == rewardBERTScore {
		if settings.Reward.Model, err = baseModel(settings.Reward.Model); err != nil {
			return nil, err
		}
	}
	data, err := readDataset(settings.Corpus.Paths)
	if err != nil {
		return nil, err
	}
	settings.Corpus.Paths, settings.Corpus.Hash, settings.Corpus.Tokenized = data.paths, data.hash, data.tokenized
	if len(settings.Length.Edges) == 0 {
		settings.Length.Edges = chooseBins(settings.Length.Bins, data.train)
	}
	// The paper's fixed-weight rival penalises its baseline too.
	if settings.Multipliers.Rule == train.RuleFixed && settings.CMDP.Baseline == train.BaselineGreedy {
		settings.CMDP.Baseline = train.BaselineGreedyCosts
	}
	return e.Store().Create(settings)
}

func chooseBins(kind string, examples []train.Example) control.Bins {
	if kind == binsPaper {
		return control.PaperBins()
	}
	lengths := make([]int, len(examples))
	for i, example := range examples {
		lengths[i] = metrics.WordCount(example.Reference)
	}
	return control.FitBins(lengths)
}
