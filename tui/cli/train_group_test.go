package cli

import (
	"bufio"
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"reins/internal/expect"
	"reins/sessions"
)

// startGroup starts the same command in several processes that meet on loopback.
// The last one also gets the given variables.
func (u *user) startGroup(size int, args []string, inLast ...string) []*trainer {
	u.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	expect.NoError(u.T, err)
	port := listener.Addr().(*net.TCPAddr).Port
	expect.NoError(u.T, listener.Close())
	group := make([]*trainer, size)
	for rank := range group {
		p := &trainer{Cmd: exec.CommandContext(u.Context(), os.Args[0], append(onOneThread(args), "--json")...)}
		p.Env = append(os.Environ(), fmt.Sprint("RANK=", rank), fmt.Sprint("WORLD_SIZE=", size), "MASTER_ADDR=127.0.0.1", fmt.Sprint("MASTER_PORT=", port))
		if rank == size-1 {
			p.Env = append(p.Env, inLast...)
		}
		p.Stderr = &p.stderr
		stdout, err := p.StdoutPipe()
		expect.NoError(u.T, err)
		p.events = bufio.NewScanner(stdout)
		expect.NoError(u.T, p.Start())
		u.Cleanup(func() { _ = p.Wait() })
		group[rank] = p
	}
	return group
}

// reach reads events up to the update of a step.
func (p *trainer) reach(t *testing.T, step int) {
	t.Helper()
	for p.events.Scan() {
		if event := rows[sessions.Event](t, p.events.Text())[0]; event.Kind == sessions.KindUpdate && event.Step >= step {
			return
		}
	}
	t.Fatalf("the trainer ended: %v\n%s", p.Wait(), &p.stderr)
}

// wantExit waits for processes, rank 0 first, to end with a status.
func wantExit(t *testing.T, status int, group ...*trainer) {
	t.Helper()
	for _, p := range group {
		for p.events.Scan() {
			rows[sessions.Event](t, p.events.Text())
		}
		if _ = p.Wait(); p.ProcessState.ExitCode() != status {
			t.Fatalf("%v, want status %d\n%s", p.ProcessState, status, &p.stderr)
		}
	}
}

// batchArgs trains with dropout, on so many documents a process, and validates on three batches.
func (u *user) batchArgs(name string, batch, mlSteps, cmdpSteps int) []string {
	args := u.trainArgs(name, mlSteps, cmdpSteps)
	corpus := args[slices.Index(args, "--corpus")+1]
	documents, err := os.ReadFile(filepath.Join(corpus, "train.jsonl"))
	expect.NoError(u.T, err)
	expect.NoError(u.T, os.WriteFile(filepath.Join(corpus, "valid.jsonl"), documents, 0o666))
	args[slices.Index(args, "--config")+1] = u.file("batch.toml", fmt.Sprintf(`
reward.metric = "rouge"
ml = { batch = %[1]d, micro_batch = 2, dropout = 0.1 }
cmdp = { batch = %[1]d, micro_batch = 2, samples = 2 }
validation = { checks = 1, documents = 18 }
decoding = { beam = 1, max_tokens = 12 }
`, batch))
	return args
}

func (u *user) open(name string) *sessions.Run {
	u.Helper()
	run, err := sessions.Store{Home: u.home}.Open(name)
	expect.NoError(u.T, err)
	return run
}

// wantSameFigures compares two runs' updates and validations, to the rounding of float32 sums.
func (u *user) wantSameFigures(name, other string) {
	u.Helper()
	figures := func(name string) map[string]float64 {
		events, err := u.open(name).Events()
		expect.NoError(u.T, err)
		all := map[string]float64{}
		for _, e := range events {
			if e.Kind != sessions.KindUpdate && e.Kind != sessions.KindValidation {
				continue
			}
			at := fmt.Sprintf("%s %s %d: ", e.Phase, e.Kind, e.Step)
			all[at+"loss"], all[at+"norm"], all[at+"examples"] = e.Loss, e.GradientNorm, float64(e.Examples)
			if e.Reward != nil {
				all[at+"reward"], all[at+"met"], all[at+"distinct"] = *e.Reward, *e.BinPercent, e.Outputs.Distinct
			}
			for constraint, cost := range e.Costs {
				all[at+"cost "+constraint], all[at+"λ "+constraint] = cost, e.Lambdas[constraint]
			}
		}
		return all
	}
	got, want := figures(name), figures(other)
	expect.Equal(u.T, "figures", len(got), len(want))
	for figure, value := range want {
		if math.Abs(got[figure]-value) > 1e-4*max(math.Abs(value), 0.1) {
			u.Errorf("%s is %v, want %v", figure, got[figure], value)
		}
	}
}

func TestTwoProcessesMatchOneWithTheDoubledBatch(t *testing.T) {
	u := newUser(t)
	const mlSteps, cmdpSteps = 7, 6
	group := u.startGroup(2, u.batchArgs("two", 2, mlSteps, cmdpSteps))
	wantExit(t, exitOK, group...)
	expect.Equal(t, "what rank 1 said", group[1].stderr.String(), "")
	u.run(u.batchArgs("one", 4, mlSteps, cmdpSteps)...)
	u.wantSameFigures("two", "one")

	updates := u.figures("two")
	expect.Equal(t, "updates", len(updates), mlSteps+cmdpSteps)
	if first, last := updates[mlSteps].Lambdas["length"], updates[len(updates)-1].Lambdas["length"]; first == last {
		t.Errorf("λ stayed at %v", first)
	}
	status, err := u.open("two").Status()
	expect.NoError(t, err)
	expect.Equal(t, "state", status.State, sessions.StateFinished)
	expect.Equal(t, "processes", status.Processes, 2)
}

