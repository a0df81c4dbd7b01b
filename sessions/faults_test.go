package sessions_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"reins/sessions"
)

func descriptionPath(run *sessions.Run, step int) string {
	return strings.TrimSuffix(run.WeightsPath(step), ".weights.safetensors") + ".json"
}

func replaceIn(t *testing.T, path, old, replacement string) {
	t.Helper()
	text := contents(t, path)
	if !strings.Contains(text, old) {
		t.Fatalf("%s has no %q", path, old)
	}
	must(t, os.WriteFile(path, []byte(strings.Replace(text, old, replacement, 1)), 0o666))
}

// savedRun has checkpoints 20, 30, 40 and 50, and keeps the second.
func savedRun(t *testing.T) (sessions.Store, *sessions.Run, *sessions.Writer) {
	store, run := newRun(t)
	writer := lock(t, run)
	for _, c := range []sessions.Checkpoint{checkpointAt(20, 20), checkpointAt(30, 30), checkpointAt(40, 30), checkpointAt(50, 30)} {
		save(t, writer, c)
	}
	return store, run, writer
}

// eachDamage runs a test for every way to spoil a checkpoint's weights or description.
func eachDamage(t *testing.T, test func(t *testing.T, spoil func(*sessions.Run, int), words string)) {
	for words, spoil := range map[string]func(*testing.T, *sessions.Run, int){
		"weights.safetensors has 3 bytes, not 10": func(t *testing.T, r *sessions.Run, step int) { must(t, os.Truncate(r.WeightsPath(step), 3)) },
		"weights.safetensors does not match":      func(t *testing.T, r *sessions.Run, step int) { replaceIn(t, r.WeightsPath(step), "g", "f") },
		"weights.safetensors is missing":          func(t *testing.T, r *sessions.Run, step int) { must(t, os.Remove(r.WeightsPath(step))) },
		"json cannot be read":                     func(t *testing.T, r *sessions.Run, step int) { must(t, os.Truncate(descriptionPath(r, step), 30)) },
		"json is too large":                       func(t *testing.T, r *sessions.Run, step int) { must(t, os.Truncate(descriptionPath(r, step), 2<<20)) },
		"json does not match": func(t *testing.T, r *sessions.Run, step int) {
			replaceIn(t, descriptionPath(r, step), `"checks": 0`, `"checks": 1`)
		},
		"json describes step 0": func(t *testing.T, r *sessions.Run, step int) {
			must(t, os.WriteFile(descriptionPath(r, step), []byte("{}"), 0o666))
		},
	} {
		t.Run(words, func(t *testing.T) { test(t, func(r *sessions.Run, step int) { spoil(t, r, step) }, words) })
	}
}

func wantIntact(t *testing.T, run *sessions.Run, which string, step int, words ...string) {
	t.Helper()
	c, warning, err := run.Intact(which)
	must(t, err)
	equal(t, "the step for "+which, c.Step, step)
	equal(t, "warned: "+warning, warning != "", len(words) > 0)
	wantError(t, errors.New(warning), words...)
}

func TestADamagedCheckpointGivesWayUnlessItWasAskedFor(t *testing.T) {
	eachDamage(t, func(t *testing.T, spoil func(*sessions.Run, int), words string) {
		_, run, _ := savedRun(t)
		spoil(run, 30)
		wantIntact(t, run, "", 20, "demo@30 is damaged", words, "using demo@20")
		wantIntact(t, run, "last", 50)
		spoil(run, 20)
		spoil(run, 50)
		wantIntact(t, run, "last", 40, "demo@50 is damaged", "using demo@40")
		wantIntact(t, run, "", 40, "demo@30 is damaged", "demo@20 is damaged", "using demo@40")
		for _, which := range []string{"30", "50", "ml"} {
			if _, _, err := run.Intact(which); err == nil || !strings.Contains(err.Error(), "is damaged") {
				t.Errorf("%s: got %v, want the damage", which, err)
			}
		}
		damage, err := run.Damage()
		must(t, err)
		equal(t, "damaged checkpoints", len(damage), 3)
		spoil(run, 40)
		_, _, err = run.Intact("")
		wantError(t, err, "is damaged", words)
	})
}

