package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/models"
	"reins/models/hub"
	"reins/models/modeltest"
	"reins/models/tensor"
	"reins/sessions"
)

// TestMain keeps tags out of the user's cache, and leaves the models where they are.
func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "reins-cache")
	if err = cmp.Or(err, os.Setenv("HF_HUB_CACHE", hub.CacheDir()), os.Setenv("XDG_CACHE_HOME", cache)); err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(cache) }()
	m.Run()
}

// corpusWithNames has capitals only in its names, which is how the tiny tagger knows them.
func corpusWithNames(t *testing.T) string {
	var rows strings.Builder
	for i, name := range []string{"Ida Voss", "Tarn", "Orm", "Al Reyl"} {
		fmt.Fprintf(&rows, `{"id":"%d","document":"the mill of %s is new.\nit was said.\nthe people of Eastvale said the ferry strike was for pay.","summary":"the mill of %[2]s is new.\na river."}`+"\n", i, name)
	}
	dir := t.TempDir()
	for _, split := range []string{"train", "valid"} {
		check(t, os.WriteFile(filepath.Join(dir, split+".jsonl"), []byte(rows.String()), 0o600))
	}
	return dir
}

// tinyEntitySettings are a recipe's, cut down to a few small updates.
func tinyEntitySettings(t *testing.T, e *Engine, model, recipe string) sessions.Settings {
	settings, err := e.Defaults(model, recipe, control.Entity)
	check(t, err)
	settings.Name, settings.Minutes, settings.Reward.Metric = "run", 0, rewardRouge
	settings.Corpus.Paths = []string{corpusWithNames(t)}
	settings.Entity.Tagger, settings.Entity.Answerer = modeltest.Tagger(t), modeltest.Answerer(t)
	settings.ML.Steps, settings.ML.Batch, settings.CMDP.Steps, settings.CMDP.Batch = 3, 2, 3, 2
	settings.Validation, settings.Decoding = sessions.Validation{Checks: 1, Documents: 2}, sessions.Decoding{Beam: 1, MaxTokens: 8}
	return settings
}

func answererNotes(t *testing.T, run *sessions.Run) (notes []string) {
	events, err := run.Events()
	check(t, err)
	for _, event := range events {
		if event.Kind == sessions.KindNote && strings.Contains(event.Message, "answerer") {
			notes = append(notes, event.Message)
		}
	}
	return notes
}

func TestEntityControlTrainsInBothRecipes(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, model string) {
		for _, recipe := range []string{recipeQuick, recipePaper} {
			t.Setenv("XDG_CACHE_HOME", t.TempDir())
			e, before := engineOn(t, "cpu"), tensor.Live()
			run := trainedRun(t, e, tinyEntitySettings(t, e, model, recipe))
			if tensor.Live() != before {
				t.Errorf("%s: %d tensors are left", recipe, tensor.Live()-before)
			}
			figures := logged(t, run)
			for _, constraint := range run.Settings.Constraints {
				if _, ok := figures["cmdp update 6 cost "+constraint.Name]; !ok {
					t.Errorf("%s: the last update has no %s cost", recipe, constraint.Name)
				}
			}
			if notes := answererNotes(t, run); len(notes) != 1 || !strings.HasSuffix(notes[0], run.Settings.Entity.Answerer) {
				t.Errorf("%s: notes %q", recipe, notes)
			}
			if files, _ := os.ReadDir(tagsDir()); len(files) != 1 {
				t.Errorf("%s: the tags are in %v", recipe, files)
			}
		}
	})
}

func TestAResumedEntityRunEqualsAnUnbrokenOne(t *testing.T) {
	e := engineOn(t, "cpu")
	settings := tinyEntitySettings(t, e, modeltest.T5(t), recipeQuick)
	unbroken := trainedRun(t, e, settings)
	settings.Name = "broken"
	run := createRun(t, e, settings)
	trainUntil(t, e, run, sessions.KindUpdate, 4)
	check(t, e.Train(t.Context(), run.Name, Watch{}))
	wantSameRun(t, run, unbroken)
	if notes := answererNotes(t, run); len(notes) != 1 {
		t.Errorf("notes %q", notes)
	}
}

