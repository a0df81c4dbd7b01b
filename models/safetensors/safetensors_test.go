package safetensors_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reins/models/safetensors"
)

func assemble(header string, data []byte) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), data)
}

func open(t *testing.T, content []byte) (*safetensors.File, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "weights.safetensors")
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
	file, err := safetensors.Open(path)
	if err == nil {
		t.Cleanup(func() { file.Close() })
	}
	return file, err
}

func sameBits(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) })
}

func drawTensor(t *rapid.T) safetensors.Tensor {
	shape, count := rapid.SliceOfN(rapid.IntRange(0, 4), 0, 3).Draw(t, "shape"), 1
	for _, extent := range shape {
		count *= extent
	}
	values := rapid.Map(rapid.Uint32(), math.Float32frombits)
	return safetensors.Tensor{Shape: shape, Data: rapid.SliceOfN(values, count, count).Draw(t, "data")}
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	for seed := range 50 {
		tensors := rapid.MapOf(rapid.String(), rapid.Custom(drawTensor)).Example(seed)
		metadata := rapid.MapOf(rapid.String(), rapid.String()).Example(seed)
		var written, again bytes.Buffer
		if err := errors.Join(safetensors.Write(&written, tensors, metadata), safetensors.Write(&again, tensors, metadata)); err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(written.Bytes(), again.Bytes()) {
			t.Errorf("seed %d: two writes differ", seed)
		}
		file, err := open(t, written.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(file.Names(), slices.Sorted(maps.Keys(tensors))) || !maps.Equal(file.Metadata(), metadata) {
			t.Errorf("seed %d: got the names %q and metadata %q", seed, file.Names(), file.Metadata())
		}
		for name, want := range tensors {
			if got, err := file.Read(name); err != nil || !slices.Equal(got.Shape, want.Shape) || !sameBits(got.Data, want.Data) {
				t.Errorf("seed %d: got %v, %v; want %v", seed, got, err, want)
			}
		}
	}
}

func TestWriteFollowsTheFormat(t *testing.T) {
	var got bytes.Buffer
	if err := safetensors.Write(&got, map[string]safetensors.Tensor{"one": {Data: []float32{1}}}, nil); err != nil {
		t.Fatal(err)
	}
	want := assemble(`{"one":{"dtype":"F32","shape":[],"data_offsets":[0,4]}} `, []byte{0, 0, 0x80, 0x3f})
	if !bytes.Equal(got.Bytes(), want) {
		t.Errorf("got %q, want %q", got.Bytes(), want)
	}
}

func TestWriteRefusesBeforeWriting(t *testing.T) {
	for name, tensor := range map[string]safetensors.Tensor{
		"short":        {Shape: []int{2, 2}, Data: make([]float32, 3)},
		"negative":     {Shape: []int{-1, -1}, Data: make([]float32, 1)},
		"__metadata__": {Data: make([]float32, 1)},
	} {
		var out bytes.Buffer
		err := safetensors.Write(&out, map[string]safetensors.Tensor{name: tensor}, nil)
		if err == nil || !strings.Contains(err.Error(), name) || out.Len() > 0 {
			t.Errorf("%s: wrote %d bytes, with the error %v", name, out.Len(), err)
		}
	}
}

func TestWriteReportsAFailingWriter(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	if err := safetensors.Write(writer, nil, nil); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestOtherTypes(t *testing.T) {
	data, _ := binary.Append(nil, binary.LittleEndian, struct {
		Half    [6]uint16
		Brain   [2]uint16
		Double  float64
		Integer int64
	}{[6]uint16{0x3c00, 0xc100, 0x7bff, 0x0001, 0x8000, 0xfc00}, [2]uint16{0x3f80, 0xc049}, 0.1, 7})
	file, err := open(t, assemble(`{
		"half":    {"dtype": "F16",  "shape": [6], "data_offsets": [0, 12]},
		"brain":   {"dtype": "BF16", "shape": [2], "data_offsets": [12, 16]},
		"double":  {"dtype": "F64",  "shape": [1], "data_offsets": [16, 24]},
		"integer": {"dtype": "I64",  "shape": [1], "data_offsets": [24, 32]}}`, data))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string][]float32{
		"half":   {1, -2.5, 65504, 0x1p-24, float32(math.Copysign(0, -1)), float32(math.Inf(-1))},
		"brain":  {1, -3.140625},
		"double": {0.1},
	} {
		if got, err := file.Read(name); err != nil || !sameBits(got.Data, want) {
			t.Errorf("%s: got %v, %v; want %v", name, got.Data, err, want)
		}
	}
	if !file.Has("integer") || file.Has("absent") {
		t.Error("Has disagrees with the header")
	}
	for name, words := range map[string]string{"integer": "I64", "absent": `weights.safetensors has no tensor "absent"`} {
		if _, err := file.Read(name); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got the error %v, want %q in it", name, err, words)
		}
	}
}

