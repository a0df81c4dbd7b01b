package sessions_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"reins/sessions"
)

var placeOne = sessions.Place{
	Tab: "Compare", Corpus: "/data/news", Split: "valid", Document: "ferry", Run: "demo",
	Compare: sessions.ComparePlace{Model: "demo@last", Second: "demo@ml", Strict: true, Columns: []sessions.CompareColumn{
		{Length: 2, Abstractiveness: 3}, {Words: 40, Entities: []string{"Port Ellen"}},
	}},
}

func TestAPlaceOfFormatOneIsReadAndWrittenWhole(t *testing.T) {
	fixture, store := sessions.Store{Home: filepath.Join("testdata", "place1")}, sessions.Store{Home: filepath.Join(t.TempDir(), "new")}
	must(t, store.KeepPlace(placeOne))
	for _, s := range []sessions.Store{fixture, store} {
		if got := s.Place(); !reflect.DeepEqual(got, placeOne) {
			t.Errorf("%s holds %+v", s.Home, got)
		}
	}
	if entries, _ := os.ReadDir(store.Home); len(entries) != 1 {
		t.Errorf("the home holds %v", entries)
	}
}

func TestADamagedPlaceIsReplacedAndANewerOneIsNot(t *testing.T) {
	for content, newer := range map[string]bool{
		"": false, `{"format": 1, "tab": "Ru`: false, `{"format": 1, "tab": "Runs", "run": 7}`: false, `{"tab": "Runs"}`: false,
		`{"format": 2, "tab": "Runs"}`: true, `{"format": 2, "tab": {"name": "Runs"}}`: true,
	} {
		store := sessions.Store{Home: t.TempDir()}
		path := filepath.Join(store.Home, "workbench.json")
		must(t, os.WriteFile(path, []byte(content), 0o666))
		if got := store.Place(); !reflect.DeepEqual(got, sessions.Place{}) {
			t.Errorf("%q was read as %+v", content, got)
		}
		if err := store.KeepPlace(placeOne); (err != nil) != newer || (contents(t, path) == content) != newer {
			t.Errorf("keeping a place over %q gave %v and left %q", content, err, contents(t, path))
		}
	}
}