func TestARunTakesTheNewestWholeAnswerer(t *testing.T) {
	e := engineOn(t, "cpu")
	settings := tinyEntitySettings(t, e, modeltest.T5(t), recipeQuick)
	settings.Entity.Tagger, settings.Entity.Answerer = "", ""
	untuned := createRun(t, e, settings).Settings.Entity
	if untuned.Tagger != models.NERTagger || untuned.Answerer != models.SquadAnswerer {
		t.Errorf("before tuning: %+v", untuned)
	}
	if note := answererNote(untuned.Answerer).Message; !strings.Contains(note, "cannot abstain") || !strings.Contains(note, "reins answerer tune") {
		t.Errorf("note %q", note)
	}

	for _, name := range []string{"20260101", "20260102", "20260103", ".20260104"} {
		check(t, os.CopyFS(filepath.Join(e.answerersDir(), name), os.DirFS(modeltest.Answerer(t))))
	}
	check(t, os.Remove(filepath.Join(e.answerersDir(), "20260103", "model.safetensors")))
	settings.Name = "tuned"
	newest := filepath.Join(e.answerersDir(), "20260102")
	if got := createRun(t, e, settings).Settings.Entity.Answerer; got != newest {
		t.Errorf("answerer %s, want %s", got, newest)
	}
	findings, err := e.Doctor()
	if err != nil || !slices.ContainsFunc(findings, func(f Finding) bool { return strings.Contains(f.Detail, newest) }) {
		t.Errorf("the doctor does not name it: %v (%v)", findings, err)
	}

	settings.Name, settings.Constraints = "unasked", []sessions.Constraint{{Name: control.Appear}}
	if got := createRun(t, e, settings).Settings.Entity.Answerer; got != "" {
		t.Errorf("a run with no questions has the answerer %s", got)
	}
}

func TestEntityRunsThatCannotWorkAreRefused(t *testing.T) {
	e := engineOn(t, "cpu")
	usual := tinyEntitySettings(t, e, modeltest.T5(t), recipeQuick)
	refused := func(why string, change func(*sessions.Settings)) {
		t.Helper()
		settings := usual
		change(&settings)
		_, err := e.CreateRun(settings)
		if _, ok := errors.AsType[*control.RequestError](err); !ok || !strings.Contains(err.Error(), why) {
			t.Errorf("error %v, want a refusal with %q", err, why)
		}
	}
	refused("lower-cased", func(s *sessions.Settings) { s.Corpus.Paths = []string{tinyCorpus(t)} })
	refused("lower-cased", func(s *sessions.Settings) {
		s.Corpus.Paths = []string{corpusWithNames(t), corpusWithNames(t), tinyCorpus(t)}
	})
	refused("entity.tagger", func(s *sessions.Settings) { s.Entity.Tagger = "/no/such/folder" })
	refused("entity.answerer", func(s *sessions.Settings) { s.Entity.Answerer = "t5-small" })
	for _, name := range []string{control.QA, control.Appear, control.EntityRepetition} {
		refused(name+" constraint", func(s *sessions.Settings) {
			s.Controls, s.Constraints = []string{control.Length}, []sessions.Constraint{{Name: name}}
		})
	}
}

func TestEntitiesKeepsItsTaggerUntilClose(t *testing.T) {
	folder, before := modeltest.Tagger(t), tensor.Live()
	e, err := New(Options{Home: t.TempDir(), Device: "cpu", Threads: 1, Tagger: folder})
	check(t, err)
	names, err := e.Entities(t.Context(), "the mill of Ida Voss is in Tarn, said Voss.", nil)
	if err != nil || !slices.Equal(names, []string{"Ida Voss", "Tarn"}) {
		t.Errorf("names %q (%v)", names, err)
	}

	check(t, os.RemoveAll(folder))
	long := strings.Repeat("the mill is new.\n\n", 3*sentencesAtOnce) + "it is in Orm."
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := e.Entities(ctx, long, func(control.Progress) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call returned %v", err)
	}
	for document, want := range map[string][]string{long: {"Orm"}, "": nil} {
		if names, err := e.Entities(t.Context(), document, nil); err != nil || !slices.Equal(names, want) {
			t.Errorf("names %q (%v), want %q", names, err, want)
		}
	}
	if e.Close(); tensor.Live() != before {
		t.Errorf("%d tensors are left", tensor.Live()-before)
	}
}
