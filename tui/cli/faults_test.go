package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"reins/engine"
	"reins/internal/expect"
	"reins/models/modeltest"
	"reins/sessions"
)

// fileLimit cuts short the writes of a process past so many bytes of a file, as a full disk does.
const fileLimit = "REINS_TEST_FILE_LIMIT"

func init() {
	if bytes, err := strconv.ParseUint(os.Getenv(fileLimit), 10, 64); err == nil {
		_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: bytes, Max: bytes})
	}
}

func (u *user) tryWithRoom(bytes int, args ...string) result {
	var stdout, stderr strings.Builder
	command := exec.CommandContext(u.Context(), os.Args[0], onOneThread(args)...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), fmt.Sprint(fileLimit, "=", bytes)), &stdout, &stderr
	_ = command.Run()
	return result{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// halfway trains a run to its end, and another that stops two checkpoints into CMDP. Its name is half.
func (u *user) halfway() (unbroken outcome) {
	args := u.trainArgs("unbroken", 2, 8)
	u.run(args...)
	e, err := engine.New(engine.Options{Home: u.home, Device: "cpu", Threads: 1})
	expect.NoError(u.T, err)
	defer e.Close()
	settings := u.open("unbroken").Settings
	settings.Name = "half"
	run, err := e.CreateRun(settings)
	expect.NoError(u.T, err)
	expect.NoError(u.T, e.Train(u.Context(), run.Name, engine.Watch{Event: func(event sessions.Event) {
		if event.Kind == sessions.KindValidation && event.Step == 6 {
			expect.NoError(u.T, run.Send(sessions.CommandStop))
		}
	}}))
	return u.outcome("unbroken")
}

func (u *user) copyOf(from, name string) *sessions.Run {
	expect.NoError(u.T, os.CopyFS(filepath.Join(u.home, "runs", name), os.DirFS(u.open(from).Dir)))
	return u.open(name)
}

func rewrite(t *testing.T, path string, change func([]byte) []byte) {
	t.Helper()
	content, err := os.ReadFile(path)
	expect.NoError(t, err)
	expect.NoError(t, os.WriteFile(path, change(content), 0o666))
}

func cutInHalf(content []byte) []byte { return content[:len(content)/2] }

func flipLastByte(content []byte) []byte {
	content[len(content)-1] ^= 1
	return content
}

func TestADamagedRunResumesToTheSameFigures(t *testing.T) {
	u := newUser(t)
	want := u.halfway()
	for i, c := range []struct {
		from, file string
		change     func([]byte) []byte
		said       string
	}{
		{"half", "checkpoints/00000006.weights.safetensors", cutInHalf, "going back to step 4"},
		{"half", "checkpoints/00000006.weights.safetensors", flipLastByte, "does not match its checksum"},
		{"half", "checkpoints/00000006.json", cutInHalf, "00000006.json cannot be read"},
		{"half", "checkpoints/00000006.optimizer.safetensors", nil, "optimizer.safetensors is missing"},
		{"unbroken", "checkpoints/00000010.weights.safetensors", flipLastByte, "going back to step 8"},
		{"half", "status.json", func(b []byte) []byte { return make([]byte, len(b)) }, "resumed from step 6"},
	} {
		run := u.copyOf(c.from, fmt.Sprint("damaged-", i))
		if path := filepath.Join(run.Dir, c.file); c.change == nil {
			expect.NoError(t, os.Remove(path))
		} else {
			rewrite(t, path, c.change)
		}
		if c.file != "status.json" {
			expect.Contains(t, u.run("runs", "show", run.Name).stdout, "is damaged", c.file)
		}
		expect.Contains(t, u.run("train", "--resume", run.Name).stderr, c.said)
		expect.Contains(t, u.run("runs", "events", run.Name, "--all").stdout, c.said)
		expect.Equal(t, c.said, u.outcome(run.Name), want)
	}
}

func TestATornLastLineInEveryLogIsPassedOverThenCut(t *testing.T) {
	u := newUser(t)
	want := u.halfway()
	u.run("runs", "pin", "half", u.file("story.txt", "The bridge will open."))
	commands := [][]string{{"runs", "events", "half", "--all"}, {"runs", "show", "half"}, {"runs", "grid", "half"}}
	var before []string
	for _, command := range commands {
		before = append(before, u.run(command...).stdout)
	}
	logs, _ := filepath.Glob(filepath.Join(u.open("half").Dir, "*.jsonl"))
	expect.Equal(t, "logs", len(logs), 4)
	for _, path := range logs {
		rewrite(t, path, func(log []byte) []byte { return append(log, log[:20]...) })
	}
	for i, command := range commands {
		expect.Equal(t, command[1], u.run(command...).stdout, before[i])
	}
	u.run("train", "--resume", "half")
	expect.Equal(t, "outcome", u.outcome("half"), want)
	for _, path := range logs {
		log, err := os.ReadFile(path)
		expect.NoError(t, err)
		rows[object](t, string(log))
	}
}

func TestEveryUseOfADamagedCheckpointSaysSo(t *testing.T) {
	u := newUser(t)
	u.run(u.trainArgs("demo", 2, 8)...)
	rewrite(t, u.open("demo").WeightsPath(10), flipLastByte)
	story, corpus := u.file("story.txt", "The bridge will open."), u.corpus()
	for _, command := range [][]string{
		{"summarize", story, "--model"},
		{"evaluate", "--corpus", corpus, "--limit", "1", "--metrics", "rouge", "--model"},
		{"evaluate", "--corpus", corpus, "--limit", "1", "--metrics", "rouge", "--model", "demo@ml", "--against"},
		{"runs", "fork", "--name", "child", "--cmdp-steps", "1"},
	} {
		u.refused(exitFailure, "demo@10 is damaged", append(command, "demo@10")...)
		expect.Contains(t, u.run(append(command, "demo@last")...).stderr, "demo@10 is damaged", "using demo@8")
	}
	expect.Contains(t, u.run("summarize", story, "--json", "--model", "demo@last").stdout, `"demo@8"`)
}

func TestARunWithoutRoomFailsAndResumesOnceItHasSome(t *testing.T) {
	u := newUser(t)
	want := u.halfway()
	size := func(path string) int {
		info, err := os.Stat(path)
		expect.NoError(t, err)
		return int(info.Size())
	}
	half := u.open("half")
	long := 2 * size(half.OptimizerPath(6))
	for i, c := range []struct {
		file string
		room int
	}{
		{"events.jsonl", long + 400},
		{"samples.jsonl", long + 400},
		{"00000008.weights.safetensors", size(half.WeightsPath(6)) - 1},
		{"00000008.optimizer.safetensors", size(half.OptimizerPath(6)) - 1},
	} {
		run := u.copyOf("half", fmt.Sprint("full-", i))
		if strings.HasSuffix(c.file, ".jsonl") {
			// Spaces before its last newline make this log the first file to reach the limit.
			rewrite(t, filepath.Join(run.Dir, c.file), func(log []byte) []byte { return fmt.Appendf(nil, "%-*s\n", long, log[:len(log)-1]) })
		}
		got := u.tryWithRoom(c.room, "train", "--resume", run.Name)
		expect.Equal(t, "exit status", got.status, exitFailure)
		expect.Contains(t, lastLine(got.stderr), c.file, "make room", "checkpoint of step 6")
		failed := u.show(run.Name)
		expect.Equal(t, "state", failed.State, sessions.StateFailed)
		expect.Equal(t, "damage", append(failed.Damage, unfinished(run.Dir)...), nil)
		u.run("train", "--resume", run.Name)
		expect.Equal(t, c.file, u.outcome(run.Name), want)
	}
}

func TestAnEvaluationWithoutRoomIsPrintedAndReplacesNothing(t *testing.T) {
	u := newUser(t)
	args := []string{"evaluate", "--model", "lead", "--corpus", u.corpus(), "--metrics", "rouge", "--json"}
	first := rows[engine.Report](t, u.run(args...).stdout)[0]
	before := filesUnder(t, u.home)
	got := u.tryWithRoom(100, args...)
	expect.Contains(t, got.stderr, "could not be kept", "file too large")
	expect.Equal(t, "figures", rows[engine.Report](t, got.stdout)[0].Means, first.Means)
	expect.Equal(t, "files", filesUnder(t, u.home), before)
}

func TestOfTwoTrainersOnOneRunOneIsRefused(t *testing.T) {
	u := newUser(t)
	first := u.start(u.trainArgs("demo", endless, 1)...)
	first.events.Scan()
	u.refused(exitFailure, "demo is already", "train", "--resume", "demo")
	u.refused(exitFailure, "already a run", u.trainArgs("demo", 1, 1)...)
	// One that started in the same instant has seen no trainer, and meets the lock.
	e, err := engine.New(engine.Options{Home: u.home, Device: "cpu"})
	expect.NoError(t, err)
	if err := e.Train(t.Context(), "demo", engine.Watch{}); !errors.Is(err, sessions.ErrLocked) {
		t.Errorf("got %v, want ErrLocked", err)
	}
	expect.NoError(t, first.signalAt(t, 3, syscall.SIGTERM))
	expect.Equal(t, "state", u.show("demo").State, sessions.StateStopped)
	for i, update := range u.figures("demo") {
		expect.Equal(t, "step", update.Step, i+1)
	}
}

// filesUnder returns a digest of every file, by path.
func filesUnder(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	expect.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(path)
			files[path] = sessions.Digest(string(content))
		}
		return err
	}))
	return files
}

