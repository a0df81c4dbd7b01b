package safetensors

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
)

const (
	dataAlignment   = 8 // lets readers map the data in place
	writeBufferSize = 256 << 10
)

// Write stores tensors as F32. The same arguments always give the same bytes,
// and nothing is written if they are invalid. The metadata may be nil.
func Write(w io.Writer, tensors map[string]Tensor, metadata map[string]string) error {
	names := slices.Sorted(maps.Keys(tensors))
	header, err := encodeHeader(names, tensors, metadata)
	if err != nil {
		return err
	}
	// A bufio.Writer keeps its first error for Flush.
	out := bufio.NewWriterSize(w, writeBufferSize)
	_, _ = out.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(header))))
	_, _ = out.Write(header)
	for _, name := range names {
		for _, value := range tensors[name].Data {
			_, _ = out.Write(binary.LittleEndian.AppendUint32(out.AvailableBuffer(), math.Float32bits(value)))
		}
	}
	return out.Flush()
}

func encodeHeader(names []string, tensors map[string]Tensor, metadata map[string]string) ([]byte, error) {
	fields := make(map[string]any, len(names)+1) // the format mixes entries and metadata in one object
	if len(metadata) > 0 {
		fields[metadataKey] = metadata
	}
	var offset int64
	for _, name := range names {
		if name == metadataKey {
			return nil, fmt.Errorf("tensor %q: the format reserves that name", name)
		}
		tensor := tensors[name]
		count, err := elementCount(tensor.Shape)
		if err != nil || count != int64(len(tensor.Data)) {
			return nil, fmt.Errorf("tensor %q: %d values do not make the shape %v", name, len(tensor.Data), tensor.Shape)
		}
		end := offset + count*f32.width()
		shape := append([]int{}, tensor.Shape...) // a scalar's must be [], not null
		fields[name] = entry{DType: f32, Shape: shape, Offsets: []int64{offset, end}}
		offset = end
	}
	header, err := json.Marshal(fields)
	for len(header)%dataAlignment != 0 {
		header = append(header, ' ')
	}
	return header, err
}
