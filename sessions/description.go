package sessions

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"reins/internal/limited"
)

const checksumKey = "checksum"

// castagnoli is the CRC that processors compute faster than a disk writes.
var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// description is a checkpoint's JSON file. One from an earlier reins has only the Checkpoint.
type description struct {
	Checkpoint
	Weights   *fileSum `json:"weights,omitempty"`
	Optimizer *fileSum `json:"optimizer,omitempty"`
	// Checksum covers every other key, known or not.
	Checksum string `json:"checksum,omitempty"`
}

// fileSum is the size and checksum of what has been written to it.
type fileSum struct {
	Bytes  int64  `json:"bytes"`
	CRC32C uint32 `json:"crc32c"`
}

func (s *fileSum) Write(p []byte) (int, error) {
	s.Bytes, s.CRC32C = s.Bytes+int64(len(p)), crc32.Update(s.CRC32C, castagnoli, p)
	return len(p), nil
}

// of sums what write writes.
func (s *fileSum) of(write func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error { return write(io.MultiWriter(w, s)) }
}

func (d *description) write(w io.Writer) error {
	text, err := json.Marshal(d)
	if err != nil {
		return err
	}
	sealed := *d
	if sealed.Checksum, err = checksumOf(text); err != nil {
		return err
	}
	if text, err = json.MarshalIndent(sealed, "", "  "); err != nil {
		return err
	}
	return writeBytes(append(text, '\n'))(w)
}

// checksumOf does not depend on the spacing of a description, nor on the order of its keys.
func checksumOf(text []byte) (string, error) {
	var keys map[string]json.RawMessage
	if err := json.Unmarshal(text, &keys); err != nil {
		return "", err
	}
	delete(keys, checksumKey)
	canonical, err := json.Marshal(keys)
	return fmt.Sprintf("%08x", crc32.Checksum(canonical, castagnoli)), err
}

func parseDescription(text []byte, step int) (d description, err error) {
	if err := json.Unmarshal(text, &d); err != nil {
		return d, fmt.Errorf("cannot be read (%w)", err)
	}
	if sum, err := checksumOf(text); d.Checksum != "" && (err != nil || sum != d.Checksum) {
		return d, errChecksum
	}
	if d.Step != step {
		return d, fmt.Errorf("describes step %d", d.Step)
	}
	return d, nil
}

// describe reads a checkpoint's description. The error is fs.ErrNotExist if there is none.
func (r *Run) describe(step int) (description, error) {
	path := r.checkpointPath(step, descriptionSuffix)
	text, err := readFile(path, largestSettings)
	if errors.Is(err, limited.ErrTooLarge) {
		return description{}, r.damaged(step, path, limited.ErrTooLarge)
	}
	if err != nil {
		return description{}, err
	}
	d, err := parseDescription(text, step)
	if err != nil {
		return description{}, r.damaged(step, path, err)
	}
	return d, nil
}
