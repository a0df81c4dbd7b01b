package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/models/modeltest"
	"reins/sessions"
)

// A stored run must go on meaning the same: the names and scales of added
// weights and the countdown's features are part of its format. Never regenerate
// the fixture; add another for a new format.
func TestARunOfFormat1StillWritesTheSameAndResumes(t *testing.T) {
	e := engineOn(t, "cpu")
	dir := filepath.Join(e.Store().Home, "runs", "run")
	check(t, os.CopyFS(dir, os.DirFS("testdata/format1/run")))
	settings, err := os.ReadFile(filepath.Join(dir, "settings.toml"))
	check(t, err)
	located := strings.NewReplacer("$MODEL", modeltest.T5(t), "$CORPUS", tinyCorpus(t)).Replace(string(settings))
	check(t, os.WriteFile(filepath.Join(dir, "settings.toml"), []byte(located), 0o600))

	want, err := os.ReadFile("testdata/format1/summaries.txt")
	check(t, err)
	var got strings.Builder
	for _, output := range summarize(t, e, "run@last", story, control.Request{Length: 1}, control.Request{Length: 2}, control.Request{Length: 3}) {
		got.WriteString(output.Summary + "\n")
	}
	if got.String() != string(want) {
		t.Errorf("wrote\n%swhere it once wrote\n%s", &got, want)
	}

	check(t, e.Train(t.Context(), "run", Watch{}))
	run, err := e.Store().Open("run")
	check(t, err)
	wantState(t, run, sessions.StateFinished)
}
