package tui

import (
	"fmt"
	"slices"
	"testing"

	"reins/sessions"
)

func (e *fakeEngine) Fork(fork sessions.Fork) (*sessions.Run, error) { return e.store.Fork(fork) }

// obey makes the edits that wait for the trainer.
func (f *fakeTrainer) obey() {
	steering, err := f.run.Steering()
	must(f, err)
	settings, err := f.run.InForce()
	must(f, err)
	for _, edit := range steering.Pending {
		var change sessions.Change
		settings, change, err = settings.Apply(edit)
		must(f, err)
		change.Number, change.Step = len(steering.Applied)+1, f.step
		steering.Applied = append(steering.Applied, change)
		must(f, f.Append(sessions.Event{Kind: sessions.KindEdit, Step: f.step, Edit: &change, Message: change.String()}))
	}
	must(f, f.RecordChanges(steering.Applied))
}

func TestEnterOnAStepShowsItsSamplesAndTheCursorGoesAlong(t *testing.T) {
	watching(t, 70, func(d *driver, trainer *fakeTrainer) {
		must(d, trainer.AppendSamples([]sessions.Sample{
			{Step: 70, DocumentID: "bees", Summary: "City bees made honey.", Words: 4, Reward: 0.5},
			{Step: 70, DocumentID: "clock", Summary: "The clock the clock.", Words: 4, Reward: 0.1},
		}))
		trainer.trainTo(90)
		d.wait(poll)
		d.press("[ , , , , , , , , , , enter")
		d.sees("step 70", "2 training samples", "document clock")
		if d.press("ctrl+y"); d.clipboard != "The clock the clock." {
			d.Fatalf("copied %q", d.clipboard)
		}
		d.press("left esc")
		d.sees("▼ step 60", "trigram cost")
	})
}

func TestAnEditIsMarkedAndMovesItsThreshold(t *testing.T) {
	watching(t, 80, func(d *driver, trainer *fakeTrainer) {
		d.press("e down ctrl+u 0.15 enter")
		trainer.obey()
		trainer.trainTo(120)
		d.wait(poll)
		d.sees("E edit", "┄ 0.15 edited", "trigram  ✓ met")
		d.press("[ [ [")
		d.sees("▼ step 80", "E threshold.trigram 0.01 → 0.15", "┄ 0.01 ")
		d.press("4")
		d.sees("trigram ≤ 0.15", "step 80: threshold.trigram 0.01 → 0.15")
	})
}

func TestAnAlarmReachesAnotherScreenAndOffersItsPhraseToBan(t *testing.T) {
	watching(t, 80, func(d *driver, trainer *fakeTrainer) {
		d.press("1")
		must(d, trainer.SetPhrases(sessions.Phrases{References: 1000, Floor: 0.002}))
		var samples []sessions.Sample
		for i := range 40 {
			samples = append(samples, sessions.Sample{Step: 81, DocumentID: fmt.Sprint(i), Summary: fmt.Sprintf("w%d click here now", i), Words: 4})
		}
		must(d, trainer.AppendSamples(samples))
		trainer.trainTo(81)
		d.wait(poll)
		d.sees("Alarm in len-a", "click here now")
		d.press("3")
		d.sees("ALARM", "Press b to ban it")
		d.press("b enter")
		trainer.obey()
		trainer.trainTo(82)
		d.wait(2 * poll)
		d.sees("ban-click-here-now")
		d.lacks("ALARM")
	})
}

func TestAForkIsDrawnOnItsParent(t *testing.T) {
	watching(t, 120, func(d *driver, _ *fakeTrainer) {
		d.press("[ [ f enter")
		child, err := d.config.Store.Open("len-a-2")
		must(d, err)
		if child.Settings.Parent.Step != 100 || !slices.Equal(d.launches, []string{"len-a-2"}) {
			d.Fatalf("forked from %v, and launched %q", child.Settings.Parent, d.launches)
		}
		trainer := d.trainer(child)
		trainer.step = 100
		trainer.trainTo(150)
		d.wait(poll)
		d.sees("─● len-a-2", "═○ len-a parent", "F fork", "40–150")
		d.press("O")
		d.sees("100–150")
		d.lacks("═")
	})
}

func TestThePinsFillAsTrainingGoes(t *testing.T) {
	watching(t, 60, func(d *driver, trainer *fakeTrainer) {
		d.press("tab tab a")
		pins, err := trainer.run.Pins()
		must(d, err)
		must(d, trainer.AppendPinned(pins[0], 80, sessions.PhaseCMDP, []sessions.PinOutput{{Summary: "Crews went back."}}))
		trainer.trainTo(80)
		d.wait(poll)
		d.sees("‹pins›", "Crews went back.")
		d.press("esc")
		d.sees("trigram cost")
	})
}
