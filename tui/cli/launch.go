package cli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"reins/sessions"
)

// pollInterval spaces the looks at a run that another process is writing.
const pollInterval = 50 * time.Millisecond

// launch starts a run's trainer in a session of its own, where it outlives this
// process and its terminal. It returns once the trainer has taken the run.
func (a *app) launch(ctx context.Context, name string) error {
	run, err := a.engine.Store().Open(name)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	log, err := os.OpenFile(run.LogPath(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer log.Close()

	args := []string{"train", "--resume", name, "--device", a.options.Device}
	if a.options.Threads > 0 {
		args = append(args, "--threads", strconv.Itoa(a.options.Threads))
	}
	trainer := exec.Command(self, args...)
	// The child trains alone, even if a launcher put this process in a group.
	trainer.Env = append(os.Environ(), "RANK=0", "WORLD_SIZE=1")
	trainer.Stdout, trainer.Stderr = log, log
	trainer.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := trainer.Start(); err != nil {
		return fmt.Errorf("starting the trainer: %w", err)
	}
	// Waiting also reaps it, or a long-lived workbench would collect zombies.
	exited := make(chan error, 1)
	go func() { exited <- trainer.Wait() }()

	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-exited:
			if err != nil {
				return fmt.Errorf("the trainer of %s ended at once: %s", name, lastWords(run, err))
			}
			return nil
		case <-time.After(pollInterval):
			if status, err := run.Status(); err == nil && status.State.Live() {
				return nil
			}
		}
	}
}

// lastWords is the error that a trainer logged, or else how it ended.
func lastWords(run *sessions.Run, exit error) string {
	log, _ := os.ReadFile(run.LogPath())
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	if message, ok := strings.CutPrefix(lines[len(lines)-1], "reins: "); ok {
		return message
	}
	return fmt.Sprintf("%v (see %s)", exit, run.LogPath())
}
