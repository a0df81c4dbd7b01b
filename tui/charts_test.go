package tui

import (
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/exp/golden"

	"reins/sessions"
	"reins/tui/internal/desk"
)

// locate finds the first cell of a text on the screen.
func (d *driver) locate(text string) tea.Mouse {
	d.Helper()
	d.sees(text)
	for y, line := range strings.Split(d.text(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			return tea.Mouse{X: len([]rune(before)), Y: y, Button: tea.MouseLeft}
		}
	}
	return tea.Mouse{}
}

func (d *driver) clickAt(at tea.Mouse) {
	d.send(tea.MouseClickMsg(at))
	d.send(tea.MouseReleaseMsg(at))
}

func (d *driver) offersCommand(command string) {
	d.Helper()
	if got := desk.ScriptOf(d.screen()).Commands; len(got) != 1 || !slices.Equal(got[0], strings.Fields(command)) {
		d.Fatalf("the screen offers %q, not %s", got, command)
	}
}

func watching(t *testing.T, step int, test func(d *driver, trainer *fakeTrainer)) {
	scenario(t, func(d *driver) {
		trainer := d.trained("len-a", step)
		d.open(80, 24)
		d.press("3")
		test(d, trainer)
	})
}

func TestOneCursorReadsEveryChart(t *testing.T) {
	watching(t, 120, func(d *driver, _ *fakeTrainer) {
		d.press("[ [ [ [ .")
		// 21 steps into CMDP, by the fake trainer's formulas.
		d.sees("▼ step 61", " 0.019 ", " 0.098 ", " 0.279 ", " 0.321 ", " 0.072 ", " 0.800 ")
		if cursors := strings.Count(d.text(), "▼"); cursors != 7 {
			d.Fatalf("want a cursor on six charts and in the legend:\n%s", d.text())
		}
		d.press("up x")
		d.sees("▸ CMDP loss", "▼ step 54")
		d.press("x")
		d.sees("▼ step 82")
	})
}

func TestTheChartsFollowTheEndUntilTheReaderMoves(t *testing.T) {
	watching(t, 120, func(d *driver, trainer *fakeTrainer) {
		grow := func(step int) { trainer.trainTo(step); d.wait(poll) }
		d.press("+")
		d.sees("80–120")
		grow(130)
		d.sees("90–130")
		d.press("H")
		grow(140)
		d.sees("80–120", "held")
		d.press("end")
		d.sees("100–140")
		d.press("left")
		grow(150)
		d.sees("100–140", "▼ step 140")
		d.press("esc")
		d.sees("40–150")
		d.lacks("▼", "held", "P phase")
		d.press("-")
		d.sees("1–150", "P phase")
	})
}

func TestTheStartOfCMDPLeavesTheCursorWhereItIs(t *testing.T) {
	watching(t, 30, func(d *driver, trainer *fakeTrainer) {
		d.press("home")
		trainer.trainTo(60)
		d.wait(poll)
		d.sees("likelihood loss", "▼ step 1", "press p")
	})
}

func TestTheMouseSetsTheCursorZoomsAndPans(t *testing.T) {
	watching(t, 120, func(d *driver, _ *fakeTrainer) {
		d.clickAt(d.locate("trigram cost"))
		d.lacks("length cost")
		check := d.locate("╰──●╮")
		check.X += 3
		d.clickAt(check)
		d.sees("▼ step 60")
		d.press("end")

		wheel := tea.MouseWheelMsg{X: check.X, Y: check.Y, Button: tea.MouseWheelUp}
		d.send(wheel)
		d.send(wheel)
		d.sees("steps 50–91")
		d.send(tea.MouseClickMsg(check))
		check.X -= 17
		d.send(tea.MouseMotionMsg(check))
		d.send(tea.MouseReleaseMsg(check))
		d.sees("steps 60–101")
		d.lacks("▼")

		d.press("esc")
		d.sees("length cost", "▸ trigram cost")
		d.clickAt(d.locate("log"))
		d.sees("‹log›")
	})
}

func TestSmoothingAndALogScaleAreLabelled(t *testing.T) {
	watching(t, 120, func(d *driver, _ *fakeTrainer) {
		d.press("m m")
		d.sees("mean of 25", "· raw")
		d.press("m g")
		d.sees("─ log ", "≤0┤")
		d.lacks("mean of")
	})
}

func TestRunsAreOverlaidFromEitherScreen(t *testing.T) {
	scenario(t, func(d *driver) {
		d.trained("short", 80).end(sessions.StateStopped)
		live := d.trained("long", 140)
		d.trained("len-a", 120)
		d.open(80, 24)
		d.press("4 down space")
		d.sees("long ≈")
		d.press("3")
		d.sees("─● len-a", "═○ long", "═ 0.400", "─ 0.380", "40–140")
		live.trainTo(160)
		d.wait(poll)
		d.sees("40–160")

		d.press("o down space up space enter")
		d.sees("═○ short", "40–120")
		d.lacks("long")
		d.press("4 down d y 3")
		d.lacks("short", "═")
	})
}

func TestTrainAndRunsOfferTheirCommands(t *testing.T) {
	watching(t, 60, func(d *driver, _ *fakeTrainer) {
		d.offersCommand("reins runs events len-a")
		d.press("4")
		d.offersCommand("reins runs show len-a")
		d.press("n up ctrl+u 42 up up right")
		d.offersCommand("reins train --name run-2 --corpus " + d.config.CorpusPath + " --model t5-small --control length --recipe quick --reward rouge --seed 42 --detach")
	})
}

func TestChartsGolden(t *testing.T) {
	for name, size := range map[string][2]int{"overlay": {80, 24}, "overlay-wide": {200, 50}} {
		t.Run(name, func(t *testing.T) {
			var frame string
			scenario(t, func(d *driver) {
				d.trained("len-a", 120).end(sessions.StateStopped)
				child, err := d.engine.Fork(sessions.Fork{Parent: "len-a", Checkpoint: "100", Name: "len-b"})
				must(d, err)
				trainer := d.trainer(child)
				trainer.step = 100
				trainer.trainTo(150)
				must(d, child.Steer(sessions.Edit{Key: sessions.ThresholdKey("ending"), Value: "0.2"}))
				trainer.obey()
				trainer.trainTo(190)
				d.open(size[0], size[1])
				d.press("3 O down down [ [ [ [ [ left")
				frame = d.text()
			})
			golden.RequireEqual(t, frame)
		})
	}
}
