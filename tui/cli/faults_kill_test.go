package cli

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"reins/internal/expect"
	"reins/sessions"
)

// killsVariable sets the number of kills.
const killsVariable = "REINS_TEST_KILLS"

// renamed is a train command with another --name.
func renamed(args []string, name string) []string {
	args = slices.Clone(args)
	args[slices.Index(args, "--name")+1] = name
	return args
}

// outcome is what a finished run has learned, without its times.
type outcome struct {
	Figures []sessions.Event
	Kept    *sessions.Kept
	// Weights holds a digest for each checkpoint.
	Weights map[int]string
}

func (u *user) outcome(name string) outcome {
	u.Helper()
	details, run := u.show(name), u.open(name)
	expect.Equal(u.T, "the state of "+name, details.State, sessions.StateFinished)
	found := outcome{Kept: details.Kept, Weights: map[int]string{}}
	events, err := run.Events()
	expect.NoError(u.T, err)
	for _, event := range events {
		if event.Seconds = 0; event.Kind == sessions.KindUpdate || event.Kind == sessions.KindValidation {
			found.Figures = append(found.Figures, event)
		}
	}
	for _, c := range details.Checkpoints {
		weights, err := os.ReadFile(run.WeightsPath(c.Step))
		expect.NoError(u.T, err)
		found.Weights[c.Step] = sessions.Digest(string(weights))
	}
	return found
}

// killAtRandom returns every event that the trainer printed, and whether it was still there to be killed.
// Two kills in three are aimed at some stage of a save, and the rest fall anywhere from the process's start on.
func (p *trainer) killAtRandom(t *testing.T, random *rand.Rand, dir string) (events []sessions.Event, killed bool) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	within := func(longest time.Duration) time.Duration { return time.Duration(random.Int64N(int64(longest))) }
	kind, countdown, files, delay := sessions.KindValidation, 1+random.IntN(2), 1+random.IntN(3), within(300*time.Microsecond)
	kill := func() {
		for ctx.Err() == nil && len(unfinished(dir)) < files {
			time.Sleep(50 * time.Microsecond)
		}
		time.Sleep(delay)
		_ = p.Process.Kill()
	}
	switch random.IntN(9) {
	case 0:
		countdown, files, delay = 0, 0, within(time.Second)
		go kill()
	case 1, 2:
		kind, files, delay = sessions.KindUpdate, 0, within(100*time.Millisecond)
	}
	for p.events.Scan() {
		event := rows[sessions.Event](t, p.events.Text())[0]
		if events = append(events, event); event.Kind != kind {
			continue
		}
		if countdown--; countdown == 0 {
			go kill()
		}
	}
	if err := p.Wait(); err != nil && p.ProcessState.Exited() {
		t.Fatalf("the trainer failed: %v\n%s", err, &p.stderr)
	}
	return events, !p.ProcessState.Exited()
}

// unfinished lists what a save leaves only while it is under way: drafts, and tensors without a description.
func unfinished(dir string) (files []string) {
	paths, _ := filepath.Glob(filepath.Join(dir, "checkpoints", "*"))
	for _, path := range paths {
		step, _, _ := strings.Cut(filepath.Base(path), ".")
		info, err := os.Stat(path)
		if err == nil && (strings.HasSuffix(path, ".tmp") || !slices.Contains(paths, filepath.Join(filepath.Dir(path), step+".json"))) {
			files = append(files, fmt.Sprint(path, info.ModTime()))
		}
	}
	return files
}

func TestKillsAtRandomMomentsLoseNoCheckpoint(t *testing.T) {
	wanted, err := strconv.Atoi(cmp.Or(os.Getenv(killsVariable), "4"))
	expect.NoError(t, err)
	u := newUser(t)
	args := u.trainArgs("unbroken", 6, 12)
	args = append(args, "--config", u.file("often.toml", strings.Replace(tinyConfig, "checks = 4", "checks = 6", 1)))
	u.run(args...)
	want := u.outcome("unbroken")

	random := rand.New(rand.NewPCG(7, 3))
	var kills, inSave, runs int
	for ; kills < wanted; runs++ {
		name := fmt.Sprint("killed-", runs)
		var saved int
		var left []string
		for command := renamed(args, name); ; {
			if kills == wanted {
				u.run(command...)
				break
			}
			events, killed := u.start(command...).killAtRandom(t, random, filepath.Join(u.home, "runs", name))
			if !killed {
				break
			}
			kills++
			run, err := sessions.Store{Home: u.home}.Open(name)
			if err != nil && command[1] != "--resume" {
				continue // It was killed before the run was made.
			}
			expect.NoError(t, err)
			command = []string{"train", "--resume", name}
			saved = wantNothingLost(t, run, saved, events)
			if now := unfinished(run.Dir); len(now) > 0 && !slices.Equal(now, left) {
				inSave, left = inSave+1, now
			}
		}
		expect.Equal(t, name, u.outcome(name), want)
		expect.Equal(t, "unfinished files", unfinished(u.open(name).Dir), nil)
	}
	t.Logf("%d kills of %d runs, %d of them inside a save", kills, runs, inSave)
}

// wantNothingLost takes the latest step saved before a trainer began, and returns the latest now.
func wantNothingLost(t *testing.T, run *sessions.Run, saved int, events []sessions.Event) int {
	t.Helper()
	finished := saved
	for i, event := range events {
		if event.Kind == sessions.KindResume {
			expect.Equal(t, "resumed from", event.Step, saved)
		}
		// A validation's checkpoint is finished once another event follows.
		if event.Kind == sessions.KindValidation && i < len(events)-1 {
			finished = event.Step
		}
	}
	damage, err := run.Damage()
	expect.NoError(t, err)
	last, _ := run.Checkpoint("last")
	if len(damage) > 0 || last.Step < finished {
		t.Fatalf("%s had finished checkpoint %d, and now has %d, with the damage %v", run.Name, finished, last.Step, damage)
	}
	return last.Step
}
