package sessions_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"reins/sessions"
)

func stateOf(t *testing.T, run *sessions.Run) sessions.State {
	t.Helper()
	status, err := run.Status()
	must(t, err)
	return status.State
}

func TestAStatusIsLiveOnlyWhileItHasAWriter(t *testing.T) {
	_, run := newRun(t)
	equal(t, "at first", stateOf(t, run), sessions.StateNew)
	for state, afterwards := range map[sessions.State]sessions.State{
		sessions.StateStarting: sessions.StateInterrupted,
		sessions.StateTraining: sessions.StateInterrupted,
		sessions.StatePaused:   sessions.StateInterrupted,
		sessions.StateStopped:  sessions.StateStopped,
		sessions.StateFinished: sessions.StateFinished,
		sessions.StateFailed:   sessions.StateFailed,
	} {
		writer := lock(t, run)
		must(t, writer.SetStatus(sessions.Status{State: state, Step: 7}))
		equal(t, "with a writer", stateOf(t, run), state)
		must(t, writer.Close())
		status, err := run.Status()
		must(t, err)
		if status.State != afterwards || status.Step != 7 || status.Updated.IsZero() {
			t.Errorf("after %s: %+v", state, status)
		}
	}
	must(t, os.Truncate(filepath.Join(run.Dir, "status.json"), 0))
	equal(t, "emptied by a power cut", stateOf(t, run), sessions.StateInterrupted)
}

func TestThereIsOneWriter(t *testing.T) {
	_, run := newRun(t)
	lock(t, run)
	if _, err := run.Lock(); !errors.Is(err, sessions.ErrLocked) {
		t.Errorf("got %v, want ErrLocked", err)
	}
}

func TestReadersNeverCostAWriterItsLock(t *testing.T) {
	_, run := newRun(t)
	ctx, cancel := context.WithCancel(t.Context())
	var readers sync.WaitGroup
	defer readers.Wait()
	defer cancel()
	for range 2 {
		readers.Go(func() {
			for ctx.Err() == nil {
				if _, err := run.Status(); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for range 200 {
		writer, err := run.Lock()
		must(t, err)
		must(t, writer.SetStatus(sessions.Status{State: sessions.StateTraining}))
		must(t, writer.Close())
	}
}

func TestCommandsArriveOnceAndInOrder(t *testing.T) {
	_, run := newRun(t)
	must(t, run.Send(sessions.CommandStop)) // meant for an earlier trainer
	writer := lock(t, run)
	sent := []sessions.Command{sessions.CommandPause, sessions.CommandContinue, sessions.CommandPause, sessions.CommandStop}
	for _, command := range sent {
		must(t, run.Send(command))
	}
	wantError(t, run.Send("dance"), "dance")
	for _, want := range [][]sessions.Command{sent, nil} {
		got, err := writer.Commands()
		must(t, err)
		equal(t, "commands", got, want)
	}
}

func TestAFigureThatIsNotFiniteLeavesTheRecordWhole(t *testing.T) {
	_, run := newRun(t)
	writer := lock(t, run)
	wantError(t, writer.Append(sessions.Event{Loss: math.NaN()}), "NaN")
	must(t, writer.Append(update(1)))
	events, err := run.Events()
	must(t, err)
	equal(t, "events", events, []sessions.Event{update(1)})
}
