package engine

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/engine/internal/train"
	"reins/metrics"
	"reins/models"
	"reins/models/modeltest"
	"reins/models/tensor"
	"reins/sessions"
)

// tinyPointer is a recipe's pointer-generator, shrunk, with the hub out of reach.
func tinyPointer(t *testing.T, e *Engine, recipe string, controls ...string) sessions.Settings {
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	settings, err := e.Defaults(models.Pointer, recipe, controls...)
	check(t, err)
	settings.Name, settings.Minutes, settings.Reward.Metric = "run", 0, rewardRouge
	settings.Corpus.Paths, settings.Decoding.MaxTokens = []string{tinyCorpus(t)}, 10
	settings.Pointer = sessions.Pointer{Vocabulary: 8, Embedding: 8, Hidden: 16, Attention: 4}
	settings.Validation = sessions.Validation{Checks: 2, Documents: 2}
	for _, phase := range []*sessions.Phase{&settings.ML.Phase, &settings.CMDP.Phase} {
		phase.Steps, phase.Batch, phase.MicroBatch = 4, 3, 2
	}
	return settings
}

// namedCorpus has a new name in each document, and a summary that must copy it.
func namedCorpus(t *testing.T) string {
	var rows strings.Builder
	for i := range 24 {
		name := fmt.Sprintf("Zor%c", 'a'+i)
		fmt.Fprintf(&rows, `{"id":"%d","document":"%sit was %s, they said.","summary":"%[3]s, they said."}`+"\n", i, strings.Repeat("so ", i%3), name)
	}
	dir := t.TempDir()
	for _, split := range []string{"train", "valid"} {
		check(t, os.WriteFile(filepath.Join(dir, split+".jsonl"), []byte(rows.String()), 0o600))
	}
	return dir
}

// withPointer loads an untrained pointer-generator whose vocabulary is fitted to a text.
func withPointer(t *testing.T, settings sessions.Settings, text string, work func(*tensor.Scope, decode.Writer)) {
	t.Helper()
	fresh := resolved{Model: control.Model{Bins: control.Bins{2, 4}}, settings: settings, examples: []train.Example{{Document: text}}}
	check(t, tensor.Run(tensor.Device{Threads: 1}, func(s *tensor.Scope) error {
		model, err := fresh.load(t.Context(), s, nil)
		if err == nil {
			defer model.Free()
			work(s, model.writer)
		}
		return err
	}))
}

func TestThePointerTrainsWithEveryControlOffline(t *testing.T) {
	for _, recipe := range []string{recipeQuick, recipePaper} {
		t.Run(recipe, func(t *testing.T) {
			e := engineOn(t, "cpu")
			settings := tinyPointer(t, e, recipe, control.Controls()...)
			settings.Corpus.Paths = []string{namedCorpus(t)}
			settings.Entity.Tagger, settings.Entity.Answerer = modeltest.Tagger(t), modeltest.Answerer(t)
			events, err := trainedRun(t, e, settings).Events()
			check(t, err)
			for _, event := range events {
				if event.Kind == sessions.KindUpdate && (event.Skipped || event.GradientNorm == 0) {
					t.Errorf("update %d learnt nothing: %+v", event.Step, event)
				}
			}
			request := control.Request{Words: 4, Entities: []string{"Quux"}, Abstractiveness: 2}
			outputs, err := e.Summarize(t.Context(), control.Job{
				Model: "run", Items: []control.Item{{Document: "it was Quux, they said.", Requests: []control.Request{request}}},
				Decoding: control.Decoding{Beam: 3, Strict: true},
			})
			check(t, err)
			// So little training may leave it writing punctuation until its tokens run out.
			if output := outputs[0][0]; output.Summary == "" || output.Words > 6 || output.Words < 2 && !output.Capped {
				t.Errorf("asked strictly for 4 words, it wrote %q", output.Summary)
			}
		})
	}
}

func TestThePointerCopiesANewWordWithoutItsCorpus(t *testing.T) {
	e := engineOn(t, "cpu")
	settings := tinyPointer(t, e, recipeQuick)
	settings.Corpus.Paths, settings.Pointer.Vocabulary = []string{namedCorpus(t)}, 7
	settings.ML.Steps, settings.ML.Rate, settings.CMDP.Steps = 80, 0.03, 0
	trainedRun(t, e, settings)
	check(t, os.RemoveAll(settings.Corpus.Paths[0]))
	outputs, err := e.Summarize(t.Context(), control.Job{
		Model: "run@last", Items: []control.Item{{Document: "So it was Ångström, they said.", Requests: []control.Request{{Length: 1}}}},
	})
	if check(t, err); outputs[0][0].Summary != "ångström, they said." {
		t.Errorf("it wrote %q", outputs[0][0].Summary)
	}
}

func TestAResumedPointerEqualsAnUnbrokenOne(t *testing.T) {
	// A checkpoint leaves out what is never trained, which the seed must then give again.
	for _, trained := range []string{train.TrainAll, "output"} {
		t.Run(trained, func(t *testing.T) {
			e := engineOn(t, "cpu")
			settings := tinyPointer(t, e, recipeQuick)
			settings.ML.Train, settings.CMDP.Train, settings.CMDP.Dropout = []string{trained}, []string{trained}, 0.1
			unbroken, run := trainedRun(t, engineOn(t, "cpu"), settings), createRun(t, e, settings)
			trainUntil(t, e, run, sessions.KindNote, 0)
			for _, step := range []int{2, 4, 6} {
				trainUntil(t, e, run, sessions.KindUpdate, step)
			}
			check(t, e.Train(t.Context(), run.Name, Watch{}))
			wantSameRun(t, run, unbroken)
		})
	}
}

