package train

import (
	"context"
	"fmt"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/models/policy"
	"reins/models/tensor"
	"reins/sessions"
)

// rollout is a written summary with its reward and its costs, in the order of the constraints.
type rollout struct {
	decode.Result
	documentID string
	output     control.Output
	reward     float64
	costs      []control.Cost
	advantage  float64
}

// rollOut writes and judges a summary for each row. At temperature 0 it is greedy.
func (t *Trainer) rollOut(ctx context.Context, s *tensor.Scope, encoding policy.Encoding, batch []drawn, rows []decode.Row, temperature float64) ([]rollout, error) {
	options := decode.Options{MaxTokens: t.Settings.Decoding.MaxTokens, Temperature: temperature}
	results, err := t.Writer.Write(ctx, s, encoding, rows, options)
	if err != nil {
		return nil, err
	}
	summaries, references := make([]string, len(rows)), make([]string, len(rows))
	for n, row := range rows {
		summaries[n], references[n] = results[n].Text, batch[row.Source].Reference
	}
	rewards := t.Reward(s, summaries, references)
	rollouts := make([]rollout, len(rows))
	for n, row := range rows {
		example := batch[row.Source]
		episode := control.Episode{
			Document: example.Document, References: references[n : n+1], Request: row.Request, Summary: summaries[n],
			Bins: t.Writer.Bins, Tokenized: t.Settings.Corpus.Tokenized,
		}
		rollouts[n] = rollout{Result: results[n], documentID: example.ID, output: t.Writer.Bins.Judge(row.Request, summaries[n]), reward: rewards[n]}
		for _, constraint := range t.Constraints {
			cost := constraint.Cost(episode)
			if !finite(cost.Value) {
				return nil, fmt.Errorf("the %s cost of a summary of %s is %v", constraint.Name, example.ID, cost.Value)
			}
			rollouts[n].costs = append(rollouts[n].costs, cost)
		}
	}
	return rollouts, s.Err()
}

func (r rollout) sample(constraints []control.Constraint) sessions.Sample {
	costs := make(map[string]float64, len(constraints))
	for i, constraint := range constraints {
		costs[constraint.Name] = r.costs[i].Value
	}
	return sessions.Sample{
		DocumentID: r.documentID, AskedBin: r.output.Request.Length, AskedWords: r.output.Request.Words,
		Summary: r.Text, Words: r.output.Words, Met: r.output.Met, Reward: r.reward, Costs: costs, Advantage: r.advantage,
	}
}

// tally adds up the micro-batches of an update or a validation.
type tally struct {
	loss     float64
	tokens   int
	targets  int
	rollouts []rollout
}

func (sum *tally) addLoss(loss float64, tokens int) {
	sum.loss += loss
	sum.tokens += tokens
}

// event holds the means: the loss over tokens, and the rest over summaries.
func (sum *tally) event(kind sessions.EventKind, constraints []control.Constraint) sessions.Event {
	event := sessions.Event{Kind: kind, Loss: sum.loss / float64(sum.tokens), Examples: sum.targets}
	if len(sum.rollouts) == 0 {
		return event
	}
	mean := func(of func(rollout) float64) float64 {
		total := 0.0
		for _, r := range sum.rollouts {
			total += of(r)
		}
		return total / float64(len(sum.rollouts))
	}
	event.Examples = len(sum.rollouts)
	event.Reward = new(mean(func(r rollout) float64 { return r.reward }))
	event.BinPercent = new(mean(func(r rollout) float64 {
		if r.output.Met {
			return 100
		}
		return 0
	}))
	event.Costs = make(map[string]float64, len(constraints))
	for i, constraint := range constraints {
		event.Costs[constraint.Name] = mean(func(r rollout) float64 { return r.costs[i].Value })
	}
	return event
}
