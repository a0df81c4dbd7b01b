package sessions

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Command is something that a reader asks of a run's trainer.
type Command string

// The commands. A trainer obeys them between steps.
const (
	CommandPause    Command = "pause"
	CommandContinue Command = "continue"
	CommandStop     Command = "stop"
)

func (c Command) known() bool {
	return c == CommandPause || c == CommandContinue || c == CommandStop
}

// Send leaves a command for the run's trainer. A trainer that starts later ignores it.
func (r *Run) Send(command Command) error {
	if !command.known() {
		return fmt.Errorf("there is no command %q", command)
	}
	dir := r.path(commandsDir)
	if err := makeDir(dir); err != nil {
		return err
	}
	// The name is the whole message, so it cannot be read half written.
	name := fmt.Sprintf("%020d-%s.%s", time.Now().UnixNano(), rand.Text()[:8], command)
	return os.WriteFile(filepath.Join(dir, name), nil, 0o666)
}

// Commands takes the pending commands, oldest first.
func (w *Writer) Commands() ([]Command, error) {
	dir := w.run.path(commandsDir)
	entries, err := readDirIfAny(dir)
	if err != nil {
		return nil, err
	}
	var commands []Command
	for _, entry := range entries {
		command := Command(strings.TrimPrefix(filepath.Ext(entry.Name()), "."))
		if !command.known() {
			continue
		}
		if err := removeIfAny(filepath.Join(dir, entry.Name())); err != nil {
			return commands, err
		}
		commands = append(commands, command)
	}
	return commands, nil
}
