package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/engine/internal/train"
	"reins/models"
	"reins/models/policy"
	"reins/models/tensor"
	"reins/sessions"
)

// summarizer is a policy loaded for a run's settings. Free releases it.
type summarizer struct {
	*models.Policy
	writer decode.Writer
	// identity tells whether a name still stands for these weights.
	identity string
}

func (r resolved) identity() string {
	// A run may be removed and another made under its name.
	if info, err := os.Stat(r.weights); err == nil {
		return fmt.Sprint(r.Name, info.ModTime().UnixNano())
	}
	return r.Name
}

func (r resolved) load(ctx context.Context, s *tensor.Scope, report reporter) (*summarizer, error) {
	settings := r.settings
	report.say(control.Progress{Activity: "loading " + settings.Model})
	additions := signalsOf(settings).Additions(r.Bins)
	additions.Seed = uint64(settings.Seed)
	if trainsAdapter(settings) {
		additions.AdapterRank = settings.Adapter.Rank
	}
	model, err := r.base(ctx, s, additions, report)
	if err != nil {
		return nil, err
	}
	err = model.Fits(settings.Corpus.SourceTokens, max(settings.Corpus.TargetTokens+1, settings.Decoding.MaxTokens))
	if _, reads := model.Policy.(policy.Rewriter); designs[settings.Model].rewrites && !reads {
		err = fmt.Errorf("%s cannot read a draft: stylizer.base must be a T5", settings.Stylizer.Base)
	}
	if err == nil && r.weights != "" {
		err = model.Restore(s, r.weights)
	}
	if err == nil && r.adapter != nil {
		err = model.Adopt(s, r.adapter)
	}
	if err != nil {
		model.Free()
		return nil, err
	}
	writer := r.writer()
	writer.Policy, writer.Lean = model.Policy, model.Lean
	return &summarizer{Policy: model, writer: writer, identity: r.identity()}, nil
}

// writer lacks only its policy.
func (r resolved) writer() decode.Writer {
	// usualBytesPerWord is about that of English news, for a model with no measure of its own.
	const usualBytesPerWord = 6
	settings := r.settings
	return decode.Writer{
		Signals: signalsOf(settings), Bins: r.Bins, SourceTokens: settings.Corpus.SourceTokens, Tokenized: settings.Corpus.Tokenized,
		Rewrites: designs[settings.Model].rewrites, BytesPerWord: cmp.Or(settings.Length.BytesPerWord, usualBytesPerWord), WordStarts: &decode.WordStarts{},
	}
}

// base returns the network as it is before any training.
func (r resolved) base(ctx context.Context, s *tensor.Scope, additions policy.Additions, report reporter) (*models.Policy, error) {
	if build := designs[r.settings.Model].build; build != nil {
		return build(r, s, additions)
	}
	name := cmp.Or(r.settings.Stylizer.Base, r.settings.Model)
	return models.LoadPolicy(ctx, s, models.Origin{Name: name, Revision: r.revision, Progress: report.download}, additions)
}

func trainsAdapter(s sessions.Settings) bool {
	return slices.Contains(slices.Concat(s.ML.Train, s.CMDP.Train), train.TrainAdapter)
}

func signalsOf(settings sessions.Settings) decode.Signals {
	signal := func(name, setting string) decode.Signal {
		if !slices.Contains(settings.Controls, name) {
			return ""
		}
		return decode.Signal(setting)
	}
	return decode.Signals{
		Length:          signal(control.Length, settings.Length.Signal),
		Entity:          signal(control.Entity, settings.Entity.Signal),
		Abstractiveness: signal(control.Abstractiveness, settings.Abstractiveness.Signal),
	}
}
