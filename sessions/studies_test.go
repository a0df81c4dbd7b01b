package sessions_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reins/sessions"
)

// fixtureStudy is a copy of the study in testdata, whose ratings are test data and nobody's judgement.
func fixtureStudy(t *testing.T) (sessions.Store, sessions.KeptStudy) {
	store := sessions.Store{Home: t.TempDir()}
	must(t, os.CopyFS(filepath.Join(store.Home, "studies"), os.DirFS("testdata/format1/studies")))
	studies, err := store.Studies()
	must(t, err)
	must(t, studies[0].Err)
	return store, studies[0]
}

var fluency = sessions.Subject{StudyPlace: sessions.StudyPlace{Summary: "first"}, Question: "fluency"}

func valuesIn(t *testing.T, path string) (values []int, torn int) {
	t.Helper()
	ratings, torn, err := sessions.ReadRatings(path)
	must(t, err)
	for _, rating := range ratings {
		values = append(values, rating.Value)
	}
	return values, torn
}

func TestAStudyOfFormat1StillOpens(t *testing.T) {
	_, kept := fixtureStudy(t)
	equal(t, "name", kept.Study.Name(), kept.Name)
	equal(t, "entities", kept.Study.Documents[0].Items[0].Entities, []string{"Port Ellen"})
	equal(t, "key", kept.Key.Conditions[1], sessions.StudyCondition{
		System: "test-b", Part: "sentences-3-4", Outputs: []sessions.StudyPlace{{Item: "item", Summary: "second"}},
	})
	ratings, _, err := sessions.ReadRatings(kept.RaterFile("test data"))
	must(t, err)
	equal(t, "rating", ratings[0], sessions.Rating{Format: 1, Study: kept.Study.ID, Rater: "test data", Subject: fluency, Value: 1, Time: ratings[0].Time, Line: 1})
	equal(t, "item", ratings[1].Item, "item")
}

func TestAStudyThatWasChangedIsRefused(t *testing.T) {
	for _, c := range []struct{ file, old, new, why string }{
		{"study.json", "ferry", "boat", "was changed after it was made"},
		{"study.json", `"format": 1`, `"format": 2`, "has format 2"},
		{"study.json", `"quality"`, `"../up"`, "is not a study"},
		{"study.json", "{", "", "is not a study"},
		{"key.json", "test-a", "test-c", "is not the key of"},
	} {
		store, kept := fixtureStudy(t)
		path := filepath.Join(kept.Dir, c.file)
		must(t, os.WriteFile(path, []byte(strings.Replace(contents(t, path), c.old, c.new, 1)), 0o666))
		studies, err := store.Studies()
		must(t, err)
		wantError(t, studies[0].Err, path, c.why)
	}
}

func TestOpeningAStudyAgainKeepsItsKeyAndRatings(t *testing.T) {
	store, kept := fixtureStudy(t)
	again, err := store.KeepStudy(kept.Study, nil)
	must(t, err)
	equal(t, "key", again.Key, kept.Key)
	values, _ := valuesIn(t, again.RaterFile("test data"))
	equal(t, "values", values, []int{1, 2})
}

func TestATornRatingLosesNoOther(t *testing.T) {
	_, kept := fixtureStudy(t)
	path := kept.RaterFile("test data")
	whole := contents(t, path)
	for text, wantTorn := range map[string]int{whole + whole[:30]: 3, whole + "\x00\x00": 3, strings.TrimSpace(whole): 0} {
		must(t, os.WriteFile(path, []byte(text), 0o666))
		_, torn := valuesIn(t, path)
		equal(t, "torn line", torn, wantTorn)
		must(t, kept.Record("test data", fluency, 5))
		values, _ := valuesIn(t, path)
		equal(t, "values", values, []int{1, 2, 5})
	}
}

func TestEveryRaterHasASafeFileOfTheirOwn(t *testing.T) {
	_, kept := fixtureStudy(t)
	names := []string{"../../ana", "ana", "a/n", "a n", ".", "-", "北京", "\x1b[2J", strings.Repeat("𐐀", 300)}
	for _, name := range names {
		must(t, kept.Record(name, fluency, 3))
	}
	files, err := kept.RatingFiles()
	must(t, err)
	equal(t, "files", len(files), 1+len(names))
	equal(t, "another spelling", kept.RaterFile(" ANA "), kept.RaterFile("ana"))
}

func TestAnEvaluationIsRemoved(t *testing.T) {
	store := sessions.Store{Home: t.TempDir()}
	kept, err := store.KeepEvaluation("demo", map[string][]byte{"report.json": nil})
	must(t, err)
	wantError(t, store.RemoveEvaluation(".."), "no evaluation")
	must(t, store.RemoveEvaluation("demo"))
	equal(t, "left", len(namesIn(t, filepath.Dir(kept.Dir))), 0)
}
