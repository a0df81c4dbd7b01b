package export

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
)

// ErrOccupied is the refusal to overwrite a file that is someone's own work.
var ErrOccupied = errors.New("is already there, and is not an earlier export or has been edited")

// How much of an earlier file is read to know it: the first line of records, or all of a stamped one.
const headBytes, stampedBytes = 64 << 10, 256 << 20

// Destination is a file, or for TensorBoard a folder.
type Destination struct {
	Path, Format string
	// Replace allows overwriting a file that is not an earlier export.
	Replace bool
}

// Check returns the error that Save would have for the destination itself, and leaves nothing behind.
func (d Destination) Check() error {
	if d.Format == TensorBoard {
		return checkFolder(d.Path)
	}
	f, err := formatNamed(d.Format)
	if err != nil {
		return err
	}
	info, err := os.Stat(d.Path)
	switch {
	case namesFolder(d.Path), err == nil && info.IsDir():
		return fmt.Errorf("%s is written as one file, and %s names a folder", d.Format, d.Path)
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not an ordinary file", d.Path)
	case info.Size() > 0 && !d.Replace && !f.wrote(d.Path):
		return fmt.Errorf("%s %w", d.Path, ErrOccupied)
	}
	return probe(filepath.Dir(behindLinks(d.Path)))
}

// Save writes the results. Each file appears whole or not at all.
func (d Destination) Save(r Results) error {
	if err := d.Check(); err != nil {
		return err
	}
	if d.Format == TensorBoard {
		return saveLogs(d.Path, r.Logs)
	}
	content, err := Render(r, d.Format)
	if err != nil {
		return err
	}
	f, _ := formatNamed(d.Format) // Render has found it
	err = replaceFile(d.Path, append(content, f.stamp(content)...))
	if err == nil && f.comment == "" {
		keepReceipt(d.Path, content)
	}
	return err
}

// saveLogs replaces only its own file in each log's folder, so other runs can share the folder.
func saveLogs(folder string, logs []Log) error {
	if len(logs) == 0 {
		return errors.New("there is nothing that TensorBoard could show")
	}
	now := time.Now()
	for i, name := range distinct(each(logs, func(log Log) string { return FileName(log.Name) })) {
		if err := os.MkdirAll(filepath.Join(folder, name), 0o777); err != nil {
			return err
		}
		if err := replaceFile(filepath.Join(folder, name, eventsFile), encodeLog(logs[i], now)); err != nil {
			return err
		}
	}
	return nil
}

func replaceFile(path string, content []byte) error {
	target := behindLinks(path)
	if err := renameio.WriteFile(target, content, 0o666, renameio.WithTempDir(filepath.Dir(target))); err != nil {
		return fmt.Errorf("writing %s: %w", path, cause(err))
	}
	return nil
}

// behindLinks finds the file to replace, so that a link to it stays a link.
func behindLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// checkFolder accepts a folder that can be written in, or made.
func checkFolder(path string) error {
	path = filepath.Clean(path)
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist) && filepath.Dir(path) != path:
		return checkFolder(filepath.Dir(path))
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("event files go in a folder, and %s is a file", path)
	}
	return probe(path)
}

func probe(folder string) error {
	file, err := os.CreateTemp(folder, ".reins-")
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no folder %s", folder)
	}
	if err != nil {
		return fmt.Errorf("cannot write in the folder %s: %w", folder, cause(err))
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// cause leaves out the name of a temporary file.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

// wrote reports whether a file is an earlier export in this format.
func (f format) wrote(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	limit, known := int64(stampedBytes), f.isStamped
	if f.isOurs != nil {
		limit, known = headBytes, func(head []byte) bool { return f.isOurs(head) && !editedSinceReceipt(path) }
	}
	content, err := io.ReadAll(io.LimitReader(file, limit))
	return err == nil && known(content)
}
