package journey_test

import (
	"context"
	"encoding/base64"
	"io"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"reins/tui"
)

// patience only bounds a failure: nothing is asserted about speed.
const patience = time.Minute

// What a terminal sends for these keys.
const (
	enter       = "\r"
	tab         = "\t"
	clearField  = "\x15"
	showCommand = "\x18"
	up          = "\x1b[A"
	down        = "\x1b[B"
	left        = "\x1b[D"
	right       = "\x1b[C"
)

// terminal is an emulator with a workbench running in it.
type terminal struct {
	t        testing.TB
	keyboard io.Writer

	mutex  sync.Mutex
	screen *vt.Emulator
	// sent is all that the workbench has written.
	sent []byte

	closed   chan struct{}
	farewell string
	err      error
}

func open(t *testing.T, config tui.Config) *terminal { return openSized(t, config, 80, 24) }

func openSized(t testing.TB, config tui.Config, width, height int) *terminal {
	input, keyboard := io.Pipe()
	term := &terminal{t: t, keyboard: keyboard, screen: vt.NewEmulator(width, height), closed: make(chan struct{})}
	// The emulator blocks until its answers to queries are read.
	go func() { _, _ = io.Copy(io.Discard, term.screen) }()
	// Without a tty, Bubble Tea expects a line feed to return the carriage too.
	_, _ = term.screen.WriteString(ansi.SetModeLineFeedNewLine)

	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer close(term.closed)
		defer input.Close()
		term.farewell, term.err = tui.RunWith(ctx, config, tea.WithInput(input), tea.WithOutput(term),
			tea.WithWindowSize(width, height), tea.WithEnvironment([]string{"TERM=xterm-256color"}))
	}()
	t.Cleanup(func() { cancel(); <-term.closed })
	return term
}

func (term *terminal) Write(output []byte) (int, error) {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	term.sent = append(term.sent, output...)
	return term.screen.Write(output)
}

// clipboard is the text of the first OSC 52 sequence.
func (term *terminal) clipboard() string {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	_, rest, _ := strings.Cut(string(term.sent), "\x1b]52;c;")
	encoded, _, _ := strings.Cut(rest, "\a")
	text, _ := base64.StdEncoding.DecodeString(encoded)
	return string(text)
}

func (term *terminal) text() string {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	return term.screen.String()
}

func (term *terminal) press(keys ...string) {
	term.t.Helper()
	for _, key := range keys {
		if _, err := io.WriteString(term.keyboard, key); err != nil {
			term.t.Fatalf("the workbench has gone: %v", err)
		}
	}
}

func (term *terminal) paste(text string) {
	term.press(ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd)
}

// await waits for each text in turn to be on the screen.
func (term *terminal) await(texts ...string) {
	term.t.Helper()
	for _, text := range texts {
		term.awaitMatch(regexp.QuoteMeta(text))
	}
}

func (term *terminal) awaitMatch(pattern string) {
	term.t.Helper()
	wanted, deadline := regexp.MustCompile(pattern), time.Now().Add(patience)
	for !wanted.MatchString(term.text()) {
		if time.Now().After(deadline) {
			term.t.Fatalf("%s never came:\n%s", pattern, term.text())
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (term *terminal) quit() (farewell string) {
	term.t.Helper()
	term.press("q")
	select {
	case <-term.closed:
	case <-time.After(patience):
		term.t.Fatalf("q did not quit:\n%s", term.text())
	}
	if term.err != nil {
		term.t.Fatal(term.err)
	}
	return term.farewell
}
