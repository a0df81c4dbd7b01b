// Package journey_test drives the workbench through the real engine. It stands
// apart because it needs libtorch, which the workbench's other tests do not.
package journey_test

import (
	"context"
	"strings"
	"sync"
	"testing"

	"reins/engine"
	"reins/models/modeltest"
	"reins/sessions"
	"reins/tui"
)

// endless is the engine with a recipe that reaches CMDP at once and stays there until stopped.
type endless struct{ *engine.Engine }

func (e endless) Defaults(model, recipe string, controls ...string) (sessions.Settings, error) {
	s, err := e.Engine.Defaults(model, recipe, controls...)
	s.Minutes, s.ML.Steps, s.CMDP.Steps = 0, 2, 1_000_000
	s.Corpus.SourceTokens, s.Corpus.TargetTokens, s.Decoding.MaxTokens = 48, 24, 24
	s.CMDP.Batch, s.CMDP.MicroBatch, s.Validation.Documents = 1, 1, 2
	return s, err
}

func newEngine(t *testing.T, home string) *engine.Engine {
	e, err := engine.New(engine.Options{Home: home, Device: "cpu", Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

// launcher trains on an engine of its own that outlives any workbench, as a detached process does.
func launcher(t *testing.T, home string) func(run string) error {
	trainer := newEngine(t, home)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	t.Cleanup(func() { cancel(); running.Wait() })
	return func(run string) error {
		running.Go(func() {
			if err := trainer.Train(ctx, run, engine.Watch{}); err != nil {
				t.Errorf("training: %v", err)
			}
		})
		return nil
	}
}

func TestTrainLeaveAttachStopCompareEvaluateAndReopen(t *testing.T) {
	home, model := t.TempDir(), modeltest.T5(t)
	e := newEngine(t, home)
	config := tui.Config{Engine: endless{e}, Store: e.Store(), Launch: launcher(t, home)}

	first := open(t, config)
	first.await("sample", "reference")
	first.press("3")
	first.await("run-1", "built-in sample", "counted in steps")
	first.press(up, up, up, right)
	first.await("‹rouge›")
	first.press(up, up, up, up, up, up, up, up, up, left, down)
	first.await("‹other›")
	first.paste(model)
	first.press(enter)
	first.await("▶ training")
	first.press("1")
	if farewell := first.quit(); !strings.Contains(farewell, "run-1 is still training") || !strings.Contains(farewell, "reins runs stop run-1") {
		t.Fatalf("farewell: %q", farewell)
	}

	second := open(t, config)
	second.await("run-1 is still training", "Press 3")
	second.press("3")
	second.await("CMDP step", "length cost", "trigram cost", "λ", "reward", "CMDP loss", "┤", "●")
	second.press("s")
	second.await("■ stopped")
	second.press("c")
	second.await("[2 Compare]", "run-1@", "bin 1 ", "bin 4 ", "bin 7 ", "bin 10 ")
	// A model with random weights may meet a bin or not, but each column gets its verdict.
	second.awaitMatch(`bins 1[✓✗] 4[✓✗] 7[✓✗] 10[✓✗]`)

	second.press("4", "e")
	second.await("[5 Evaluate]", "‹run-1›")
	second.press(down, down, right, down, down, down, down, clearField, "2", down, right, down, right, " ")
	second.await("‹run-1@ml›", "‹all›", "‹[ ] bertscore›")
	second.press(enter)
	second.await("‹figures›", "2 documents", "95% interval", "run-1@2")
	second.awaitMatch(`ROUGE-1 +\d+\.\d\d +\d+\.\d\d to \d+\.\d\d +\d+\.\d\d +<?\d\.\d{3}`)
	second.press(tab)
	second.awaitMatch(`(?s)length · asked.*10 ≥\d+ .*\[\d\]`)
	if farewell := second.quit(); farewell != "" {
		t.Fatalf("farewell with nothing training: %q", farewell)
	}

	third := open(t, config)
	third.await("[5 Evaluate]", "1 kept evaluation")
	third.press(enter)
	third.await("‹figures›")
	third.press(tab, tab)
	third.await("worst first by ROUGE-1", "1/20")
	third.press(tab)
	third.await("20 outputs", "signatures")

	// Two checkpoints side by side, on the second document, are found again after quitting.
	third.press("2", "n", "m", "run-1@ml", enter)
	third.await("run-1@2 · length")
	third.press("v")
	third.await("Second model", "▸ run-1@last")
	third.press(enter, "b")
	third.await("Length bins")
	third.press("2 9", enter)
	const bothWritten = `(?s)2/\d+.*run-1@2 vs run-1@([3-9]|\d\d+) +bins 2[✓✗]{2} 9[✓✗]{2}`
	third.awaitMatch(bothWritten)
	third.quit()

	fourth := open(t, config)
	fourth.awaitMatch(bothWritten)
	fourth.press(showCommand)
	fourth.await("reins summarize --split test --skip 1 --limit 1 --model run-1@2")
	fourth.press(enter)
	fourth.await("Sent 2 commands to the clipboard")
	fourth.quit()
	if copied := fourth.clipboard(); !strings.Contains(copied, "--model run-1@2 --length 2,9\nreins summarize") {
		t.Fatalf("the terminal was sent %q", copied)
	}
}