func TestAResumeSetsADamagedCheckpointAside(t *testing.T) {
	test := func(t *testing.T, spoil func(*sessions.Run, int), words string) {
		_, run, writer := savedRun(t)
		spoil(run, 50)
		c, warning, err := writer.Recover()
		must(t, err)
		equal(t, "checkpoint", c, checkpointAt(40, 30))
		wantError(t, errors.New(warning), words, "back to step 40")
		_, err = os.Stat(descriptionPath(run, 50) + ".damaged")
		must(t, err)

		save(t, writer, checkpointAt(45, 30))
		c, warning, err = writer.Recover()
		must(t, err)
		equal(t, "afterwards", fmt.Sprint(c.Step, warning), "45")
	}
	eachDamage(t, test)
	test(t, func(r *sessions.Run, step int) { must(t, os.Remove(r.OptimizerPath(step))) }, "optimizer.safetensors is missing")
	test(t, func(r *sessions.Run, step int) { replaceIn(t, r.OptimizerPath(step), "z", "s") }, "optimizer.safetensors does not match")
}

func TestARunThatCannotBeResumedIsLeftAsItIs(t *testing.T) {
	_, run, writer := savedRun(t)
	must(t, errors.Join(os.Remove(run.OptimizerPath(40)), os.Remove(run.OptimizerPath(50))))
	before := namesIn(t, filepath.Dir(run.WeightsPath(0)))
	_, _, err := writer.Recover()
	wantError(t, err, "demo@50 is damaged", "demo@40 is damaged", "fork demo@50")
	equal(t, "files", namesIn(t, filepath.Dir(run.WeightsPath(0))), before)
}

func TestPruningNeverDeletesTheLastSoundCheckpoint(t *testing.T) {
	eachDamage(t, func(t *testing.T, spoil func(*sessions.Run, int), _ string) {
		_, run := newRun(t)
		writer := lock(t, run)
		for _, step := range []int{8, 9} {
			save(t, writer, checkpointAt(step, 0))
			spoil(run, step)
		}
		save(t, writer, checkpointAt(1, 0))
		wantIntact(t, run, "last", 1, "using demo@1")
		equal(t, "optimizer", contents(t, run.OptimizerPath(1)), "optimizer")
	})
}

func TestAForkCopiesNoDamage(t *testing.T) {
	store, run, _ := savedRun(t)
	replaceIn(t, run.WeightsPath(50), "g", "f")
	replaceIn(t, run.OptimizerPath(40), "z", "s")
	_, err := store.Fork(sessions.Fork{Parent: "demo", Checkpoint: "50", Name: "refused"})
	wantError(t, err, "demo@50 is damaged")

	child, err := store.Fork(sessions.Fork{Parent: "demo", Checkpoint: "last", Name: "child"})
	must(t, err)
	equal(t, "weights", contents(t, child.WeightsPath(40)), "weights 40")
	equal(t, "files", len(namesIn(t, filepath.Dir(child.WeightsPath(0)))), 2)
	wantError(t, errors.New(contents(t, filepath.Join(child.Dir, "events.jsonl"))), "using demo@40", "optimizer.safetensors does not match")
	_, warning, err := lock(t, child).Recover()
	must(t, err)
	equal(t, "the child's warning", warning, "")
}

func TestACheckpointWithoutChecksumsLoadsUnlessItIsCut(t *testing.T) {
	store := sessions.Store{Home: t.TempDir()}
	must(t, os.CopyFS(store.Home, os.DirFS(filepath.Join("testdata", "format1"))))
	run, err := store.Open("demo")
	must(t, err)
	wantIntact(t, run, "last", 3)
	for _, size := range []int64{67, 30, 0} {
		must(t, os.Truncate(run.WeightsPath(3), size))
		wantIntact(t, run, "last", 1, "not a whole safetensors file")
	}
}

func TestAChangeToALargeFileIsSeenAfterItWasFoundSound(t *testing.T) {
	_, run := newRun(t)
	must(t, lock(t, run).SaveCheckpoint(checkpointAt(1, 0), writes(strings.Repeat("a", 17<<20)), nil))
	wantIntact(t, run, "1", 1)
	replaceIn(t, run.WeightsPath(1), "a", "b")
	_, _, err := run.Intact("1")
	wantError(t, err, "checksum")
}

