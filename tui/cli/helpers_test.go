package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/internal/expect"
	"reins/models/modeltest"
)

// beMain makes the test binary behave as reins, for the tests that need a process.
const beMain = "REINS_TEST_BE_MAIN"

func TestMain(m *testing.M) {
	switch os.Getenv(beMain) {
	case "plain":
		os.Exit(Main())
	case "stuck":
		os.Exit(Main(control.Constraint{Name: "stuck", Cost: func(control.Episode) control.Cost {
			fmt.Println("stuck")
			select {}
		}}))
	}
	os.Exit(m.Run())
}

// user runs commands with a home of their own and no network.
type user struct {
	*testing.T
	home        string
	stdin       string
	constraints []control.Constraint
}

func newUser(t *testing.T) *user {
	u := &user{T: t, home: filepath.Join(t.TempDir(), "home")}
	t.Setenv("REINS_HOME", u.home)
	t.Setenv("HF_HUB_CACHE", filepath.Join(u.home, "hub"))
	t.Setenv("HF_HUB_OFFLINE", "1")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv(beMain, "plain")
	return u
}

type result struct {
	status         int
	stdout, stderr string
}

// onOneThread keeps figures repeatable, and tiny models fast on a busy machine.
func onOneThread(args []string) []string {
	return append([]string{"--device=cpu", "--threads=1"}, args...)
}

func (u *user) try(args ...string) result {
	var stdout, stderr bytes.Buffer
	a := &app{console: newConsole(strings.NewReader(u.stdin), &stdout, &stderr)}
	a.options.Constraints = u.constraints
	return result{a.run(u.Context(), onOneThread(args)), stdout.String(), stderr.String()}
}

func (u *user) run(args ...string) result {
	u.Helper()
	r := u.try(args...)
	if r.status != exitOK {
		u.Fatalf("reins %q: exit status %d\n%s", args, r.status, r.stderr)
	}
	return r
}

// refused wants no results, and one last line that says why.
func (u *user) refused(status int, why string, args ...string) {
	u.Helper()
	r := u.try(args...)
	if last := lastLine(r.stderr); r.status != status || r.stdout != "" || !strings.HasPrefix(last, "reins: ") || !strings.Contains(last, why) {
		u.Errorf("reins %q: got %+v, want status %d and %q", args, r, status, why)
	}
}

func lastLine(text string) string {
	text = strings.TrimSuffix(text, "\n")
	return text[strings.LastIndex(text, "\n")+1:]
}

func (u *user) file(name, content string) string {
	u.Helper()
	path := filepath.Join(u.TempDir(), name)
	expect.NoError(u.T, os.WriteFile(path, []byte(content), 0o666))
	return path
}

// corpus writes short stories whose references have from 4 to 15 words.
func (u *user) corpus() string {
	words := strings.Fields("the council said on monday that the new bridge will open to traffic next year after long delays")
	dir := u.TempDir()
	for split, size := range map[string]int{"train": 24, "valid": 4, "test": 6} {
		var rows strings.Builder
		for i := range size {
			fmt.Fprintf(&rows, `{"id": "%s-%d", "document": "%s. It cost %d million.", "summary": "%s."}`+"\n",
				split, i, strings.Join(words[i%3:], " "), i, strings.Join(words[i%3:][:4+i%12], " "))
		}
		expect.NoError(u.T, os.WriteFile(filepath.Join(dir, split+".jsonl"), []byte(rows.String()), 0o666))
	}
	return dir
}

const tinyConfig = `
reward.metric = "rouge"
ml = { batch = 2, micro_batch = 2 }
cmdp = { batch = 2, micro_batch = 2, samples = 2 }
validation = { checks = 4, documents = 2 }
decoding = { beam = 1, max_tokens = 24 }
`

// trainArgs is a train command for a tiny model, with steps to count.
func (u *user) trainArgs(name string, mlSteps, cmdpSteps int) []string {
	return []string{
		"train", "--name", name, "--model", modeltest.T5(u.T), "--corpus", u.corpus(), "--config", u.file("tiny.toml", tinyConfig),
		"--ml-steps", fmt.Sprint(mlSteps), "--cmdp-steps", fmt.Sprint(cmdpSteps),
	}
}

// rows decodes JSON Lines.
func rows[T any](t *testing.T, text string) []T {
	t.Helper()
	var all []T
	for line := range strings.Lines(text) {
		var row T
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatalf("%v in %q", err, line)
		}
		all = append(all, row)
	}
	return all
}

// object is a row as a script sees it, whatever our types call its fields.
type object = map[string]json.RawMessage

func wantFields(t *testing.T, row object, present bool, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, has := row[name]; has != present {
			t.Errorf("has %q: %t, in %s", name, has, row)
		}
	}
}
