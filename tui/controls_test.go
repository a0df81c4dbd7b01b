package tui

import (
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"reins/engine/control"
	"reins/sessions"
)

func (d *driver) matches(patterns ...string) {
	d.Helper()
	for _, pattern := range patterns {
		if frame := d.text(); !regexp.MustCompile(pattern).MatchString(frame) {
			d.Fatalf("%s is not on the screen:\n%s", pattern, frame)
		}
	}
}

func TestTheFormMixesCorporaControlsAndConstraints(t *testing.T) {
	scenario(t, func(d *driver) {
		d.open(80, 24)
		d.press("3")
		d.sees("bart-large-cnn", "builtin", "[x] length", "length signal")
		d.press("down down down second.jsonl down down left left down space")
		d.lacks("length signal")
		d.press("enter")
		d.sees("tick at least one control")
		d.press("right space down")
		d.sees("qa ≤ -0.9")
		d.press("qa=-0.5,unsupported down mood enter")
		d.sees(`no constraint "mood" to leave out`)
		d.press("ctrl+u ending enter")

		run, err := d.config.Store.Open("run-1")
		must(d, err)
		s := run.Settings
		second, err := filepath.Abs("second.jsonl")
		must(d, err)
		if s.Model != "pointer" || !slices.Equal(s.Controls, []string{"entity"}) || !slices.Equal(s.Corpus.Paths, []string{d.config.CorpusPath, second}) {
			d.Fatalf("settings: %+v", s)
		}
		if !slices.Contains(s.Constraints, sessions.Constraint{Name: "qa", Threshold: -0.5}) ||
			!slices.Contains(s.Constraints, sessions.Constraint{Name: "unsupported", Threshold: 0.1, Improve: 0.05}) ||
			slices.ContainsFunc(s.Constraints, func(c sessions.Constraint) bool { return c.Name == "ending" }) {
			d.Fatalf("constraints: %+v", s.Constraints)
		}
	})
}

func TestAnUntrainedPointerIsNotOfferedToSummarize(t *testing.T) {
	scenario(t, func(d *driver) {
		d.open(200, 50)
		d.press("2 m")
		d.sees("bart-large-cnn")
		d.lacks("pointer")
	})
}

func TestEachOfNineConstraintsHasAVerdictAndCurves(t *testing.T) {
	scenario(t, func(d *driver) {
		constraints := d.trained("all", 120, control.Controls()...).run.Settings.Constraints
		d.open(80, 24)
		d.press("3")
		for _, constraint := range constraints {
			// A long title is cut to leave room for the value.
			title := constraint.Name[:min(len(constraint.Name), 9)]
			d.matches("▸ "+constraint.Name+" +[✓✗↘]", "╭─? ▸ "+title+".*╮╭─? "+title)
			d.press("down")
		}
		d.resize(200, 50)
		for _, constraint := range constraints {
			d.sees(constraint.Name + " cost")
		}
	})
}

func TestAnEasedThresholdDecidesFromItsValidationOn(t *testing.T) {
	scenario(t, func(d *driver) {
		trainer := d.trained("all", 20, control.Controls()...)
		d.open(200, 50)
		d.press("4")
		d.sees("qa ≤ -0.9 (may ease)")
		trainer.trainTo(120)
		d.wait(poll)
		d.sees("qa ≤ -0.451 (eased from -0.9)", "unsupported ≤ 0.1")
		d.lacks("may ease")
		d.press("3")
		d.matches(`qa +✓ met .* decoded -0.48 ≤ -0.451 .* eased from -0.9`, "┄ -0.451 eased", `qa +-0.480 ✓ +-0.460 ✓ +-0.440 ✗`)
	})
}

func TestASampleSetsEachRequestAgainstWhatWasAchieved(t *testing.T) {
	scenario(t, func(d *driver) {
		d.trained("all", 60, control.Controls()...)
		d.open(80, 24)
		d.press("3 tab")
		d.sees("bin 1 (≤33) ✓ 13 words", "abstractiveness 3 ✗ got 2", "✓ Ferry", "✗ Port Ellen", "qa -0.500")
		d.lacks("trigram")
	})
}
