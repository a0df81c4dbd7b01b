package sessions

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"
)

// Writer is the one process's right to write a run. Append, AppendSamples and
// SetStatus may be called from several goroutines.
type Writer struct {
	run                            *Run
	lock                           folderLock
	events, samples, index, pinned *os.File
	samplesMutex, statusMutex      sync.Mutex
}

// Lock makes the caller the run's writer, or returns ErrLocked. It clears away
// what a killed trainer left: a torn last line, unfinished files, unread commands.
func (r *Run) Lock() (*Writer, error) {
	lock, err := r.acquire()
	if err != nil {
		return nil, err
	}
	w := &Writer{run: r, lock: lock}
	if err := w.open(); err != nil {
		_ = w.Close()
		return nil, err
	}
	return w, nil
}

func (w *Writer) open() (err error) {
	for name, file := range map[string]**os.File{eventsFile: &w.events, samplesFile: &w.samples, indexFile: &w.index, pinnedFile: &w.pinned} {
		if *file, err = openForAppending(w.run.path(name)); err != nil {
			return err
		}
	}
	if _, err := w.Commands(); err != nil {
		return err
	}
	if err := removeIfAny(w.run.path(statusFile + draftSuffix)); err != nil {
		return err
	}
	return w.run.removeUnfinishedCheckpoints()
}

// openForAppending opens a JSON Lines file and cuts off a torn last line.
func openForAppending(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	if err := cutTornLine(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func cutTornLine(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	block := make([]byte, 4096)
	for end := info.Size(); end > 0; {
		start := max(0, end-int64(len(block)))
		if _, err := file.ReadAt(block[:end-start], start); err != nil {
			return err
		}
		if newline := bytes.LastIndexByte(block[:end-start], '\n'); newline >= 0 {
			return file.Truncate(start + int64(newline) + 1)
		}
		end = start
	}
	return file.Truncate(0)
}

// Append records an event. Readers see it at once.
func (w *Writer) Append(event Event) error {
	if event.Kind == KindResume {
		if err := w.markResume(event.Step); err != nil {
			return err
		}
	}
	return appendLines(w.events, []Event{event})
}

func appendLines[T any](file *os.File, records []T) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, record := range records {
		if err := encoder.Encode(record); err != nil {
			return fmt.Errorf("writing %s: %w", file.Name(), err)
		}
	}
	if _, err := file.Write(lines.Bytes()); err != nil {
		// A full disk takes part of a line, which the next one must not be joined to.
		_ = cutTornLine(file)
		return err
	}
	return nil
}

// SetStatus replaces the run's status and stamps it with the time. It does not
// wait for the disk, so it can be called at every step.
func (w *Writer) SetStatus(status Status) error {
	w.statusMutex.Lock()
	defer w.statusMutex.Unlock()
	path := w.run.path(statusFile)
	status.Updated = time.Now().UTC()
	text, err := json.Marshal(status)
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	text = append(text, '\n')
	if err = os.WriteFile(path+draftSuffix, text, 0o666); err == nil {
		return os.Rename(path+draftSuffix, path)
	}
	_ = os.Remove(path + draftSuffix)
	// A full disk has no room for a draft, and the run must still be able to say how it ended.
	if !status.State.Live() && overwrite(path, text) == nil {
		return nil
	}
	return failedWrite(path, err)
}

// overwrite puts text in the room that a file already has.
func overwrite(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err = file.Write(text); err == nil {
		err = file.Truncate(int64(len(text)))
	}
	return errors.Join(err, file.Close())
}

// Close gives up the run. If its status is still live, it then reads as interrupted.
func (w *Writer) Close() error {
	var errs []error
	for _, file := range []*os.File{w.events, w.samples, w.index, w.pinned} {
		if file == nil {
			continue
		}
		if err := file.Close(); !errors.Is(err, os.ErrClosed) {
			errs = append(errs, err)
		}
	}
	return errors.Join(append(errs, w.lock.release())...)
}
