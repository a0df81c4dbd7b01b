package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/charmbracelet/x/ansi"

	"reins/engine/control"
	"reins/tui/internal/plain"
)

const (
	// redrawInterval spaces the redrawings of a terminal's progress line.
	redrawInterval = 100 * time.Millisecond
	// lineInterval spaces lines of progress that stay, as they do in a log.
	lineInterval = 10 * time.Second
)

// progress reports slow work: on a terminal in one line that is overwritten, and
// elsewhere in an occasional line for each activity.
func (c *console) progress(p control.Progress) {
	if p.Warning != "" {
		c.sayf("warning: %s", p.Warning)
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if p.Activity == "" {
		c.eraseProgress()
		return
	}
	width, _ := terminalWidth(c.stderr)
	redraw := width > 0 && os.Getenv("TERM") != "dumb"
	interval := lineInterval
	if redraw {
		interval = redrawInterval
	}
	if last, seen := c.progressAt[p.Activity]; seen && c.now().Sub(last) < interval {
		return
	}
	c.progressAt[p.Activity] = c.now()
	line := plain.Line(describeProgress(p))
	if !redraw {
		fmt.Fprintln(c.stderr, line)
		return
	}
	// A line that wraps could not be overwritten.
	fmt.Fprint(c.stderr, "\r"+ansi.Truncate(line, width-1, "…")+ansi.EraseLineRight)
	c.progressShown = true
}

func describeProgress(p control.Progress) string {
	const megabyte = 1e6
	switch {
	case p.Bytes && p.Total > 0:
		return fmt.Sprintf("%s: %.1f of %.1f MB", p.Activity, float64(p.Done)/megabyte, float64(p.Total)/megabyte)
	case p.Bytes:
		return fmt.Sprintf("%s: %.1f MB", p.Activity, float64(p.Done)/megabyte)
	case p.Total > 0:
		return fmt.Sprintf("%s: %d of %d", p.Activity, p.Done, p.Total)
	}
	return p.Activity
}

func (c *console) clearProgress() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.eraseProgress()
}

// eraseProgress needs the mutex held.
func (c *console) eraseProgress() {
	if c.progressShown {
		fmt.Fprint(c.stderr, "\r"+ansi.EraseLineRight)
		c.progressShown = false
	}
}