// commandsOn lists every way to name a run that must exist, short of removing it.
func (u *user) commandsOn(name string) [][]string {
	story := u.file("story.txt", "The bridge will open.")
	commands := [][]string{
		{"train", "--resume", name}, {"train", "--resume", name, "--detach"},
		append(u.trainArgs("later", 1, 1), "--config", u.file("start.toml", tinyConfig+fmt.Sprintf("start = %q", name))),
		{"summarize", story, "--model", name}, {"summarize", story, "--model", name + "@last"}, {"summarize", story, "--model", "ensemble:" + name},
		{"restyle", story, "--words", "3", "--model", name}, {"evaluate", "--model", name}, {"evaluate", "--model", "lead", "--against", name},
		{"runs", "fork", name, "--name", "child"}, {"runs", "set", name, "ml.rate=1"}, {"runs", "ban", name, "the"},
		{"runs", "pin", name, story}, {"runs", "unpin", name, "story"},
	}
	for _, verb := range []string{"show", "events", "grid", "stop", "pause"} {
		commands = append(commands, []string{"runs", verb, name})
	}
	return commands
}

func (u *user) wantRefusals(why string, commands [][]string) {
	u.Helper()
	before := filesUnder(u.T, filepath.Dir(u.home))
	for _, command := range commands {
		if got := u.try(command...); got.status == exitOK || !strings.Contains(lastLine(got.stderr), why) {
			u.Errorf("reins %q: got %+v, want %q", command, got, why)
		}
	}
	expect.Equal(u.T, "files", filesUnder(u.T, filepath.Dir(u.home)), before)
}

