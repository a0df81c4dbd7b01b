package train

import (
	"math"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/internal/expect"
	"reins/models"
	"reins/models/modeltest"
	"reins/models/policy"
	"reins/models/tensor"
	"reins/sessions"
)

// arms are the bandit's tokens, one word each. The last is its end token.
var arms = []string{"a", "b", "c", ""}

// bandit is a policy whose logits are its weights, whatever it has read.
type bandit struct{ logits *tensor.Tensor }

func (b bandit) Prompt(string, []string, int) policy.Source { return policy.Source{Vocabulary: b} }

func (bandit) Target(text string) []int  { return []int{slices.Index(arms, text)} }
func (bandit) Start() []policy.Input     { return []policy.Input{{}} }
func (bandit) End() int                  { return len(arms) - 1 }
func (bandit) Fits(int, int) error       { return nil }
func (bandit) Top() []string             { return nil }
func (bandit) Keep(*tensor.Scope, []int) {}
func (bandit) Piece(token int) string    { return strings.TrimRight(" "+arms[token], " ") }

func (b bandit) Encode(*tensor.Scope, []policy.Source, float64) policy.Encoding { return b }
func (b bandit) Decoder(*tensor.Scope, []policy.Row) policy.Decoder             { return b }

func (bandit) Forward(s *tensor.Scope, inputs [][]policy.Input) *tensor.Tensor {
	return s.Zeros(len(slices.Concat(inputs...)), 1)
}

func (b bandit) Logits(s *tensor.Scope, states *tensor.Tensor) *tensor.Tensor {
	return s.Add(states, s.Narrow(b.logits, 1, 0, len(arms)))
}

func (b bandit) Decode(tokens []int) (text string) {
	for _, token := range tokens {
		text += b.Piece(token)
	}
	return text
}

// game is a CMDP of one step, and the run that plays it.
type game struct {
	settings    sessions.Settings
	reward      func(arm string) float64
	constraints []control.Constraint
	// watch, if set, sees each event.
	watch func(sessions.Event)
	run   *sessions.Run
}

func payoff(values map[string]float64) func(string) float64 {
	return func(arm string) float64 { return values[arm] }
}

func (g *game) constrain(name string, threshold, weight float64, cost func(arm string) float64) {
	g.settings.Constraints = append(g.settings.Constraints, sessions.Constraint{Name: name, Threshold: threshold, Weight: weight})
	g.constraints = append(g.constraints, control.Constraint{Name: name, Threshold: threshold, Cost: func(e control.Episode) control.Cost {
		return control.Cost{Value: cost(e.Summary)}
	}})
}

func newGame(steps int, reward func(string) float64) *game {
	phase := sessions.Phase{Batch: 1, MicroBatch: 1, Rate: 0.05, Train: []string{models.ControlWeights}}
	g := &game{reward: reward, settings: sessions.Settings{
		Format: sessions.Format, Name: "bandit", Seed: 1, Corpus: sessions.Corpus{TargetTokens: 4},
		ML:          sessions.ML{Phase: phase},
		CMDP:        sessions.CMDP{Phase: phase, Samples: 64, Temperature: 1, Baseline: BaselineGroup, Requests: RequestsReference},
		Multipliers: sessions.Multipliers{Rule: RuleFixed},
		Validation:  sessions.Validation{Checks: 1, Documents: 1},
		Decoding:    sessions.Decoding{MaxTokens: 1},
	}}
	g.settings.CMDP.Steps = steps
	return g
}

// play trains the bandit, which borrows a tiny model's control token for its
// weights and starts with a slight liking for a.
func (g *game) play(t *testing.T) (*sessions.Run, error) {
	run, err := sessions.Store{Home: t.TempDir()}.Create(g.settings)
	expect.NoError(t, err)
	g.run = run
	writer, err := run.Lock()
	expect.NoError(t, err)
	defer func() { expect.NoError(t, writer.Close()) }()
	return run, tensor.Run(tensor.Device{Threads: 1}, func(s *tensor.Scope) error {
		model, err := models.LoadPolicy(t.Context(), s, models.Origin{Name: modeltest.T5(t)}, policy.Additions{Bins: 1})
		expect.NoError(t, err)
		defer model.Free()
		b := bandit{model.Get(model.Under(models.ControlWeights))[0]}
		s.Assign(s.Narrow(b.logits, 1, 0, 1), s.FromFloats([]float32{0.1}, 1))
		examples := []Example{{ID: "only", Reference: "a"}}
		trainer := Trainer{
			Settings: g.settings, Model: model, Writer: decode.Writer{Policy: b}, Constraints: g.constraints,
			Train: examples, Valid: examples, Record: &Record{Run: run, Writer: writer, Watch: g.watch},
			Reward: func(_ *tensor.Scope, episodes []control.Episode) (rewards []float64) {
				for _, episode := range episodes {
					rewards = append(rewards, g.reward(episode.Summary))
				}
				return rewards
			},
		}
		return trainer.Run(t.Context(), s)
	})
}

func (g *game) finish(t *testing.T) *sessions.Run {
	t.Helper()
	run, err := g.play(t)
	expect.NoError(t, err)
	return run
}

func updatesOf(t *testing.T, run *sessions.Run) []sessions.Event {
	t.Helper()
	events, err := run.Events()
	expect.NoError(t, err)
	return slices.DeleteFunc(events, func(event sessions.Event) bool { return event.Kind != sessions.KindUpdate })
}

// drawnSamples returns the samples of a short run's updates.
func drawnSamples(t *testing.T, run *sessions.Run) []sessions.Sample {
	t.Helper()
	batch, err := run.Follow().Next()
	expect.NoError(t, err)
	return slices.DeleteFunc(batch.Samples, func(sample sessions.Sample) bool { return sample.Validation })
}

func lastCheckpoint(t *testing.T, run *sessions.Run) sessions.Checkpoint {
	t.Helper()
	last, err := run.Checkpoint("last")
	expect.NoError(t, err)
	return last
}

func wantNear(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.4f, want %.4f ± %v", name, got, want, tolerance)
	}
}
