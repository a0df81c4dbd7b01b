package sessions

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"reins/internal/limited"
)

// The contents of a run's folder.
const (
	settingsFile   = "settings.toml"
	statusFile     = "status.json"
	eventsFile     = "events.jsonl"
	samplesFile    = "samples.jsonl"
	indexFile      = "samples.index.jsonl"
	phrasesFile    = "phrases.json"
	editsFile      = "edits.json"
	changesFile    = "changes.json"
	pinsFile       = "pins.json"
	pinnedFile     = "pinned.jsonl"
	amendLockFile  = "amend.lock"
	logFile        = "train.log"
	writerLockFile = "writer.lock"
	aliveLockFile  = "alive.lock"
	checkpointsDir = "checkpoints"
	commandsDir    = "commands"
)

// Run is one training run. Its methods read the folder afresh at every call.
type Run struct {
	Name, Dir string
	Settings  Settings
	// Err is set by Store.List on a run whose settings cannot be read.
	Err error
}

func (r *Run) path(name string) string { return filepath.Join(r.Dir, name) }

// LogPath is where a detached trainer's output goes.
func (r *Run) LogPath() string { return r.path(logFile) }

func (r *Run) readSettings() error {
	path := r.path(settingsFile)
	text, err := readFile(path, largestSettings)
	if err != nil {
		return fmt.Errorf("run %q is damaged: %w", r.Name, err)
	}
	if err := checkFormat(path, text); err != nil {
		return err
	}
	// Unknown keys pass, since a later version may add some within this format.
	if err := toml.Unmarshal(text, &r.Settings); err != nil {
		return locateTOMLError(path, err)
	}
	if r.Settings.Format < 1 {
		return fmt.Errorf("run %q is damaged: %s names no format", r.Name, path)
	}
	// A copied or renamed folder goes by its new name.
	r.Settings.Name = r.Name
	return nil
}

// Live reports whether a run in this state has a trainer.
func (s State) Live() bool {
	return s == StateStarting || s == StateTraining || s == StatePaused
}

// Status returns what the run is doing, or StateInterrupted if its trainer
// went away without a last word.
func (r *Run) Status() (Status, error) {
	status, err := r.readStatus()
	if err != nil || !status.State.Live() {
		return status, err
	}
	err = ifAbandoned(r.Dir, func() (err error) {
		// The trainer may have ended properly since the first reading.
		if status, err = r.readStatus(); status.State.Live() {
			status.State, status.Activity, status.SecondsLeft = StateInterrupted, "", 0
		}
		return err
	})
	return status, err
}

func (r *Run) readStatus() (Status, error) {
	text, err := readFile(r.path(statusFile), largestSettings)
	if errors.Is(err, fs.ErrNotExist) {
		return Status{State: StateNew}, nil
	}
	if err != nil && !errors.Is(err, limited.ErrTooLarge) {
		return Status{}, err
	}
	var status Status
	if json.Unmarshal(text, &status) != nil {
		// The file is never synced, so a power cut can leave anything in it. Resuming needs none of it.
		status = Status{State: StateInterrupted}
	}
	return status, nil
}