func TestARunOfANewerFormatIsRefusedAndLeftAlone(t *testing.T) {
	u := newUser(t)
	u.run(u.trainArgs("demo", 1, 1)...)
	rewrite(t, filepath.Join(u.open("demo").Dir, "settings.toml"), func(text []byte) []byte {
		return []byte(strings.Replace(string(text), "format = 1", "format = 2", 1))
	})
	u.wantRefusals("use a newer reins", u.commandsOn("demo"))
	expect.Contains(t, u.run("runs", "list").stderr, "has format 2")
}

func TestANameCannotLeaveItsFolder(t *testing.T) {
	u := newUser(t)
	u.run(u.trainArgs("demo", 1, 1)...)
	expect.NoError(t, os.CopyFS(filepath.Join(u.home, "outside"), os.DirFS(u.open("demo").Dir)))
	for _, name := range []string{"../outside", "demo/../../outside", "../runs/demo", "../new"} {
		u.wantRefusals(filepath.Base(name), append(u.commandsOn(name),
			[]string{"runs", "remove", name}, u.trainArgs(name, 1, 1), []string{"runs", "fork", "demo", "--name", name},
			append([]string{"search"}, u.trainArgs(name, 1, 1)[1:]...), []string{"search", "--resume", name},
			[]string{"study", "create", name}, []string{"study", "merge", name}))
	}
}

func TestAModelWhoseHeaderLiesIsRefused(t *testing.T) {
	u := newUser(t)
	model := t.TempDir()
	expect.NoError(t, os.CopyFS(model, os.DirFS(modeltest.T5(t))))
	rewrite(t, filepath.Join(model, "model.safetensors"), func(weights []byte) []byte {
		weights[5] = 1
		return weights
	})
	u.refused(exitFailure, "model.safetensors is not a valid safetensors file: it claims a header", "summarize", u.file("story.txt", "The bridge."), "--model", model)
}
