// Package safetensors reads and writes weights in the safetensors format: the
// length of a JSON header as eight little-endian bytes, the header, and then
// the tensors' bytes, little-endian and in row-major order.
//
// It is not part of the API that reins offers to other programs.
package safetensors

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
)

// Tensor is an array in row-major order. A scalar has an empty Shape.
type Tensor struct {
	Shape []int
	Data  []float32
}

// File is an open safetensors file. It is safe for concurrent use.
type File struct {
	name   string
	data   io.ReaderAt
	header header
}

// Open opens a file and checks that its header describes its contents.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	var opened *File
	info, err := file.Stat()
	if err == nil {
		opened, err = newFile(path, file, info.Size())
	}
	if err != nil {
		_ = file.Close()
	}
	return opened, err
}

// Parse is Open for a file's contents. The name is for errors.
func Parse(name string, contents []byte) (*File, error) {
	return newFile(name, bytes.NewReader(contents), int64(len(contents)))
}

func newFile(name string, data io.ReaderAt, size int64) (*File, error) {
	header, err := readHeader(io.NewSectionReader(data, 0, size))
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid safetensors file: %w", name, err)
	}
	return &File{name: name, data: data, header: header}, nil
}

// Names returns the names of the tensors, sorted.
func (f *File) Names() []string { return slices.Sorted(maps.Keys(f.header.entries)) }

// Has reports whether the file holds a tensor of that name.
func (f *File) Has(name string) bool {
	_, ok := f.header.entries[name]
	return ok
}

// Metadata returns the notes that the writer left in the header.
func (f *File) Metadata() map[string]string { return maps.Clone(f.header.metadata) }

// Read returns a tensor stored as F32, F16, BF16 or F64.
func (f *File) Read(name string) (Tensor, error) {
	entry, ok := f.header.entries[name]
	if !ok {
		return Tensor{}, fmt.Errorf("%s has no tensor %q", f.name, name)
	}
	data, err := readFloats(f.data, f.header.dataStart+entry.begin(), entry.size(), entry.DType)
	if err != nil {
		return Tensor{}, fmt.Errorf("%s: tensor %q: %w", f.name, name, err)
	}
	return Tensor{Shape: slices.Clone(entry.Shape), Data: data}, nil
}

// Close releases the file. Tensors already read stay valid.
func (f *File) Close() error {
	if file, ok := f.data.(io.Closer); ok {
		return file.Close()
	}
	return nil
}
