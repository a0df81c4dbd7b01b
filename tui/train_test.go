package tui

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"reins/sessions"
)

// poll is long enough for the workbench to look at the runs again.
const poll = 6 * time.Second

func TestEnterStartsARunAndItsCurvesFollow(t *testing.T) {
	scenario(t, func(d *driver) {
		d.open(80, 24)
		d.press("3 enter")
		d.sees("run-1", "starting the trainer…")
		if farewell := d.farewell(); !slices.Equal(d.launches, []string{"run-1"}) || !strings.Contains(farewell, "reins runs stop run-1") {
			d.Fatalf("launched %q, with farewell %q", d.launches, farewell)
		}
		run, err := d.config.Store.Open("run-1")
		must(d, err)
		trainer := d.trainer(run)
		must(d, trainer.SetStatus(sessions.Status{State: sessions.StateStarting, Activity: "downloading t5-small, 40%"}))
		d.wait(poll)
		d.sees("downloading t5-small, 40%")
		trainer.trainTo(1)
		d.wait(poll)
		d.sees("likelihood loss", "•", "first check is still to come")
		trainer.trainTo(41)
		d.wait(poll)
		d.sees("CMDP step 41", "length cost", "trigram cost", "ending cost", "CMDP loss")
		d.lacks("likelihood loss")
		d.press("p")
		d.sees("likelihood loss", "1–40")
	})
}

func TestEditsOutlastAChangeOfRecipe(t *testing.T) {
	scenario(t, func(d *driver) {
		d.open(80, 24)
		d.press("3 up ctrl+u 42 up up right up up up up ctrl+u 2.5 up right")
		d.sees("‹paper›", "‹token›", "‹adam›", "‹rouge›", "‹all, then top›")
		d.press("enter")
		run, err := d.config.Store.Open("run-1")
		must(d, err)
		s := run.Settings
		if s.Seed != 42 || s.Minutes != 2.5 || s.Reward.Metric != "rouge" || s.Length.Signal != "token" || s.CMDP.Train[0] != "top" {
			d.Fatalf("settings: %+v", s)
		}
	})
}

func TestTheFormSaysWhatIsWrongAndKeepsWhatWasTyped(t *testing.T) {
	scenario(t, func(d *driver) {
		d.createRun("taken")
		d.open(80, 24)
		d.press("3 down ctrl+u taken enter")
		d.sees(`there is already a run named "taken"`)
		d.press("2 down down down down down down down down ctrl+u NaN enter")
		d.sees("minutes must be a number above 0", "taken2")
		if len(d.launches) > 0 {
			d.Fatalf("launched %q", d.launches)
		}
	})
}

func TestPauseStopAndResume(t *testing.T) {
	scenario(t, func(d *driver) {
		trainer := d.trained("len-a", 60)
		d.open(80, 24)
		d.sees("len-a is still training, with about 11m left. Press 3 to watch.")
		d.press("3")
		for _, step := range []struct {
			key, promise string
			command      sessions.Command
			state        sessions.State
		}{
			{"space", "pausing", sessions.CommandPause, sessions.StatePaused},
			{"space", "continuing", sessions.CommandContinue, sessions.StateTraining},
			{"s", "stopping", sessions.CommandStop, sessions.StateStopped},
		} {
			d.press(step.key)
			d.sees(step.promise)
			if commands, _ := trainer.Commands(); !slices.Equal(commands, []sessions.Command{step.command}) {
				d.Fatalf("%s sent %q", step.key, commands)
			}
			trainer.report(step.state)
			d.wait(poll)
			d.sees(string(step.state))
			d.lacks(step.promise)
		}
		if farewell := d.farewell(); farewell != "" {
			d.Fatalf("farewell with nothing training: %q", farewell)
		}
		d.press("r r")
		if !slices.Equal(d.launches, []string{"len-a"}) {
			d.Fatalf("launched %q", d.launches)
		}
	})
}

func TestAResumeIsMarkedAndTheCurveDoesNotDoubleBack(t *testing.T) {
	scenario(t, func(d *driver) {
		trainer := d.trained("len-a", 150)
		d.open(80, 24)
		d.press("3")
		d.sees("40–150")
		must(d, trainer.Close())
		d.wait(poll)
		d.sees("interrupted", "Press r to resume")

		trainer = d.trainer(trainer.run)
		trainer.step = 100
		must(d, trainer.Append(sessions.Event{Kind: sessions.KindResume, Step: 100}))
		trainer.trainTo(110)
		d.wait(poll)
		d.sees("40–110", "R resume", "at step 100")
		d.lacks("40–150", "at step 140")
		if marks := strings.Count(d.text(), "┊"); marks < 6 {
			d.Fatalf("the resume is not marked on the charts:\n%s", d.text())
		}
	})
}

func TestEachConstraintIsJudgedInWords(t *testing.T) {
	scenario(t, func(d *driver) {
		trainer := d.trained("len-a", 120)
		must(d, trainer.Append(sessions.Event{Kind: sessions.KindUpdate, Phase: sessions.PhaseCMDP, Step: 121, Skipped: true}))
		d.open(80, 24)
		d.press("3")
		d.sees("length   ✓ met", "trigram  ↘ improving", "decoded 0.04 > 0.01", "ending   ✗ λ at its cap, constraint still violated",
			"step 120: none meets every constraint", "ALARM  1 update skipped")
	})
}

func TestALongRecordIsReadToItsEnd(t *testing.T) {
	scenario(t, func(d *driver) {
		trainer := d.trainer(d.createRun("long"))
		for step := 1; step <= 4500; step++ {
			must(d, trainer.Append(sessions.Event{Kind: sessions.KindUpdate, Phase: sessions.PhaseML, Step: step, Loss: 1}))
		}
		trainer.end(sessions.StateStopped)
		d.open(80, 24)
		d.press("4 enter")
		d.sees("1–4500")
	})
}

func TestScrolledSamplesHoldStill(t *testing.T) {
	scenario(t, func(d *driver) {
		trainer := d.trained("len-a", 200)
		d.open(80, 24)
		d.press("3 tab down down down")
		trainer.trainTo(240)
		d.wait(poll)
		d.lacks("check 220", "check 200")
		d.press("pgup")
		d.sees("check 240")
	})
}

func TestATrainerThatFailsOrNeverReportsIsExplained(t *testing.T) {
	scenario(t, func(d *driver) {
		failed := d.trainer(d.createRun("failed"))
		must(d, failed.SetStatus(sessions.Status{State: sessions.StateFailed, Error: "the corpus has changed"}))
		silent := d.createRun("silent")
		must(d, os.WriteFile(silent.LogPath(), []byte("libtorch.so: cannot open shared object\n"), 0o666))
		d.open(80, 24)
		d.press("4 down enter")
		d.sees("the corpus has changed")

		d.press("4 up enter")
		d.sees("Press r to start")
		d.launchErr = errors.New("starting the trainer: no such program")
		d.press("r")
		d.sees("✗ starting the trainer: no such program")
		d.launchErr = nil
		d.press("r")
		d.wait(20 * time.Second)
		d.sees("never reported", "cannot open shared object")
	})
}
