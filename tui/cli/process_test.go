package cli

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"reins/internal/expect"
	"reins/sessions"
)

// endless is more steps than any test waits for.
const endless = 1_000_000

// trainer is reins train in a process of its own.
type trainer struct {
	*exec.Cmd
	events *bufio.Scanner
	stderr strings.Builder
}

func (u *user) start(args ...string) *trainer {
	u.Helper()
	p := &trainer{Cmd: exec.CommandContext(u.Context(), os.Args[0], onOneThread(append(args, "--json"))...)}
	p.Stderr = &p.stderr
	stdout, err := p.StdoutPipe()
	expect.NoError(u.T, err)
	p.events = bufio.NewScanner(stdout)
	expect.NoError(u.T, p.Start())
	u.Cleanup(func() { _ = p.Wait() })
	return p
}

// signalAt signals the trainer once it has made an update, and waits for it to end.
func (p *trainer) signalAt(t *testing.T, step int, signal os.Signal) error {
	t.Helper()
	signalled := false
	for p.events.Scan() {
		if event := rows[sessions.Event](t, p.events.Text())[0]; event.Kind == sessions.KindUpdate && event.Step >= step && !signalled {
			expect.NoError(t, p.Process.Signal(signal))
			signalled = true
		}
	}
	err := p.Wait()
	if !signalled {
		t.Fatalf("the trainer ended before step %d: %v\n%s", step, err, &p.stderr)
	}
	return err
}

func (u *user) show(name string) runDetails {
	u.Helper()
	return rows[runDetails](u.T, u.run("runs", "show", name, "--json").stdout)[0]
}

// figures are a run's updates without their times.
func (u *user) figures(name string) []sessions.Event {
	u.Helper()
	updates := rows[sessions.Event](u.T, u.run("runs", "events", name, "--json").stdout)
	for i := range updates {
		updates[i].Seconds = 0
	}
	return updates
}

func TestASignalSavesAndStops(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Interrupt} {
		u := newUser(t)
		p := u.start(u.trainArgs("demo", endless, 1)...)
		expect.NoError(t, p.signalAt(t, 3, signal))
		run := u.show("demo")
		expect.Equal(t, "state", run.State, sessions.StateStopped)
		expect.Equal(t, "the step saved", run.Checkpoints[len(run.Checkpoints)-1].Step, len(u.figures("demo")))
		expect.Contains(t, p.stderr.String(), "reins train --resume demo")
	}
}

func TestASecondSignalEndsATrainerThatCannotSave(t *testing.T) {
	u := newUser(t)
	t.Setenv(beMain, "stuck")
	p := u.start(u.trainArgs("demo", 0, 1)...)
	for p.events.Scan() && p.events.Text() != "stuck" {
	}
	go func() {
		for p.Process.Signal(syscall.SIGTERM) == nil {
			time.Sleep(echoInterval)
		}
	}()
	_ = p.Wait()
	expect.Equal(t, "exit status", p.ProcessState.ExitCode(), 128+int(syscall.SIGTERM))
	expect.Equal(t, "state", u.show("demo").State, sessions.StateInterrupted)
}

func TestAKilledRunResumesToTheSameFigures(t *testing.T) {
	u := newUser(t)
	const mlSteps, cmdpSteps = 6, 24
	u.run(u.trainArgs("unbroken", mlSteps, cmdpSteps)...)

	// The first kill comes before any checkpoint is due, the second between two of them.
	args := u.trainArgs("killed", mlSteps, cmdpSteps)
	for _, step := range []int{1, mlSteps + 8} {
		if u.start(args...).signalAt(t, step, syscall.SIGKILL) == nil {
			t.Fatal("the trainer finished before it was killed")
		}
		expect.Equal(t, "state", u.show("killed").State, sessions.StateInterrupted)
		args = []string{"train", "--resume", "killed"}
	}
	u.run(args...)
	expect.Equal(t, "updates", len(u.figures("killed")), mlSteps+cmdpSteps)
	expect.Equal(t, "figures", u.figures("killed"), u.figures("unbroken"))
	expect.Equal(t, "kept", u.show("killed").Kept, u.show("unbroken").Kept)
}

func TestADetachedRunObeysCommands(t *testing.T) {
	u := newUser(t)
	u.run(append(u.trainArgs("demo", endless, 1), "--detach")...)
	t.Cleanup(func() {
		// The test's own context is cancelled by now.
		expect.NoError(t, exec.Command(os.Args[0], "runs", "stop", "demo").Run())
	})
	u.refused(exitFailure, "already", "train", "--resume", "demo")
	u.refused(exitFailure, "reins runs stop demo", "runs", "remove", "demo")

	u.run("runs", "pause", "demo")
	expect.Equal(t, "state", u.show("demo").State, sessions.StatePaused)
	u.run("train", "--resume", "demo")
	expect.Equal(t, "state", u.show("demo").State, sessions.StateTraining)
	u.run("runs", "stop", "demo")
	run := u.show("demo")
	expect.Equal(t, "state", run.State, sessions.StateStopped)
	log, err := os.ReadFile((&sessions.Run{Dir: run.Dir}).LogPath())
	expect.NoError(t, err)
	expect.Contains(t, string(log), "likelihood training begins")
}
