package corpus_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"reins/engine/corpus"
)

func TestReadPairsFromAFileOrStandardInput(t *testing.T) {
	path := fileOf(t, "pairs.jsonl.gz", gzipped(t, `{"id": 7, "candidate": "a\nb", "reference": "c", "document": "d"}
{"candidate": "", "references": ["e", "f"]}
{"candidate": "g", "document": "h"}`))
	want := []corpus.Pair{
		{ID: "7", Candidate: "a\nb", References: []string{"c"}, Document: "d"},
		{ID: "2", References: []string{"e", "f"}},
		{ID: "3", Candidate: "g", Document: "h"},
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	original := os.Stdin
	os.Stdin = file
	defer func() { os.Stdin = original }()

	for _, source := range []string{path, "-"} {
		if got, err := corpus.ReadPairs(source); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, %v", source, got, err)
		}
	}
}

func TestReadPairsRefusesWhatCannotBeScored(t *testing.T) {
	for row, want := range map[string]string{
		`{"prediction": "a", "reference": "b"}`: `line 1: the row has no "candidate", only "prediction" and "reference"`,
		`{"candidate": null, "reference": "b"}`: `line 1: the row has no "candidate"`,
		`{"candidate": "a", "references": []}`:  "to score its candidate against",
	} {
		_, err := corpus.ReadPairs(fileOf(t, "pairs.jsonl", row))
		checkError(t, err, want)
	}
	_, err := corpus.ReadPairs(filepath.Join(t.TempDir(), "gone.jsonl"))
	checkError(t, err, "gone.jsonl does not exist")
}
