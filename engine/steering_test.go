package engine

import (
	"fmt"
	"maps"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"reins/engine/control"
	"reins/models/modeltest"
	"reins/sessions"
)

func steer(t *testing.T, run *sessions.Run, texts ...string) {
	t.Helper()
	for _, text := range texts {
		edit, err := sessions.ParseEdit(text)
		check(t, err)
		check(t, run.Steer(edit))
	}
}

// trainSteered sends edits as the updates of their steps are reported.
func trainSteered(t *testing.T, e *Engine, run *sessions.Run, edits map[int][]string, watch func(sessions.Event)) {
	t.Helper()
	check(t, e.Train(t.Context(), run.Name, Watch{Event: func(event sessions.Event) {
		if event.Kind == sessions.KindUpdate {
			steer(t, run, edits[event.Step]...)
		}
		if watch != nil {
			watch(event)
		}
	}}))
}

func loggedEdits(t *testing.T, run *sessions.Run) (edits []string) {
	t.Helper()
	events, err := run.Events()
	check(t, err)
	for _, event := range events {
		if event.Kind == sessions.KindEdit {
			edits = append(edits, fmt.Sprint(event.Step, " ", event.Message))
		}
	}
	return edits
}

func TestEditsSurviveAKillWithTheFiguresOfAnUnbrokenRun(t *testing.T) {
	e := engineOn(t, "cpu")
	settings := tinySettings(t, modeltest.T5(t))
	settings.Constraints[0].Improve = 0.01
	unbroken := createRun(t, e, settings)
	// Checkpoints are at steps 4, 6 and 8.
	edits := map[int][]string{1: {"ml.rate=0.01"}, 4: {"length=0.02", "ban=the"}, 5: {"multipliers.rule=pid", "cmdp.rate=0.02"}}
	survivors := map[*Engine]int{}
	trainSteered(t, e, unbroken, edits, func(event sessions.Event) {
		if event.Kind == sessions.KindEdit && event.Edit.Number%2 == 0 || event.Kind == sessions.KindUpdate && event.Step%4 == 3 {
			survivor := engineOn(t, "cpu")
			check(t, os.CopyFS(survivor.Store().Home, os.DirFS(e.Store().Home)))
			survivors[survivor] = event.Step
		}
	})
	want := loggedEdits(t, unbroken)
	if len(want) != 6 || want[0] != "1 ml.rate 0.003 → 0.01" || want[2] != `4 banned "the" as ban-the` || strings.Contains(want[1], " 0 →") {
		t.Errorf("edits %q", want)
	}
	for survivor, killedAt := range survivors {
		run, err := survivor.Store().Open("run")
		check(t, err)
		unsent := map[int][]string{}
		for step := killedAt + 1; step <= 8; step++ {
			unsent[step] = edits[step]
		}
		trainSteered(t, survivor, run, unsent, nil)
		wantSameRun(t, run, unbroken)
		if got := loggedEdits(t, run); !slices.Equal(got, want) {
			t.Errorf("killed at step %d: edits %q, want %q", killedAt, got, want)
		}
	}
}

