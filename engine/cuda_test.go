package engine

import (
	"fmt"
	"testing"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/models"
	"reins/models/modeltest"
	"reins/models/policy"
	"reins/models/tensor"
	"reins/sessions"
)

// agreesWithCPU measures on both devices. The tolerance covers float32 sums taken in another order.
func agreesWithCPU(t *testing.T, measure func(e *Engine) map[string]float64) {
	t.Helper()
	if tensor.CUDADevices() == 0 {
		t.Skip("libtorch sees no CUDA device")
	}
	wantFigures(t, measure(engineOn(t, "cuda")), measure(engineOn(t, "cpu")), 2e-3)
}

func putFigures[T float32 | float64 | int](figures map[string]float64, name string, values []T) {
	for i, value := range values {
		figures[fmt.Sprintf("%s[%d]", name, i)] = float64(value)
	}
}

func TestCUDALogitsDecodingAndGradients(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, folder string) {
		agreesWithCPU(t, func(e *Engine) map[string]float64 {
			figures := map[string]float64{}
			check(t, e.compute(func(s *tensor.Scope) error {
				model, err := models.LoadPolicy(t.Context(), s, models.Origin{Name: folder}, policy.Additions{AdapterRank: 2, Countdown: true})
				check(t, err)
				defer model.Free()
				measureNetwork(t, s, model, figures)
				return nil
			}))
			return figures
		})
	})
}

func measureNetwork(t *testing.T, s *tensor.Scope, model *models.Policy, figures map[string]float64) {
	writer := decode.Writer{Policy: model.Policy, Bins: control.Bins{2, 4}, Signals: decode.Signals{Length: decode.Countdown}, SourceTokens: 64}
	var plan decode.Plan
	writer.Add(&plan, story, control.Request{Length: 1}, 1)
	writer.Add(&plan, story, control.Request{Length: 3}, 2)
	writer.Add(&plan, "a mill", control.Request{Length: 2}, 3)
	sources, rows, words := plan.Sources, plan.Rows, plan.Sources[0].Vocabulary
	encoding := writer.Read(s, sources, 0)
	states := encoding.Decoder(s, []policy.Row{{}}).Forward(s, [][]policy.Input{model.Start()})
	putFigures(figures, "logit", s.Floats(model.Logits(s, states)))

	for name, options := range map[string]decode.Options{
		"greedy":  {MaxTokens: 40},
		"beam":    {MaxTokens: 10, Beam: 3, Strict: true, BlockTrigrams: true},
		"sampled": {MaxTokens: 10, Temperature: 0.8},
	} {
		results, err := writer.Write(t.Context(), s, encoding, rows, options)
		check(t, err)
		for i, result := range results {
			putFigures(figures, fmt.Sprint(name, " row ", i), result.Tokens)
			figures[fmt.Sprint(name, " score ", i)] = result.LogProbability
		}
	}

	model.Train(s, model.Names())
	targets := [][]int{words.Target("the strike"), words.Target("the crews said it was for pay"), words.Target("a mill")}
	s.Gradients(true, func(s *tensor.Scope) {
		scores := writer.Score(s, writer.Read(s, sources, 0.1), rows, targets, 1)
		s.Backward(s.Scale(s.Total(scores), 1/float64(scores.Size(0))))
	})
	for i, weight := range model.Get(model.Names()) {
		putFigures(figures, "gradient of "+model.Names()[i], s.Floats(s.Gradient(weight)))
	}
}

func TestCUDATrainingResumingAndSummarizing(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, model string) {
		agreesWithCPU(t, func(e *Engine) map[string]float64 {
			settings := tinySettings(t, model)
			settings.Reward = sessions.Reward{Metric: "bertscore", Model: modeltest.BERT(t)}
			settings.CMDP.Steps, settings.CMDP.Train = 2, []string{"adapter", "top"}
			run := createRun(t, e, settings)
			check(t, e.Train(t.Context(), run.Name, Watch{Event: func(event sessions.Event) {
				if event.Kind == sessions.KindUpdate && event.Step == 2 {
					check(t, run.Send(sessions.CommandStop))
				}
			}}))
			wantState(t, run, sessions.StateStopped)
			check(t, e.Train(t.Context(), run.Name, Watch{}))
			figures := logged(t, run)

			outputs, err := e.Summarize(t.Context(), control.Job{Model: "run@last", Items: []control.Item{{Document: story}}})
			check(t, err)
			figures["summary "+outputs[0][0].Summary] = 1
			return figures
		})
	})
}

func TestCUDABERTScore(t *testing.T) {
	agreesWithCPU(t, func(e *Engine) map[string]float64 {
		scores, err := e.BERTScore(t.Context(), modeltest.BERT(t), []string{story, "a new mill", ""}, []string{story, story, story}, nil)
		check(t, err)
		figures := map[string]float64{}
		putFigures(figures, "F1", scores.F1)
		return figures
	})
}
