package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"reins/engine"
	"reins/engine/report"
	"reins/internal/expect"
	"reins/models/modeltest"
	"reins/sessions"
)

func (u *user) tinyContest() string {
	return fmt.Sprintf(`corpus = %q
bins = "fit"
seeds = [1, 2]
checkpoint = "last"
baseline = "ml"
[train]
model = %[2]q%s
[[systems]]
name = "ml"
seeds = [1]
train.ml.steps = 3
[[systems]]
name = "cmdp"
from = "ml"
train.cmdp.steps = 2
[[systems]]
name = "forced"
use = "{ml@ml}"
strict = true
[[systems]]
name = "lead"
use = "lead"
[[systems]]
name = "base"
use = %[2]q
[[tables]]
kind = "length"
[[tables]]
kind = "length-bins"
documents = 2
systems = ["ml", "lead", "base"]
`, u.corpus(), modeltest.T5(u.T), tinyConfig)
}

func (u *user) contestRecord(args ...string) (engine.ContestRecord, string) {
	u.Helper()
	r := u.run(append([]string{"contest", "--json"}, args...)...)
	return rows[engine.ContestRecord](u.T, r.stdout)[0], r.stderr
}

// decoded is all that the contests have saved of their outputs.
func (u *user) decoded() (text string) {
	paths, _ := filepath.Glob(filepath.Join(u.home, "contests", "*", "outputs", "*"))
	for _, path := range paths {
		content, err := os.ReadFile(path)
		expect.NoError(u.T, err)
		text += string(content)
	}
	return text
}

func TestAContestMeasuresAllAlikeAndRepeatsNoWork(t *testing.T) {
	u := newUser(t)
	store, text := sessions.Store{Home: u.home}, u.tinyContest()
	file := u.file("tiny.toml", text)
	planned := rows[engine.ContestRun](t, u.run("contest", file, "--plan", "--json").stdout)
	if runs, _ := store.List(); len(planned) != 3 || planned[2].Start != planned[0].Run+"@ml" || len(runs) > 0 {
		t.Fatalf("planned %+v, and made %d runs", planned, len(runs))
	}

	record, _ := u.contestRecord(file)
	var labels []string
	var asked [][]int
	for _, row := range record.Tables[0].Rows {
		cell, _ := row.Cell("bin_percent")
		kept, err := report.Load(store, cell.Sources[0].Evaluation)
		expect.NoError(t, err)
		bins := kept.Model.Bins
		for _, output := range kept.OutputsBehind(cell.Figure) {
			bins = append(bins, output.Request.Length)
		}
		labels, asked = append(labels, fmt.Sprint(row.Label(), len(cell.Sources))), append(asked, bins)
		if !reflect.DeepEqual([]int(bins), asked[0]) || *kept.BinPercent != cell.Sources[0].Mean || (cell.P == nil) != (row.System == "ml") {
			t.Errorf("%s has bins and requests %v against %v, and the cell %+v", row.System, bins, asked[0], cell)
		}
	}
	if got, want := strings.Join(labels, " "), "ml1 cmdp2 forced (length forced)1 lead (cut)1 base (not asked)1"; got != want {
		t.Errorf("got the rows %s, want %s", got, want)
	}
	if second := record.Entrants[2]; second.Start != record.Entrants[0].Model || second.MLSteps != 0 || second.CMDPSteps != 2 {
		t.Errorf("the second seed of cmdp is %+v", second)
	}

	decoded, dir := u.decoded(), t.TempDir()
	args := []string{"contest", file}
	for _, name := range []string{"t.csv", "t.jsonl", "t.md", "t.tex", "t.svg", "t.html", "board/"} {
		args = append(args, "--export", dir+"/"+name)
	}
	again := u.run(args...)
	if strings.Contains(again.stderr, "evaluation 1") || strings.Contains(again.stderr, "training") || !strings.Contains(again.stdout, "(length_seeds)") {
		t.Errorf("a contest that is done gave %+v", again)
	}
	if svg, _ := os.ReadFile(dir + "/t.svg"); !bytes.Contains(svg, []byte("lead (cut)")) || !bytes.Contains(svg, []byte("length bin asked")) {
		t.Errorf("the plots are %s", svg)
	}

	expect.NoError(t, os.RemoveAll(filepath.Join(u.home, "evaluations")))
	if rescored, _ := u.contestRecord(file); !reflect.DeepEqual(rescored.Tables, record.Tables) || u.decoded() != decoded {
		t.Error("scoring again changed the tables, or decoded again")
	}

	changed := rows[engine.ContestRun](t, u.run("contest", u.file("tiny.toml", strings.Replace(text, "cmdp.steps = 2", "cmdp.steps = 3", 1)), "--plan", "--json").stdout)
	if changed[0].State != sessions.StateFinished || changed[1].State != sessions.StateNew {
		t.Errorf("with more CMDP steps the plan is %+v", changed)
	}
	// So small a rate changes nothing, so validation may keep the start.
	idle := strings.NewReplacer(`checkpoint = "last"`, "", "[1, 2]", "[1]", "cmdp.steps = 2", "cmdp = { steps = 1, rate = 1e-30 }").Replace(text)
	if kept, said := u.contestRecord(u.file("idle.toml", idle)); strings.HasSuffix(kept.Entrants[1].Model, "@0") != strings.Contains(said, "before any CMDP update") {
		t.Errorf("cmdp is %s, and the contest said %s", kept.Entrants[1].Model, said)
	}
	path := filepath.Join(u.home, "runs", planned[1].Run, "settings.toml")
	settings, _ := os.ReadFile(path)
	expect.NoError(t, os.WriteFile(path, bytes.Replace(settings, []byte("samples = 2"), []byte("samples = 3"), 1), 0o600))
	u.refused(exitUsage, "has changed since it was made", "contest", file)
}

