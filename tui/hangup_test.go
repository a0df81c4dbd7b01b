package tui

import (
	"io"
	"os"
	"testing"
)

func TestAHangUpEndsTheWorkbenchAndInputDoesNot(t *testing.T) {
	terminal, keyboard, err := os.Pipe()
	must(t, err)
	defer terminal.Close()
	ctx, stop := untilHangUp(t.Context(), terminal)
	defer stop()
	_, err = keyboard.WriteString("keys")
	must(t, err)
	must(t, ctx.Err())
	must(t, keyboard.Close())
	<-ctx.Done()
	if typed, err := io.ReadAll(terminal); err != nil || string(typed) != "keys" {
		t.Fatalf("read %q and %v", typed, err)
	}
}
