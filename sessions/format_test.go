package sessions_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"reins/sessions"
)

// The fixture stands for the runs on users' disks, so it is never regenerated.
// A new format gets a fixture of its own.
func TestARunOfFormatOneOpensWhole(t *testing.T) {
	run, err := sessions.Store{Home: filepath.Join("testdata", "format1")}.Open("demo")
	must(t, err)
	file := func(name string) string { return contents(t, filepath.Join(run.Dir, name)) }
	wasRead(t, file("settings.toml"), run.Settings, toml.Marshal, toml.Unmarshal)

	status, err := run.Status()
	must(t, err)
	batch, err := run.Follow().Next()
	must(t, err)
	checkpoints, err := run.Checkpoints()
	must(t, err)
	array := func(lines string) string { return "[" + strings.ReplaceAll(strings.TrimSpace(lines), "\n", ",") + "]" }
	wasRead(t, file("status.json"), status, json.Marshal, json.Unmarshal)
	wasRead(t, array(file("events.jsonl")), batch.Events, json.Marshal, json.Unmarshal)
	wasRead(t, array(file("samples.jsonl")), batch.Samples, json.Marshal, json.Unmarshal)
	wasRead(t, "["+file("checkpoints/00000001.json")+","+file("checkpoints/00000003.json")+"]", checkpoints, json.Marshal, json.Unmarshal)

	events, err := run.Events()
	must(t, err)
	equal(t, "replayed events", len(batch.Events)-len(events), 1)
	for which, step := range map[string]int{"": 1, "ml": 1, "last": 3} {
		checkpoint, err := run.Checkpoint(which)
		must(t, err)
		equal(t, "checkpoint "+which, checkpoint.Step, step)
		equal(t, "weights", contents(t, run.WeightsPath(step)), contents(t, run.OptimizerPath(step)))
	}
}

// wasRead checks that every value in text reached read, which may have gained fields since.
func wasRead(t *testing.T, text string, read any, marshal func(any) ([]byte, error), unmarshal func([]byte, any) error) {
	t.Helper()
	written, err := marshal(read)
	must(t, err)
	var before, after any
	must(t, unmarshal([]byte(text), &before))
	must(t, unmarshal(written, &after))
	kept := leaves("", after, map[string]any{})
	for path, value := range leaves("", before, map[string]any{}) {
		equal(t, path, kept[path], value)
	}
}

func leaves(path string, tree any, found map[string]any) map[string]any {
	switch tree := tree.(type) {
	case map[string]any:
		for key, branch := range tree {
			leaves(path+"."+key, branch, found)
		}
	case []any:
		for i, branch := range tree {
			leaves(fmt.Sprint(path, ".", i), branch, found)
		}
	default:
		found[path] = tree
	}
	return found
}