func TestThePointersSamplesRescoreAsDrawnAndIgnoreTheirBatch(t *testing.T) {
	withPointer(t, tinyPointer(t, engineOn(t, "cpu"), recipeQuick, control.Controls()...), story, func(s *tensor.Scope, w decode.Writer) {
		documents := []string{story, `"Zorb" said so.`, "the quux (and the blip) met Zorb at a mill, crews said."}
		request := control.Request{Length: 2, Entities: []string{"Zorb"}, Abstractiveness: 2}
		var plan decode.Plan
		for i := range 2 * len(documents) {
			w.Add(&plan, documents[i/2], request, uint64(i))
		}
		const temperature = 1.5
		options := decode.Options{MaxTokens: 12, Temperature: temperature}
		reading := w.Read(s, plan.Sources, 0.2)
		samples, err := w.Write(t.Context(), s, reading, plan.Rows, options)
		check(t, err)
		var summaries [][]int
		for _, sample := range samples {
			summaries = append(summaries, sample.Tokens)
		}
		scored := s.Floats(w.Score(s, reading, plan.Rows, summaries, temperature))
		for i, sample := range samples {
			total := 0.0
			for _, value := range scored[:len(sample.Tokens)] {
				total += float64(value)
			}
			if scored = scored[len(sample.Tokens):]; !(math.Abs(total-sample.LogProbability) < 1e-4) {
				t.Errorf("sample %d was drawn at %v and scored at %v", i, sample.LogProbability, total)
			}
		}

		options.Temperature = 0
		together, err := w.Write(t.Context(), s, w.Read(s, plan.Sources, 0), plan.Rows, options)
		check(t, err)
		for i, source := range plan.Sources {
			alone, err := w.Write(t.Context(), s, w.Read(s, []*decode.Source{source}, 0), []decode.Row{{Request: request}}, options)
			if check(t, err); !slices.Equal(alone[0].Tokens, together[2*i].Tokens) {
				t.Errorf("alone it wrote %q, and in a batch %q", alone[0].Text, together[2*i].Text)
			}
		}
	})
}

func TestThePointersPiecesSpellTheText(t *testing.T) {
	settings := tinyPointer(t, engineOn(t, "cpu"), recipeQuick)
	for _, c := range []struct {
		tokenized  bool
		text, want string
	}{
		{false, "\"Don't,\" said Mr. O'Neil (52).\nU.S. pay--1,000--rose.", `"don't," said mr. o'neil (52). u.s. pay--1,000--rose.`},
		{false, "北京 café 👍🏽!", "北京 café 👍🏽!"},
		{true, "Do n't , said -lrb- a/b -rrb- .", "do n't , said -lrb- a/b -rrb- ."},
		{true, "Don't, said Ann.", "do n't , said ann ."},
	} {
		settings.Corpus.Tokenized = c.tokenized
		withPointer(t, settings, story, func(_ *tensor.Scope, w decode.Writer) {
			source := &decode.Source{Source: w.Policy.Prompt(c.text, nil, 100)}
			if got := source.Text(source.Vocabulary.Target(c.text)); got != c.want {
				t.Errorf("%q is spelt %q, want %q", c.text, got, c.want)
			}
		})
	}
}

func TestThePointersCountdownCountsUnknownWords(t *testing.T) {
	withPointer(t, tinyPointer(t, engineOn(t, "cpu"), recipeQuick), story, func(_ *tensor.Scope, w decode.Writer) {
		const summary = `the (zorb) quux's crews; "blip said.`
		source := &decode.Source{Source: w.Policy.Prompt(story, nil, 100)}
		words := w.WordOfEach(source, append(source.Vocabulary.Target(summary), w.Policy.End()))
		if got, want := words[len(words)-1], metrics.WordCount(summary); got != want {
			t.Errorf("%d words counted, want %d", got, want)
		}
	})
}

func TestThePointerRefusesWhatItCannotDo(t *testing.T) {
	e := engineOn(t, "cpu")
	wantRefusal := func(err error, want string) {
		t.Helper()
		if refusal := new(control.RequestError); !errors.As(err, &refusal) || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want a refusal with %q", err, want)
		}
	}
	_, err := e.Summarize(t.Context(), control.Job{Model: models.Pointer, Items: []control.Item{{Document: story}}})
	wantRefusal(err, "until it is trained")
	_, err = e.Describe(models.Pointer)
	wantRefusal(err, "until it is trained")
	for want, spoil := range map[string]func(*sessions.Settings){
		"no adapter":         func(s *sessions.Settings) { s.CMDP.Train = []string{train.TrainAdapter} },
		"pointer.vocabulary": func(s *sessions.Settings) { s.Pointer.Vocabulary = 0 },
		"pointer.embedding":  func(s *sessions.Settings) { s.Pointer.Embedding = 1 << 20 },
		"an even number":     func(s *sessions.Settings) { s.Pointer.Hidden = 15 },
		"name of a model":    func(s *sessions.Settings) { s.Name = models.Pointer },
	} {
		settings := tinyPointer(t, e, recipeQuick)
		spoil(&settings)
		_, err := e.CreateRun(settings)
		wantRefusal(err, want)
	}
	if _, err := models.StoredWords(filepath.Join(modeltest.T5(t), "model.safetensors")); err == nil || !strings.Contains(err.Error(), "no vocabulary") {
		t.Errorf("another model's weights gave the error %v", err)
	}
}