func waitFor(t *testing.T, done <-chan error, holds func() bool) {
	t.Helper()
	for !holds() {
		select {
		case err := <-done:
			t.Fatalf("training ended: %v", err)
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func TestEditsAndPinsReachAStoppedOrPausedRun(t *testing.T) {
	settings, edits := tinySettings(t, modeltest.T5(t)), []string{"cmdp.rate=0.02", "ban=the"}
	e := engineOn(t, "cpu")
	live := createRun(t, e, settings)
	trainSteered(t, e, live, map[int][]string{5: edits}, nil)

	settings.Name = "stopped"
	stopped := createRun(t, e, settings)
	trainUntil(t, e, stopped, sessions.KindUpdate, 5)
	steer(t, stopped, edits...)
	trainUntil(t, e, stopped, sessions.KindEdit, 5)
	check(t, e.Train(t.Context(), stopped.Name, Watch{}))
	wantSameRun(t, stopped, live)

	// A cost that pauses does so after an update's first micro-batch.
	var paused *sessions.Run
	armed := false
	e = engineOn(t, "cpu", control.Constraint{Name: "pauses", Cost: func(control.Episode) control.Cost {
		if armed {
			armed = paused.Send(sessions.CommandPause) != nil
		}
		return control.Cost{Moot: true}
	}})
	settings.Constraints = append(settings.Constraints, sessions.Constraint{Name: "pauses"})
	paused = createRun(t, e, settings)
	done := make(chan error, 1)
	go func() {
		done <- e.Train(t.Context(), paused.Name, Watch{Event: func(event sessions.Event) { armed = event.Kind == sessions.KindUpdate && event.Step == 5 }})
	}()
	waitFor(t, done, func() bool { status, _ := paused.Status(); return status.State == sessions.StatePaused })
	steer(t, paused, edits...)
	check(t, paused.Pin(sessions.Pin{ID: "story", Text: story}))
	waitFor(t, done, func() bool {
		results, _ := paused.PinResults()
		return len(results) == 1 && len(loggedEdits(t, paused)) == 2
	})
	wantState(t, paused, sessions.StatePaused)
	check(t, paused.Send(sessions.CommandContinue))
	check(t, <-done)
	figures := logged(t, paused)
	maps.DeleteFunc(figures, func(name string, _ float64) bool { return strings.HasSuffix(name, "pauses") })
	wantFigures(t, figures, logged(t, live), 0)
}

func TestAForkRepeatsItsParentAndOutlivesIt(t *testing.T) {
	e := engineOn(t, "cpu")
	parent := createRun(t, e, tinySettings(t, modeltest.T5(t)))
	trainSteered(t, e, parent, map[int][]string{5: {"ban=the", "multipliers.rule=ascent"}}, nil)
	want := logged(t, parent)
	maps.DeleteFunc(want, func(name string, _ float64) bool {
		return !strings.Contains(name, "validation 6") && !strings.Contains(name, " 7 ") && !strings.Contains(name, " 8 ")
	})
	same, err := e.Fork(sessions.Fork{Parent: "run", Checkpoint: "6", Name: "same"})
	check(t, err)
	check(t, os.Remove(parent.OptimizerPath(6)))
	longer, err := e.Fork(sessions.Fork{Parent: "run", Checkpoint: "6", Name: "longer", CMDPSteps: 4, Edits: []sessions.Edit{{Key: "threshold.ban-the", Value: "0.5"}}})
	check(t, err)
	timed, err := e.Fork(sessions.Fork{Parent: "run", Checkpoint: "ml", Name: "timed", Minutes: 0.002})
	check(t, err)
	check(t, e.Store().Remove("run"))
	for _, child := range []*sessions.Run{same, longer, timed} {
		check(t, e.Train(t.Context(), child.Name, Watch{}))
		wantState(t, child, sessions.StateFinished)
		_, err := e.Summarize(t.Context(), control.Job{Model: child.Name, Items: []control.Item{{Document: story}}})
		check(t, err)
	}
	wantFigures(t, logged(t, same), want, 0)

	events, err := longer.Events()
	check(t, err)
	var history []string
	for _, event := range events {
		history = append(history, fmt.Sprintf("%s%d", event.Kind, event.Step))
	}
	if got := strings.Join(history, " "); got != "note6 validation6 note6 edit6 update7 update8 validation8 update9 update10 validation10" {
		t.Errorf("history: %s", got)
	}
	if longer.Settings.Parent != (sessions.Parent{Name: "run", Step: 6}) {
		t.Errorf("parent %+v", longer.Settings.Parent)
	}
}

func TestPinsFillAGridAndChangeNoFigure(t *testing.T) {
	eachArchitecture(t, func(t *testing.T, model string) {
		settings := tinySettings(t, model)
		e := engineOn(t, "cpu")
		plain := trainedRun(t, e, settings)
		settings.Name = "pinned"
		pinned, pin := createRun(t, e, settings), sessions.Pin{ID: "story", Text: story}
		trainSteered(t, e, pinned, nil, func(event sessions.Event) {
			if event.Step == 1 {
				check(t, pinned.Pin(pin))
			}
		})
		wantSameRun(t, pinned, plain)
		results, err := pinned.PinResults()
		check(t, err)
		var cells []string
		for _, result := range results {
			cells = append(cells, fmt.Sprint(result.Step, len(result.Outputs), result.Outputs[2].AskedBin))
		}
		if !slices.Equal(cells, []string{"1 3 3", "4 3 3", "6 3 3", "8 3 3"}) {
			t.Fatalf("steps, requests and last bins: %q", cells)
		}

		check(t, plain.Pin(pin))
		check(t, e.FillPins(t.Context(), plain.Name, nil))
		filled, err := plain.PinResults()
		check(t, err)
		if !reflect.DeepEqual(filled, results[1:]) {
			t.Errorf("filled in afterwards:\n got %+v\nwant %+v", filled, results[1:])
		}
	})
}

func TestASampleExplainsItsAdvantage(t *testing.T) {
	// With two controls, some requests leave one out, and its cost is moot.
	settings := tinySettings(t, modeltest.T5(t))
	settings.Controls, settings.Abstractiveness.Signal = []string{control.Length, control.Abstractiveness}, "token"
	settings.Constraints[0].Threshold = 0.02
	run := trainedRun(t, engineOn(t, "cpu"), settings)
	var moot, blamed int
	for step := 5; step <= 8; step++ {
		samples, err := run.SamplesAt(step)
		check(t, err)
		for _, sample := range slices.DeleteFunc(samples, func(s sessions.Sample) bool { return s.Validation }) {
			if math.Abs(sample.Penalised()-sample.Baseline-sample.Advantage) > 1e-12 || step == 5 && sample.Lambdas["length"] != 0.5 {
				t.Errorf("%+v", sample)
			}
			moot, blamed = moot+len(sample.Moot), blamed+len(sample.Blamed)
		}
	}
	if moot == 0 || blamed == 0 {
		t.Errorf("%d moot costs, and %d that blame words", moot, blamed)
	}
	if phrases, err := run.Phrases(); err != nil || phrases.References != 5 {
		t.Errorf("phrases %+v (%v)", phrases, err)
	}
}

func TestAForkToFixedWeightsPenalisesItsGreedyBaseline(t *testing.T) {
	e := engineOn(t, "cpu", control.Constraint{Name: "toll", Cost: func(control.Episode) control.Cost { return control.Cost{Value: 1} }})
	settings := tinySettings(t, modeltest.T5(t))
	settings.ML.Steps, settings.CMDP.Steps, settings.CMDP.Baseline = 1, 1, "greedy"
	settings.Constraints, settings.Multipliers.Initial = []sessions.Constraint{{Name: "toll"}}, 5
	parent := trainedRun(t, e, settings)
	child, err := e.Fork(sessions.Fork{Parent: parent.Name, Checkpoint: "last", Name: "fixed", Edits: []sessions.Edit{{Key: sessions.KeyRule, Value: "fixed"}}})
	check(t, err)
	check(t, e.Train(t.Context(), child.Name, Watch{}))

	// A reward is from 0 to 1, so only the toll can make a baseline negative.
	for step, run := range map[int]*sessions.Run{2: parent, 3: child} {
		samples, err := run.SamplesAt(step)
		check(t, err)
		penalised := slices.ContainsFunc(samples, func(s sessions.Sample) bool { return s.Baseline < 0 })
		if len(samples) == 0 || penalised != (run == child) {
			t.Errorf("%s has the samples %+v", run.Name, samples)
		}
	}
}