func TestACrashWhileAStepIsSavedAgainIsNoDamage(t *testing.T) {
	_, run, writer := savedRun(t)
	// A folder in its place stops the save between the renames, as a crash would.
	must(t, errors.Join(os.Remove(run.OptimizerPath(50)), os.Mkdir(run.OptimizerPath(50), 0o777)))
	weights := contents(t, filepath.Join("testdata", "format1", "runs", "demo", "checkpoints", "00000001.weights.safetensors"))
	wantError(t, writer.SaveCheckpoint(checkpointAt(50, 30), writes(weights), writes("newer")), "rename")
	wantIntact(t, run, "50", 50)
}

// fill makes writes to a path fail as on a full disk.
func fill(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	must(t, os.Symlink("/dev/full", path))
}

func wantFull(t *testing.T, err error, name string) {
	t.Helper()
	if wantError(t, err, name); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v, want ENOSPC", err)
	}
}

func TestAFullDiskCostsNoCheckpoint(t *testing.T) {
	_, run, writer := savedRun(t)
	before := namesIn(t, filepath.Dir(run.WeightsPath(0)))
	for _, path := range []string{run.WeightsPath(60), run.OptimizerPath(60), descriptionPath(run, 60)} {
		fill(t, path+".tmp")
		wantFull(t, writer.SaveCheckpoint(checkpointAt(60, 60), writes("weights"), writes("optimizer")), filepath.Base(path))
		equal(t, "files", namesIn(t, filepath.Dir(path)), before)
		wantIntact(t, run, "last", 50)
	}
	must(t, writer.SaveCheckpoint(checkpointAt(60, 60), writes("weights"), nil))
}

func TestAFullDiskStillTakesARunsLastStatus(t *testing.T) {
	_, run := newRun(t)
	writer, draft := lock(t, run), filepath.Join(run.Dir, "status.json.tmp")
	must(t, writer.SetStatus(sessions.Status{State: sessions.StateTraining, Activity: strings.Repeat("long ", 20)}))
	fill(t, draft)
	wantFull(t, writer.SetStatus(sessions.Status{State: sessions.StatePaused}), "status.json")
	equal(t, "state", stateOf(t, run), sessions.StateTraining)
	fill(t, draft)
	must(t, writer.SetStatus(sessions.Status{State: sessions.StateFailed}))
	equal(t, "state", stateOf(t, run), sessions.StateFailed)
}

func TestWhatIsPastALimitIsRefusedByName(t *testing.T) {
	store, run := newRun(t)
	events := filepath.Join(run.Dir, "events.jsonl")
	appendTo(t, events, `{"kind":"note","message":"`+strings.Repeat("x", 16<<20)+"\"}\n"+strings.Repeat("[", 20_000)+"\n")
	must(t, lock(t, run).Append(update(1)))
	got, err := run.Events()
	wantError(t, err, "events.jsonl:1", "16 MiB")
	equal(t, "events", got, []sessions.Event{update(1)})
	_, _, err = run.Follow().Skim()
	wantError(t, err, "events.jsonl:1", "16 MiB")

	appendTo(t, filepath.Join(run.Dir, "pins.json"), strings.Repeat("[", 20_000))
	_, err = run.Pins()
	wantError(t, err, "pins.json", "depth")
	must(t, os.Truncate(filepath.Join(run.Dir, "pins.json"), 256<<20+1))
	_, err = run.Pins()
	wantError(t, err, "pins.json", "256 MiB")

	appendTo(t, filepath.Join(run.Dir, "settings.toml"), "deep = "+strings.Repeat("[", 20_000))
	_, err = store.Open("demo")
	wantError(t, err, "settings.toml", "10000 levels")
	must(t, os.Truncate(filepath.Join(run.Dir, "settings.toml"), 1<<20+1))
	_, err = store.Open("demo")
	wantError(t, err, "settings.toml", "1 MiB")
}

// A limit on the size of files cuts a write short as a full disk does. It needs a process of its own.
func TestARatingThatDoesNotFitLosesNoOther(t *testing.T) {
	const limited = "REINS_TEST_LIMITED"
	if os.Getenv(limited) == "" {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), limited+"=1")
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	_, kept := fixtureStudy(t)
	path := kept.RaterFile("test data")
	before := contents(t, path)
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(len(before) + 20), Max: usual.Max}))
	wantError(t, kept.Record("test data", fluency, 4), path, "too large")
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	equal(t, "the file", contents(t, path), before)
	must(t, kept.Record("test data", fluency, 5))
	values, _ := valuesIn(t, path)
	equal(t, "values", values, []int{1, 2, 5})
}
