package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reins/internal/expect"
)

func (u *user) exported(path string) string {
	u.Helper()
	content, err := os.ReadFile(path)
	expect.NoError(u.T, err)
	return string(content)
}

func TestExportingARunItsSummariesAndItsEvaluation(t *testing.T) {
	u, dir := newUser(t), t.TempDir()
	u.refused(exitFailure, "no evaluation has been kept", "evaluate", "export")
	u.run(u.trainArgs("demo", 2, 2)...)

	expect.Contains(t, u.run("runs", "export", "demo").stdout, "# Run demo", "## Kept checkpoint", "## Constraints at the kept checkpoint")
	wantFields(t, rows[object](t, u.run("runs", "export", "demo", "--json").stdout)[0], true, "run", "step", "loss", "lambda_length")
	u.run("runs", "export", "demo", "--to", dir+"/logs/")
	expect.Contains(t, u.exported(dir+"/logs/demo/events.out.tfevents.reins"), "loss/ml", "reward/validation")
	expect.Contains(t, u.run("runs", "export", "demo", "--format", "hf", "--to", dir+"/model").stderr, "as a Hugging Face folder")
	expect.Contains(t, u.exported(dir+"/model/config.json"), "t5")

	corpus := u.corpus()
	u.run("summarize", corpus, "--model", "demo", "--limit", "2", "--length", "1,3", "--export", dir+"/s.jsonl", "--export", dir+"/s.svg")
	summaries := rows[object](t, u.exported(dir+"/s.jsonl"))
	expect.Equal(t, "the last summary", []string{string(summaries[3]["id"]), string(summaries[3]["asked_bin"])}, []string{`"test-1"`, "3"})
	expect.Contains(t, u.exported(dir+"/s.svg"), "Length asked and written")

	u.run("evaluate", "--model", "demo", "--corpus", corpus, "--limit", "2", "--metrics", "rouge", "--export", dir+"/e.csv")
	kept := rows[evaluationRow](t, u.run("evaluate", "list", "--json").stdout)[0]
	for _, name := range []string{"", kept.Name, kept.Dir + "/"} {
		expect.Equal(t, "the kept evaluation "+name, u.run("evaluate", "export", name, "--format", "csv").stdout, u.exported(dir+"/e.csv"))
	}
	if table := u.run("evaluate", "export", "--only", "main", "--format", "latex").stdout; strings.Count(table, `\begin{table}`) != 1 {
		t.Error(table)
	}
}

func TestADestinationIsRefusedBeforeTheWork(t *testing.T) {
	u := newUser(t)
	own := u.file("mine.csv", "id,document\n")
	for _, command := range [][]string{{"runs", "export", "absent", "--to"}, {"evaluate", "--model", "absent", "--export"}, {"summarize", "--model", "absent", "--export"}} {
		u.refused(exitUsage, "does not tell the format", append(command, "out.xlsx")...)
		u.refused(exitFailure, "there is no folder", append(command, filepath.Join(u.home, "absent", "out.csv"))...)
		u.refused(exitFailure, "add --force", append(command, own)...)
		u.refused(exitFailure, "absent", append(command, own, "--force")...)
	}
	expect.Equal(t, "the user's file", u.exported(own), "id,document\n")
	u.refused(exitUsage, "name one with --to", "runs", "export", "absent", "--format", "tensorboard")
	u.refused(exitUsage, "holds one model", "runs", "export", "a", "b", "--format", "hf", "--to", "model")
}
