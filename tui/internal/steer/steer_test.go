package steer

import (
	"io"
	"slices"
	"testing"

	tea "charm.land/bubbletea/v2"

	"reins/sessions"
	"reins/tui/internal/desk"
	"reins/tui/internal/panetest"
)

type fixture struct {
	*panetest.Driver
	*Forms
	run      desk.Run
	launched []string
}

func start(t *testing.T, checkpoints ...sessions.Checkpoint) *fixture {
	t.Helper()
	f, store := &fixture{Driver: &panetest.Driver{T: t}}, sessions.Store{Home: t.TempDir()}
	run, err := store.Create(sessions.Settings{
		Name: "demo", Multipliers: sessions.Multipliers{Rule: "ascent", Cap: 8}, CMDP: sessions.CMDP{Phase: sessions.Phase{Steps: 100, Rate: 0.0005}},
		Constraints: []sessions.Constraint{{Name: "length", Threshold: 0.002}, {Name: "ending", Threshold: 0.05}},
	})
	f.Must(err)
	writer, err := run.Lock()
	f.Must(err)
	for _, c := range checkpoints {
		f.Must(writer.SaveCheckpoint(c, func(io.Writer) error { return nil }, nil))
	}
	f.Must(writer.Close())
	shared := desk.New(store, func(name string) error { f.launched = append(f.launched, name); return nil })
	shared.Runs, err = desk.ReadRuns(store, nil)
	f.Must(err)
	f.run, f.Forms = shared.Runs[0], New(shared, store)
	f.Part = f.Forms
	return f
}

func cmdp(step int) sessions.Checkpoint {
	return sessions.Checkpoint{Step: step, MLSteps: 10, MLDone: true, Thresholds: map[string]float64{"ending": 0.1325}}
}

func (f *fixture) sent(run *sessions.Run, want ...string) {
	f.Helper()
	steering, err := run.Steering()
	f.Must(err)
	var got []string
	for _, edit := range steering.Pending {
		got = append(got, edit.String())
	}
	if !slices.Equal(got, want) || f.Open() {
		f.Fatalf("sent %q, want %q and the form closed:\n%s", got, want, f.Text(80, 20))
	}
}

func (f *fixture) clear() { f.Update(tea.KeyPressMsg{Code: 'u', Mod: tea.ModCtrl}) }

func TestOnlyWhatWasChangedIsSent(t *testing.T) {
	f := start(t, cmdp(20))
	f.Run(f.Set(f.run))
	f.Press("enter")
	f.Sees("length ≤ 0.002", "ending ≤ 0.1325", "‹ascent›", "λ cap 8", "CMDP rate 0.0005", "nothing is changed")
	f.Type("q1")
	f.Press("down down left enter")
	f.Sees("▸ length ≤", `must be a number, not "q1"`)
	f.clear()
	f.Type("0.01")
	f.Sees("Now 0.002.", "$ reins runs set demo threshold.length=0.01 multipliers.rule=adam")
	f.Fits()
	f.Press("enter")
	f.sent(f.run.Run, "threshold.length=0.01", "multipliers.rule=adam")

	f.Run(f.Set(f.run))
	f.Sees("Now 0.01.")
	f.Press("esc")
	f.sent(f.run.Run, "threshold.length=0.01", "multipliers.rule=adam")
}

func TestTheAlarmsPhraseIsOffered(t *testing.T) {
	f := start(t)
	f.Run(f.Ban(f.run, "he said"))
	f.Sees("phrase he said", "$ reins runs ban demo 'he said'")
	f.Press("enter")
	f.sent(f.run.Run, "ban=he said")
	f.Run(f.Ban(f.run, "He said"))
	f.Press("enter")
	f.Sees("already banned")
	f.Run(f.Ban(f.run, panetest.Hostile))
	f.Fits()
}

func TestAForkIsLaunchedAndOpened(t *testing.T) {
	f := start(t, cmdp(10), cmdp(20), cmdp(30))
	f.Run(f.Fork(f.run, 22))
	f.Sees("‹20›", "demo-2")
	f.Press("down")
	f.Type("demo")
	f.Press("down down")
	f.Type("5")
	f.Press("down")
	f.Type("length=0.1")
	f.Press("enter")
	f.Sees("▸ name", `named "demo"`)
	f.clear()
	f.Sees("$ reins runs fork demo@20 length=0.1 --name demo-2 --cmdp-steps 5 --detach")
	f.Fits()
	f.Press("enter")
	child, err := f.desk.Store.Open("demo-2")
	f.Must(err)
	f.sent(child, "threshold.length=0.1")
	if child.Settings.Parent.Step != 20 || child.Settings.CMDP.Steps != 15 || !slices.Equal(f.launched, []string{"demo-2"}) {
		t.Errorf("launched %q with %+v", f.launched, child.Settings)
	}
	if opened := f.Messages[len(f.Messages)-1]; opened != (desk.Opened{Run: "demo-2", In: desk.Train}) {
		t.Errorf("the last message is %+v", opened)
	}
}

func TestWhatCannotBeDoneIsExplained(t *testing.T) {
	f := start(t)
	reading := f.Fork(f.run, 0)
	f.Sees("reading the run")
	f.Run(reading)
	f.Sees("no checkpoint to fork from")
	f.Fits()
	f.Press("esc")

	f = start(t, sessions.Checkpoint{Step: 5, Finished: true})
	f.Run(f.Set(f.run))
	f.Sees("has finished", "fork it instead")
}
