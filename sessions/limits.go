package sessions

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"reins/internal/limited"
)

// The limits on what is read, in bytes. Each is far above what reins writes.
const (
	// largestSettings also holds for a status and for a checkpoint's description.
	largestSettings = 1 << 20
	// largestFile holds for every other file that is read whole.
	largestFile = 256 << 20
	// longestLine holds for events and samples, whose files may have any size.
	longestLine = 16 << 20
)

var errTooLong = fmt.Errorf("it is over %d MiB long", longestLine>>20)

func readFile(path string, limit int64) ([]byte, error) { return limited.ReadFile(path, limit) }

// readLine returns the next line, which holds until the next read, and its size. One
// above longestLine is passed over and comes as nil. Without a newline, the error is io.EOF.
func readLine(from *bufio.Reader) (line []byte, size int64, err error) {
	line, err = from.ReadSlice('\n')
	size = int64(len(line))
	if errors.Is(err, bufio.ErrBufferFull) {
		line = slices.Clone(line)
	}
	for errors.Is(err, bufio.ErrBufferFull) {
		var more []byte
		more, err = from.ReadSlice('\n')
		if size += int64(len(more)); size <= longestLine {
			line = append(line, more...)
		} else {
			line = nil
		}
	}
	return line, size, err
}

// decodeLine takes what readLine returned.
func decodeLine(line []byte, into any) error {
	if line == nil {
		return errTooLong
	}
	return json.Unmarshal(line, into)
}
