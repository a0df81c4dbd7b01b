package corpus

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

// file is one file of a corpus.
type file struct {
	origin
	folder fs.FS
	name   string
	format format
	split  string // "" outside a folder of splits
}

// newFile reports false for a name of no known format.
func newFile(folder fs.FS, name, shown string) (file, bool) {
	plain := withoutGzip(name)
	kind, known := formatOf(plain)
	from := origin{shown: shown, stem: strings.TrimSuffix(plain, path.Ext(plain))}
	return file{origin: from, folder: folder, name: name, format: kind}, known
}

func withoutGzip(name string) string {
	if extension := path.Ext(name); strings.EqualFold(extension, ".gz") {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

func (f file) read() ([]Document, error) {
	content, err := f.load()
	if err != nil {
		return nil, err
	}
	return f.format.parse(f.origin, content)
}

func (f file) load() ([]byte, error) {
	content, err := fs.ReadFile(f.folder, f.name)
	if err != nil {
		return nil, readError(f.shown, err)
	}
	return decompress(f.shown, content)
}

func loadStream(name string, r io.Reader) ([]byte, error) {
	content, err := io.ReadAll(r)
	if err != nil {
		return nil, readError(name, err)
	}
	return decompress(name, content)
}

// decompress goes by the content and not the name, since a pipe has no name
// and a browser may unpack a download without renaming it.
func decompress(name string, content []byte) ([]byte, error) {
	if !bytes.HasPrefix(content, []byte{0x1f, 0x8b}) {
		return content, nil
	}
	reader, err := gzip.NewReader(bytes.NewReader(content))
	if err == nil {
		content, err = io.ReadAll(reader)
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("%s is cut short: its gzip data ends early", name)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w", name, err)
	}
	return content, nil
}

// missingError is [fs.ErrNotExist] in a plain sentence.
type missingError struct{ name string }

func (e missingError) Error() string { return e.name + " does not exist" }
func (e missingError) Unwrap() error { return fs.ErrNotExist }

func readError(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return missingError{name}
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}
