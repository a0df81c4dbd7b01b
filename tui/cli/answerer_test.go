package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reins/engine"
	"reins/internal/expect"
	"reins/models/modeltest"
)

// tuneArgs is a command for tiny models, on stories that have names unless they are lower-cased.
func (u *user) tuneArgs(change func(string) string) []string {
	u.Setenv("XDG_CACHE_HOME", u.TempDir())
	dir := u.TempDir()
	for _, split := range []string{"train", "valid"} {
		var rows strings.Builder
		for i := range 4 {
			fmt.Fprintf(&rows, `{"id": "%d", "document": "it was Max at school. now Ida is in the Tarn council.", "summary": "now Ida is in Tarn %d."}`+"\n", i, i)
		}
		expect.NoError(u.T, os.WriteFile(filepath.Join(dir, split+".jsonl"), []byte(change(rows.String())), 0o666))
	}
	return []string{"answerer", "tune", "--corpus", dir, "--tagger", modeltest.Tagger(u.T), "--model", modeltest.Answerer(u.T)}
}

func (u *user) answerers() []string {
	folders, err := filepath.Glob(filepath.Join(u.home, "answerers", "*"))
	expect.NoError(u.T, err)
	return folders
}

func TestATunedAnswererIsKeptOnlyIfItIsBetter(t *testing.T) {
	u := newUser(t)
	args := u.tuneArgs(strings.Clone)
	r := u.run(append(args, "--steps", "100", "--rate", "0.02", "--json")...)
	tuned := rows[engine.TuningReport](t, r.stdout)[0]
	expect.Equal(t, "folders", u.answerers(), []string{tuned.Folder})
	expect.Contains(t, r.stderr, "tuning, updates: 1 of 100", "saved in "+tuned.Folder)

	description, err := os.ReadFile(filepath.Join(tuned.Folder, "tuning.json"))
	expect.NoError(t, err)
	saved := rows[engine.TuningReport](t, strings.ReplaceAll(string(description), "\n", ""))[0]
	saved.Folder = tuned.Folder
	expect.Equal(t, "the saved report", saved, tuned)

	args = append(args, "--model", tuned.Folder, "--steps", "1", "--rate", "1e-12")
	again := rows[engine.TuningReport](t, u.run(append(args, "--json")...).stdout)[0]
	expect.Equal(t, "the saved answerer's score", again.Scores[0].Before, tuned.Scores[0].After)
	r = u.run(args...)
	expect.Contains(t, r.stdout, "1 update of 12 examples", "4 documents", "reference", "paraphrase", "irrelevant", "repeated-entity")
	expect.Contains(t, r.stderr, "not kept: it is no better than the model that it started from")
	expect.Equal(t, "folders after two more", u.answerers(), []string{tuned.Folder})
}

func TestTuningRefusals(t *testing.T) {
	u := newUser(t)
	args := u.tuneArgs(strings.Clone)
	u.refused(exitUsage, "needs --corpus", "answerer", "tune")
	u.refused(exitUsage, "unknown command", "answerer", "tun")
	u.refused(exitUsage, "above 0", append(args, "--minutes", "0")...)
	u.refused(exitUsage, "+Inf minutes", append(args, "--minutes", "inf")...)
	u.refused(exitUsage, "not both", append(args, "--minutes", "1", "--steps", "1")...)
	u.refused(exitUsage, "rate of -1", append(args, "--rate", "-1")...)
	u.refused(exitFailure, "not an answerer", append(args, "--model", modeltest.BERT(t))...)
	u.refused(exitFailure, "is lower-cased", u.tuneArgs(strings.ToLower)...)
	u.refused(exitFailure, "valid split gives no questions", u.tuneArgs(strings.NewReplacer("Ida", "she", "Tarn", "town").Replace)...)
	expect.Equal(t, "folders", u.answerers(), nil)
}