func TestAnInterruptedContestEndsAsAnUnbrokenOne(t *testing.T) {
	u := newUser(t)
	file := u.file("tiny.toml", u.tinyContest())
	whole, _ := u.contestRecord(file)
	outputs := strings.Count(u.decoded(), "\n")

	u = newUser(t)
	for _, at := range []string{"training 2 of 3", "evaluation 5 of"} {
		ctx, cancel := context.WithCancel(u.Context())
		var stdout bytes.Buffer
		stderr := &interrupter{cancel: cancel, at: func(said string) bool { return strings.Contains(said, at) }}
		a := &app{console: newConsole(strings.NewReader(""), &stdout, stderr)}
		if status := a.run(ctx, onOneThread([]string{"contest", file})); status != exitOK || stdout.Len() > 0 || !strings.Contains(stderr.String(), "tiny stopped") {
			t.Fatalf("at %s: status %d\n%s", at, status, stderr)
		}
		// As a kill may leave it.
		paths, _ := filepath.Glob(filepath.Join(u.home, "contests", "tiny", "outputs", "*"))
		text, _ := os.ReadFile(paths[0])
		expect.NoError(t, os.WriteFile(paths[0], text[:len(text)-9], 0o600))
	}
	expect.NoError(t, os.RemoveAll(filepath.Join(u.home, "evaluations")))
	if resumed, _ := u.contestRecord(file); !reflect.DeepEqual(resumed.Tables, whole.Tables) || strings.Count(u.decoded(), "\n") != outputs {
		t.Errorf("resumed:\n%+v\nunbroken:\n%+v", resumed.Tables, whole.Tables)
	}
}