func TestSteeringReachesEveryProcess(t *testing.T) {
	u := newUser(t)
	group := u.startGroup(2, u.trainArgs("demo", 1, endless))
	group[0].reach(t, 2)
	// Rank 0 waits for its events to be read.
	banned := make(chan sessions.Event, 1)
	go func() {
		defer close(banned)
		for group[0].events.Scan() {
			event := rows[sessions.Event](t, group[0].events.Text())[0]
			if _, has := event.Lambdas["ban-the-council"]; has && len(banned) == 0 {
				banned <- event
			}
		}
	}()
	u.run("runs", "pause", "demo")
	expect.Equal(t, "state", u.show("demo").State, sessions.StatePaused)
	u.run("runs", "ban", "demo", "the council")
	u.run("train", "--resume", "demo")
	update := <-banned
	u.run("runs", "stop", "demo")
	for range banned {
	}
	wantExit(t, exitOK, group...)
	expect.Equal(t, "state", u.show("demo").State, sessions.StateStopped)

	samples, err := u.open("demo").SamplesAt(update.Step)
	expect.NoError(t, err)
	expect.Equal(t, "samples of both processes", len(samples), 8)
	for _, sample := range samples {
		if _, judged := sample.Costs["ban-the-council"]; !judged {
			t.Errorf("the ban did not reach %+v", sample)
		}
		expect.Equal(t, "λ", sample.Lambdas, samples[0].Lambdas)
	}
}

func TestAKilledRankStopsTheOtherAndTheRunResumes(t *testing.T) {
	u := newUser(t)
	const mlSteps, cmdpSteps = 3, 24
	wantExit(t, exitOK, u.startGroup(2, u.trainArgs("unbroken", mlSteps, cmdpSteps))...)

	args := u.trainArgs("killed", mlSteps, cmdpSteps)
	for killed, state := range []sessions.State{sessions.StateInterrupted, sessions.StateFailed} {
		group := u.startGroup(2, args)
		group[0].reach(t, mlSteps+2+2*killed)
		expect.NoError(t, group[killed].Process.Kill())
		wantExit(t, exitFailure, group[1-killed])
		expect.Contains(t, lastLine(group[1-killed].stderr.String()), "reins: another process of the group was killed")
		_ = group[killed].Wait()
		expect.Equal(t, "state", u.show("killed").State, state)
		args = []string{"train", "--resume", "killed"}
	}
	saved := u.show("killed").Checkpoints
	expect.Equal(t, "the step that rank 0 saved", saved[len(saved)-1].Step, len(u.figures("killed")))
	wantExit(t, exitOK, u.startGroup(2, args)...)
	expect.Equal(t, "figures", u.figures("killed"), u.figures("unbroken"))
}

func TestASignalToAnyRankStopsAllAndFewerCanResume(t *testing.T) {
	u := newUser(t)
	group := u.startGroup(3, u.trainArgs("demo", endless, 1))
	group[0].reach(t, 2)
	expect.NoError(t, group[2].Process.Signal(syscall.SIGTERM))
	wantExit(t, exitOK, group...)
	last, err := u.open("demo").Checkpoint("last")
	expect.NoError(t, err)
	expect.Equal(t, "the step saved", last.Step, len(u.figures("demo")))
	expect.Equal(t, "documents that the others drew", last.DrawnByOthers, 2*2*last.Step)

	expect.NoError(t, u.start("train", "--resume", "demo").signalAt(t, last.Step+1, syscall.SIGTERM))
	updates := u.figures("demo")
	expect.Equal(t, "examples in three processes", updates[last.Step-1].Examples, 3*updates[last.Step].Examples)
}

func TestOneRanksFailureIsToldByAll(t *testing.T) {
	u := newUser(t)
	args := u.trainArgs("demo", 1, 1)
	group := u.startGroup(2, args, "REINS_HOME="+t.TempDir())
	wantExit(t, exitFailure, group...)
	expect.Contains(t, group[0].stderr.String(), "rank 1 failed", "REINS_HOME must be one folder")

	group = u.startGroup(2, args)
	wantExit(t, exitFailure, group...)
	expect.Contains(t, group[1].stderr.String(), "rank 0 failed", "choose another name")
}

func TestADetachedTrainerJoinsNoGroup(t *testing.T) {
	u := newUser(t)
	t.Setenv("RANK", "1")
	t.Setenv("WORLD_SIZE", "2")
	u.refused(exitUsage, "MASTER_ADDR is not set", u.trainArgs("demo", endless, 1)...)
	u.run(append(u.trainArgs("demo", endless, 1), "--detach")...)
	u.run("runs", "stop", "demo")
	expect.Equal(t, "state", u.show("demo").State, sessions.StateStopped)
}
