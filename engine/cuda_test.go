package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/engine/internal/reader"
	"reins/engine/internal/train"
	"reins/models"
	"reins/models/modeltest"
	"reins/models/policy"
	"reins/models/tensor"
	"reins/sessions"
)

// rounding covers float32 sums taken in another order.
const rounding = 2e-3

// testDevice is the device to check. One named by $REINS_TEST_DEVICE must be
// there; naming the processor checks the tests themselves.
func testDevice(t *testing.T) string {
	t.Helper()
	t.Setenv("HF_HUB_OFFLINE", "1")
	name := os.Getenv("REINS_TEST_DEVICE")
	if name == "" && tensor.CUDADevices() == 0 {
		t.Skip(tensor.WhyNoCUDA().Cause)
	}
	device, err := tensor.ParseDevice(cmp.Or(name, "cuda"))
	check(t, err)
	return device.String()
}

func agreesWithCPU(t *testing.T, device string, measure func(e *Engine) map[string]float64) {
	t.Helper()
	wantFigures(t, measure(engineOn(t, device)), measure(engineOn(t, "cpu")), rounding)
}

// engineWith has the home and the threads of a test, unless the options name a home.
func engineWith(t *testing.T, options Options) *Engine {
	t.Helper()
	options.Home, options.Threads = cmp.Or(options.Home, t.TempDir()), 1
	e, err := New(options)
	check(t, err)
	t.Cleanup(e.Close)
	return e
}

func putFigures[T float32 | float64 | int](figures map[string]float64, name string, values []T) {
	for i, value := range values {
		figures[fmt.Sprintf("%s[%d]", name, i)] = float64(value)
	}
}

