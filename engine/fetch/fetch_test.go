package fetch

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"reins/engine/corpus"
	"reins/internal/expect"
	"reins/models/hub/hubtest"
)

// newsOnHub is laid out as CNN/DailyMail is, with one story a file, whose id is the file's name.
func newsOnHub(t *testing.T) *hubtest.StandIn {
	type row struct {
		Article    string `parquet:"article"`
		Highlights string `parquet:"highlights"`
		ID         string `parquet:"id"`
	}
	main := hubtest.Branch{Files: map[string]string{}, Card: `{"configs": [{"config_name": "1.0.0"}, {"config_name": "3.0.0", "data_files": [
		{"split": "train", "path": "3.0.0/train-*"}, {"split": "validation", "path": "3.0.0/validation-*"},
		{"split": "test", "path": "3.0.0/test-*"}, {"split": "hard", "path": "3.0.0/hard-*"}]}]}`}
	for _, name := range []string{"train-0", "train-1", "validation-0", "test-0", "hard-0"} {
		var file bytes.Buffer
		expect.NoError(t, parquet.Write(&file, []row{{"The ferry crews said the strike was for pay.", "Crews strike.", name}}))
		main.Files["3.0.0/"+name+".parquet"] = file.String()
	}
	t.Chdir(t.TempDir())
	return hubtest.NewStandIn(t, "abisee/cnn_dailymail", map[string]hubtest.Branch{"main": main})
}

func wantSplits(t *testing.T, dir, want string) {
	t.Helper()
	opened, err := corpus.Open(dir)
	expect.NoError(t, err)
	ids := map[string][]string{}
	for _, split := range opened.Splits() {
		documents, err := opened.Read(split)
		expect.NoError(t, err)
		for _, document := range documents {
			ids[split] = append(ids[split], document.ID)
		}
	}
	if got := fmt.Sprint(ids); got != want {
		t.Errorf("%s has %s, want %s", dir, got, want)
	}
}

const allOfNews = "map[test:[test-0] train:[train-0 train-1] valid:[validation-0]]"

func TestAFetchedFolderOpensAsACorpus(t *testing.T) {
	newsOnHub(t)
	got, err := Corpus(t.Context(), Request{Name: "cnndm"})
	expect.NoError(t, err)
	if got.Commit != hubtest.Commit("main") || got.Already || !slices.Equal(got.Others, []string{"hard"}) {
		t.Errorf("got %+v", got)
	}
	wantSplits(t, "cnndm", allOfNews)

	existing := t.TempDir()
	_, err = Corpus(t.Context(), Request{Name: "cnndm", Splits: []string{"validation", "test=hard"}, Folder: existing})
	expect.NoError(t, err)
	wantSplits(t, existing, "map[test:[hard-0] valid:[validation-0]]")
}

func TestOnlyAWholeFolderServesOffline(t *testing.T) {
	newsOnHub(t)
	_, err := Corpus(t.Context(), Request{Name: "cnndm"})
	expect.NoError(t, err)
	t.Setenv("HF_HUB_OFFLINE", "1")
	if got, err := Corpus(t.Context(), Request{Name: "cnndm"}); err != nil || !got.Already {
		t.Errorf("got %+v, %v", got, err)
	}
	_, err = Corpus(t.Context(), Request{Name: "cnndm", Folder: "other"})
	expect.Error(t, err, "HF_HUB_OFFLINE")
	_, err = Corpus(t.Context(), Request{Name: "cnndm", Config: "1.0.0"})
	expect.Error(t, err, "already holds")
	expect.NoError(t, os.Truncate(filepath.Join("cnndm", "test-00000-of-00001.parquet"), 5))
	_, err = Corpus(t.Context(), Request{Name: "cnndm"})
	expect.Error(t, err, "already holds")
}

func TestACutOrWrongDownloadLeavesNoCorpus(t *testing.T) {
	for words, content := range map[string]string{"unexpected EOF": "PAR1", "checksum": strings.Repeat("x", 1<<16)} {
		s := newsOnHub(t)
		s.OnStorage = func(w http.ResponseWriter, r *http.Request) bool {
			last := strings.Contains(r.URL.Path, "test-0")
			if last {
				fmt.Fprint(w, content)
			}
			return last
		}
		_, err := Corpus(t.Context(), Request{Name: "cnndm"})
		expect.Error(t, err, words)
		if left, _ := os.ReadDir("."); len(left) > 0 {
			t.Errorf("%v was left", left)
		}
		s.OnStorage = func(_ http.ResponseWriter, r *http.Request) bool {
			if resumed := r.Header.Get("Range") == "bytes=4-"; !strings.Contains(r.URL.Path, "test-0") || resumed != (content == "PAR1") {
				t.Errorf("after %q, asked for %s, range %q", words, r.URL.Path, r.Header.Get("Range"))
			}
			return false
		}
		_, err = Corpus(t.Context(), Request{Name: "cnndm"})
		expect.NoError(t, err)
		wantSplits(t, "cnndm", allOfNews)
	}
}

func TestAWrongFetchNamesItsCause(t *testing.T) {
	newsOnHub(t)
	for words, asked := range map[string]Request{
		"name cnndm, xsum":            {Name: "news"},
		"not a hub name":              {Name: "acme/a?b"},
		"acme/absent: not found":      {Name: "acme/absent"},
		"1.0.0, 3.0.0, with --config": {Name: "abisee/cnn_dailymail"},
		"test=hard":                   {Name: "cnndm", Splits: []string{"hard"}},
		`no split "easy", only hard,`: {Name: "cnndm", Splits: []string{"test=easy"}},
		"asked for twice":             {Name: "cnndm", Splits: []string{"valid", "dev"}},
	} {
		_, err := Corpus(t.Context(), asked)
		expect.Error(t, err, words)
	}
}
