package cli

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// echoInterval is how soon a repeated signal counts as the same one: timeout(1)
// and make signal a process both directly and through its group.
const echoInterval = 250 * time.Millisecond

// stopOnSignal returns a context that Ctrl-C, SIGTERM or a closed terminal
// cancels. A second signal ends the process at once.
func (c *console) stopOnSignal(parent context.Context) (ctx context.Context, release func()) {
	ctx, cancel := context.WithCancel(parent)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// Ctrl-C also ends a pipe's reader, and writing to it must not end the saving.
	brokenPipe := make(chan os.Signal, 1)

	var watchers sync.WaitGroup
	watchers.Go(func() {
		var first time.Time
		for received := range signals {
			if first.IsZero() {
				first = time.Now()
				signal.Notify(brokenPipe, syscall.SIGPIPE)
				cancel()
				// A blocked stream must not keep the second signal from being heard.
				watchers.Go(func() { c.sayf("saving and stopping; a second Ctrl-C quits without saving") })
			} else if received != syscall.SIGHUP && time.Since(first) > echoInterval {
				os.Exit(128 + int(received.(syscall.Signal)))
			}
		}
	})
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
		watchers.Wait()
		signal.Stop(brokenPipe)
		cancel()
	}
}