func TestALyingHeaderIsAnError(t *testing.T) {
	one := func(shape, offsets string, size int) []byte {
		return assemble(`{"w":{"dtype":"F32","shape":`+shape+`,"data_offsets":`+offsets+`}}`, make([]byte, size))
	}
	const four = `{"dtype":"F32","shape":[1],"data_offsets":[0,4]}`
	for _, c := range []struct {
		content []byte
		words   string
	}{
		{nil, "only 0 bytes"},
		{[]byte("version https://git-lfs"), "claims a header"},
		{bytes.Repeat([]byte{0xff}, 16), "claims a header"},
		{assemble("[]", nil), "not a JSON object"},
		{assemble("null", nil), "not a JSON object"},
		{assemble(`{"__metadata__":{"step":1}}`, nil), "metadata"},
		{assemble(`{"a":`+four+`,"b":`+four+`}`, make([]byte, 8)), `"b" begins at byte 0, not 4`},
		{one("[2]", "[0,8]", 5), "describes 8 bytes of data, but it holds 5"},
		{one("[2]", "[0,8]", 9), "but it holds 9"},
		{one("[3]", "[0,8]", 8), "takes 12 bytes, not 8"},
		{one("[1]", "[4,8]", 8), "begins at byte 4"},
		{one("[1]", "[4,0]", 4), "impossible offsets"},
		{one("[1]", "[4]", 4), "impossible offsets"},
		{one("[-1,-1]", "[0,4]", 4), "impossible shape"},
		{one("[4294967296,4294967296]", "[0,0]", 0), "impossible shape"},
	} {
		_, err := open(t, c.content)
		if err == nil || !strings.Contains(err.Error(), c.words) || !strings.Contains(err.Error(), "weights.safetensors") {
			t.Errorf("%q: got the error %v, want the file's name and %q", c.content, err, c.words)
		}
	}
}

func TestHalvingRoundsToTheNearestAndKeepsTheRest(t *testing.T) {
	const step = 1.0 / 128 // between neighbours, from 1 to 2
	nan, infinite := float32(math.NaN()), float32(math.Inf(-1))
	given := []float32{1 + step/4, 1 + 3*step/4, 1 + step/2, 1 + 3*step/2, -2.5, 0, infinite, nan}
	want := []float32{1, 1 + step, 1, 1 + 2*step, -2.5, 0, infinite, nan}
	var whole, half bytes.Buffer
	if err := safetensors.Write(&whole, map[string]safetensors.Tensor{"w": {Shape: []int{2, 4}, Data: given}}, map[string]string{"base": "b"}); err != nil {
		t.Fatal(err)
	}
	file, err := safetensors.Parse("whole", whole.Bytes())
	if err == nil {
		err = safetensors.Halve(&half, file)
	}
	if err == nil {
		file, err = safetensors.Parse("half", half.Bytes())
	}
	if err != nil {
		t.Fatal(err)
	}
	got, err := file.Read("w")
	if err != nil || !sameBits(got.Data, want) || !slices.Equal(got.Shape, []int{2, 4}) || file.Metadata()["base"] != "b" {
		t.Errorf("got %v and %v (%v), want %v", got, file.Metadata(), err, want)
	}
}