func TestCUDALogitsDecodingAndGradients(t *testing.T) {
	device := testDevice(t)
	eachArchitecture(t, func(t *testing.T, folder string) {
		agreesWithCPU(t, device, func(e *Engine) map[string]float64 {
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

// summarized adds what a run writes, greedily and with a beam, to its logged figures.
func summarized(t *testing.T, e *Engine, run *sessions.Run, request control.Request) map[string]float64 {
	t.Helper()
	figures := logged(t, run)
	for _, beam := range []int{1, 3} {
		job := control.Job{Model: run.Name + "@last", Items: []control.Item{{Document: story, Requests: []control.Request{request}}}}
		job.Decoding.Beam = beam
		outputs, err := e.Summarize(t.Context(), job)
		check(t, err)
		figures[fmt.Sprintf("summary %q", outputs[0][0].Summary)] += float64(beam)
	}
	return figures
}

func TestCUDATrainingInBothPhases(t *testing.T) {
	device := testDevice(t)
	eachArchitecture(t, func(t *testing.T, model string) {
		settings := tinySettings(t, model)
		settings.Reward = sessions.Reward{Metric: "bertscore", Model: modeltest.BERT(t)}
		settings.ML.Train = []string{"all"}
		settings.CMDP.Steps, settings.CMDP.Train, settings.CMDP.Likelihood = 2, []string{"adapter", "top"}, 0.5
		agreesWithCPU(t, device, func(e *Engine) map[string]float64 {
			return summarized(t, e, trainedRun(t, e, settings), control.Request{Length: 2})
		})
	})
}

func TestCUDAEntityTraining(t *testing.T) {
	agreesWithCPU(t, testDevice(t), func(e *Engine) map[string]float64 {
		// The second device must not read the first one's tags.
		t.Setenv("XDG_CACHE_HOME", t.TempDir())
		run := trainedRun(t, e, tinyEntitySettings(t, e, modeltest.T5(t), recipeQuick))
		return summarized(t, e, run, control.Request{Entities: []string{"Tarn"}})
	})
}

func TestCUDAPointerTraining(t *testing.T) {
	agreesWithCPU(t, testDevice(t), func(e *Engine) map[string]float64 {
		return summarized(t, e, trainedRun(t, e, tinyPointer(t, e, recipeQuick, control.Length)), control.Request{Length: 1})
	})
}

func TestCUDARivalTraining(t *testing.T) {
	device := testDevice(t)
	for _, model := range []string{models.ControlSum, models.QueryAtt, models.SD2, rougeEnt} {
		t.Run(model, func(t *testing.T) {
			agreesWithCPU(t, device, func(e *Engine) map[string]float64 {
				t.Setenv("XDG_CACHE_HOME", t.TempDir())
				run := trainedRun(t, e, tinyRival(t, e, model, recipeQuick, control.Entity))
				return summarized(t, e, run, control.Request{Entities: []string{"Quux"}})
			})
		})
	}
}

func TestCUDARecurrentTraining(t *testing.T) {
	device := testDevice(t)
	for model, request := range map[string]control.Request{
		models.Recurrent: {}, models.Stylizer: {Words: 3}, models.LenEmb: {Bytes: 20}, models.LenInit: {Bytes: 20},
	} {
		t.Run(model, func(t *testing.T) {
			agreesWithCPU(t, device, func(e *Engine) map[string]float64 {
				settings, err := e.Defaults(model, recipeQuick)
				check(t, err)
				settings.Name, settings.Minutes, settings.Corpus.Paths = "run", 0, []string{tinyCorpus(t)}
				settings.Recurrent = sessions.Recurrent{Vocabulary: 16, Embedding: 8, Hidden: 16}
				settings.Validation, settings.Decoding.MaxTokens = sessions.Validation{Checks: 1, Documents: 2}, 8
				for _, phase := range []*sessions.Phase{&settings.ML.Phase, &settings.CMDP.Phase} {
					phase.Steps, phase.Batch, phase.MicroBatch = 2, 3, 2
				}
				if model == models.Stylizer {
					settings.Stylizer.Drafts = "lead:4"
				}
				return summarized(t, e, trainedRun(t, e, settings), request)
			})
		})
	}
}

func TestCUDAGradientAccumulation(t *testing.T) {
	device := testDevice(t)
	eachArchitecture(t, func(t *testing.T, model string) {
		inMicroBatches := func(size int) map[string]float64 {
			settings := tinySettings(t, model)
			settings.ML.Steps, settings.CMDP.Steps, settings.CMDP.Baseline = 2, 2, "greedy"
			settings.ML.MicroBatch, settings.CMDP.MicroBatch = size, size
			return logged(t, trainedRun(t, engineOn(t, device), settings))
		}
		wantFigures(t, inMicroBatches(1), inMicroBatches(3), rounding)
	})
}

func TestCUDARunMovesFromTheCPUAndBack(t *testing.T) {
	device := testDevice(t)
	eachArchitecture(t, func(t *testing.T, model string) {
		cpu, settings := engineOn(t, "cpu"), tinySettings(t, model)
		unmoved := trainedRun(t, cpu, settings)
		settings.Name = "moved"
		run := createRun(t, cpu, settings)
		// Each move is in the middle of a phase, so the optimiser's state moves too.
		trainUntil(t, cpu, run, sessions.KindUpdate, 2)
		trainUntil(t, engineWith(t, Options{Home: cpu.Store().Home, Device: device}), run, sessions.KindUpdate, 6)
		if status, err := run.Status(); err != nil || status.Device != device {
			t.Errorf("status %+v (%v), want the device %s", status, err, device)
		}
		check(t, cpu.Train(t.Context(), run.Name, Watch{}))
		wantState(t, run, sessions.StateFinished)
		wantFigures(t, logged(t, run), logged(t, unmoved), rounding)
	})
}

// similarityFigures are BERTScore and MoverScore, for texts of unequal lengths.
func similarityFigures(t *testing.T, e *Engine) map[string]float64 {
	t.Helper()
	candidates, references := []string{story, "a new mill", ""}, [][]string{{story}, {story, "the mill"}, {story}}
	bert, err := e.BERTScore(t.Context(), modeltest.BERT(t), candidates, references, nil)
	check(t, err)
	mover, err := e.MoverScore(t.Context(), modeltest.DistilBERT(t), candidates, references, nil)
	check(t, err)
	figures := map[string]float64{}
	putFigures(figures, "BERTScore", bert.F1)
	putFigures(figures, "MoverScore", mover.Values)
	return figures
}

func TestCUDABERTScoreAndMoverScore(t *testing.T) {
	agreesWithCPU(t, testDevice(t), func(e *Engine) map[string]float64 { return similarityFigures(t, e) })
}

func TestCUDATagger(t *testing.T) {
	e := engineWith(t, Options{Device: testDevice(t), Tagger: modeltest.Tagger(t)})
	names, err := e.Entities(t.Context(), "the mill of Ida Voss is new.\n\nit is in Tarn.", nil)
	if err != nil || !slices.Equal(names, []string{"Ida Voss", "Tarn"}) {
		t.Errorf("names %q (%v)", names, err)
	}
}

func TestCUDAAnswerer(t *testing.T) {
	questions := []string{"the mill of " + control.Mask + " is new.", control.Mask + " said."}
	contexts := []string{"the mill of Ida Voss is in Tarn.", story}
	agreesWithCPU(t, testDevice(t), func(e *Engine) map[string]float64 {
		figures := map[string]float64{}
		check(t, e.compute(func(s *tensor.Scope) error {
			model, err := models.LoadAnswerer(t.Context(), s, models.Origin{Name: modeltest.Answerer(t)})
			check(t, err)
			defer model.Free()
			pair := model.Encode(models.Mask+" said.", story, reader.ContextPieces)
			starts, ends := model.Logits(s, []models.Pair{pair}, 0)
			putFigures(figures, "start", s.Floats(starts))
			putFigures(figures, "end", s.Floats(ends))

			answers, err := reader.NewAnswerer(s, model).Answer(questions, contexts)
			figures[fmt.Sprintf("answers %q", answers)] = 1
			return err
		}))
		return figures
	})
}

func TestCUDAMixedPrecisionStaysClose(t *testing.T) {
	// bfloat16 keeps eight bits of each number.
	const tolerance = 0.05
	device := testDevice(t)
	options := Options{Device: device, Precision: "reduced"}
	if device == "cpu" {
		options.Precision = "bfloat16" // What reduced means on a card.
	}
	staysClose := func(t *testing.T, measure func(*Engine) map[string]float64) {
		got, want := measure(engineWith(t, options)), measure(engineOn(t, device))
		wantFigures(t, got, want, tolerance)
		if maps.Equal(got, want) {
			t.Error("reduced precision changed no figure, so it was not used")
		}
	}
	t.Run("scorers", func(t *testing.T) {
		staysClose(t, func(e *Engine) map[string]float64 { return similarityFigures(t, e) })
	})
	eachArchitecture(t, func(t *testing.T, model string) {
		settings := tinySettings(t, model)
		settings.CMDP.Steps, settings.CMDP.Train = 2, []string{"all"}
		staysClose(t, func(e *Engine) map[string]float64 { return likelihoodLosses(t, trainedRun(t, e, settings)) })
	})
	t.Run("entities", func(t *testing.T) {
		staysClose(t, func(e *Engine) map[string]float64 {
			t.Setenv("XDG_CACHE_HOME", t.TempDir())
			return likelihoodLosses(t, trainedRun(t, e, tinyEntitySettings(t, e, modeltest.T5(t), recipeQuick)))
		})
	})
	t.Run("pointer", func(t *testing.T) {
		staysClose(t, func(e *Engine) map[string]float64 {
			return likelihoodLosses(t, trainedRun(t, e, tinyPointer(t, e, recipeQuick, control.Length)))
		})
	})
}

// likelihoodLosses depend on no sample, which rounding may change. CMDP updates need only be finite.
func likelihoodLosses(t *testing.T, run *sessions.Run) map[string]float64 {
	t.Helper()
	events, err := run.Events()
	check(t, err)
	losses := map[string]float64{}
	for _, event := range events {
		if event.Skipped {
			t.Errorf("update %d was skipped: %s", event.Step, event.Message)
		}
		if event.Kind == sessions.KindUpdate && event.Phase == sessions.PhaseML {
			losses[fmt.Sprint("loss ", event.Step)] = event.Loss
		}
	}
	return losses
}

// trainOutOfMemory trains until an update, and then asks the device for a petabyte.
func trainOutOfMemory(t *testing.T, e *Engine, run *sessions.Run, step int) error {
	t.Helper()
	status, err := run.Status()
	check(t, err)
	writer, err := run.Lock()
	check(t, err)
	defer func() { check(t, writer.Close()) }()
	return e.compute(func(s *tensor.Scope) error {
		return e.train(t.Context(), s, &train.Record{Run: run, Status: status, Writer: writer, Watch: func(event sessions.Event) {
			if event.Kind == sessions.KindUpdate && event.Step == step {
				s.Zeros(1<<24, 1<<24)
			}
		}}, nil)
	})
}

func TestCUDAOutOfMemoryGivesAdviceAndKeepsTheCheckpoint(t *testing.T) {
	e, settings := engineOn(t, testDevice(t)), tinySettings(t, modeltest.T5(t))
	// A document drawn twice in one micro-batch is read once, under one dropout mask.
	settings.CMDP.Dropout = 0
	unbroken := trainedRun(t, e, settings)
	settings.Name = "broken"
	run, before := createRun(t, e, settings), tensor.Live()
	err := trainOutOfMemory(t, e, run, 5)
	if !errors.Is(err, tensor.ErrOutOfMemory) || !strings.Contains(err.Error(), "micro_batch") {
		t.Fatalf("error %v, want a lack of memory with the setting to lower", err)
	}
	if tensor.Live() != before {
		t.Errorf("%d tensors are left", tensor.Live()-before)
	}
	if last, err := run.Checkpoint("last"); err != nil || last.Step != settings.ML.Steps {
		t.Fatalf("the last checkpoint is %+v (%v), want the end of likelihood training", last, err)
	}
	summarize(t, e, "broken@last", story, control.Request{Length: 1})

	check(t, run.Steer(sessions.Edit{Key: sessions.KeyCMDPMicroBatch, Value: "1"}))
	check(t, e.Train(t.Context(), run.Name, Watch{}))
	wantFigures(t, logged(t, run), logged(t, unbroken), rounding)
}
