package tui

import (
	"context"
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// untilHangUp returns a context that ends when a terminal closes. SIGHUP is not
// enough: it goes to the session's leader, and make, for one, does not pass it on.
func untilHangUp(parent context.Context, terminal *os.File) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	// Asked for no event, poll reports only a hang-up, and leaves the input alone.
	watched := []unix.PollFd{{Fd: int32(terminal.Fd())}}
	go func() {
		const milliseconds = 1000
		for ctx.Err() == nil {
			events, err := unix.Poll(watched, milliseconds)
			if err == nil && watched[0].Revents&unix.POLLHUP != 0 {
				cancel()
			} else if events > 0 || err != nil && !errors.Is(err, unix.EINTR) {
				return // it cannot be polled
			}
		}
	}()
	return ctx, cancel
}