func TestAContestRefusesBeforeAnyWork(t *testing.T) {
	u := newUser(t)
	text := u.tinyContest()
	for _, c := range []struct{ old, new, want string }{
		{"samples = 2", "samples = 0", "c.toml:10: ml: cmdp.samples must be"},
		{"cmdp.steps = 2", "cmdp.steps = 2\ntrain.adapter.rank = 3", "a run that starts from ml needs the same sizes"},
		{"train.cmdp.steps = 2", "", "cmdp: a run needs minutes or steps"},
		{`use = "lead"`, `use = "leed"`, `c.toml:28: lead: there is no model "leed"`},
		{`use = "lead"`, `use = "builtin"`, "c.toml:28: lead: builtin was trained with the length bins"},
		{"documents = 2\n", "corpus = \"nowhere\"\n", "c.toml:36: there is no corpus nowhere"},
	} {
		u.refused(exitUsage, c.want, "contest", u.file("c.toml", strings.Replace(text, c.old, c.new, 1)))
	}
	u.refused(exitUsage, `there is no table or chart "lenght"`, "contest", u.file("c.toml", text), "--only", "lenght")
	if _, err := os.Stat(u.home); err == nil {
		t.Error("a refused contest left files")
	}
}

func TestEveryKindOfTableIsFilled(t *testing.T) {
	u := newUser(t)
	text := fmt.Sprintf(`corpus = %q
documents = 2
baseline = "lead"
encoder = %q
mover_encoder = %q
tagger = %q
answerer = %q
systems = [{ name = "lead", use = "lead" }, { name = "base", use = %q }]
tables = [{ kind = "fixed-bins" }, { kind = "entities" }, { kind = "positions" }, { kind = "abstractiveness" }, { kind = "bytes" }]
`, u.corpusWithNames(), modeltest.BERT(t), modeltest.DistilBERT(t), modeltest.Tagger(t), modeltest.Answerer(t), modeltest.T5(t))
	record, _ := u.contestRecord(u.file("kinds.toml", text))
	for i, parts := range []int{4, 1, 5, 4, 3} {
		table := record.Tables[i]
		if last := table.Rows[len(table.Rows)-1]; len(table.Rows) != 2*parts || len(last.Cells) != len(table.Measures) {
			t.Errorf("%s has %d rows, and the last is %+v", table.Name, len(table.Rows), last)
		}
	}
	if cell, _ := record.Tables[3].Rows[0].Cell("bin_percent"); cell.Mean != 100 {
		t.Errorf("the lead copies, yet has %+v for abstractiveness 1", cell)
	}
}

// corpusWithNames keeps its capitals, and has rows that Newsroom-b would take.
func (u *user) corpusWithNames() string {
	dir := u.TempDir()
	for _, split := range []string{"train", "valid", "test"} {
		var rows strings.Builder
		for i := range 12 {
			fmt.Fprintf(&rows, `{"id": "%s-%d", "url": "https://www.nytimes.com/%[2]d", "document": "Ida Voss said the Tarn mill will open. It is in Tarn. The Council met %[2]d people.", `+
				`"summary": "Ida Voss said the%s mill will open."}`+"\n", split, i, strings.Repeat(" new", i))
		}
		expect.NoError(u.T, os.WriteFile(filepath.Join(dir, split+".jsonl"), []byte(rows.String()), 0o666))
	}
	return dir
}

func TestTheShippedContestsCanBePlanned(t *testing.T) {
	u := newUser(t)
	data := t.TempDir()
	expect.NoError(t, os.Mkdir(filepath.Join(data, "data"), 0o777))
	for name := range strings.FieldsSeq("cnndm newsroom duc2002 duc2004 gigaword news news-lower news-short xsum headlines") {
		expect.NoError(t, os.Rename(u.corpusWithNames(), filepath.Join(data, "data", name)))
	}
	paths, _ := filepath.Glob("../../contests/*.toml")
	if len(paths) == 0 {
		t.Fatal("there are no contests")
	}
	for _, path := range paths {
		if r := u.try("contest", path, "--data", data, "--plan"); r.status != exitOK || !strings.Contains(r.stdout, "runs to train") {
			t.Errorf("%s: %+v", path, r)
		}
	}
}
