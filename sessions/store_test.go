package sessions_test

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"reins/sessions"
)

func TestHomeFollowsTheEnvironmentAndCreatesNothing(t *testing.T) {
	root := t.TempDir()
	t.Setenv("HOME", root)
	for _, c := range []struct{ reins, xdg, want string }{
		{root + "/own", root + "/data", root + "/own"},
		{"", root + "/data", root + "/data/reins"},
		{"", "relative", root + "/.local/share/reins"},
		{"", "", root + "/.local/share/reins"},
	} {
		t.Setenv("REINS_HOME", c.reins)
		t.Setenv("XDG_DATA_HOME", c.xdg)
		home, err := sessions.Home()
		must(t, err)
		equal(t, "home", home, c.want)
		runs, err := sessions.Store{Home: home}.List()
		must(t, err)
		equal(t, "runs", len(runs), 0)
	}
	equal(t, "created", namesIn(t, root), nil)
}

func TestNames(t *testing.T) {
	store := sessions.Store{Home: t.TempDir()}
	for _, name := range []string{"a", "len-a_2.b", "lr=0.1", "北京", "सारांश", strings.Repeat("𠀀", 60)} {
		if _, err := store.Create(sessions.Settings{Name: name}); err != nil {
			t.Errorf("Create(%q): %v", name, err)
		}
	}
	for _, name := range []string{"", ".", "..", "../a", "a/b", "a@3", "-a", ".a", "a b", "a\n", "\x1b[2J", strings.Repeat("a", 61)} {
		if _, err := store.Create(sessions.Settings{Name: name}); !errors.Is(err, sessions.ErrInvalidName) {
			t.Errorf("Create(%q): %v", name, err)
		}
		if _, err := store.Open(name); !errors.Is(err, sessions.ErrNotFound) {
			t.Errorf("Open(%q): %v", name, err)
		}
		if err := store.Remove(name); !errors.Is(err, sessions.ErrNotFound) {
			t.Errorf("Remove(%q): %v", name, err)
		}
	}
}

func TestOneOfManyCreatorsGetsAName(t *testing.T) {
	store := sessions.Store{Home: t.TempDir()}
	var winners, winningSeed atomic.Int64
	var group sync.WaitGroup
	for seed := range int64(8) {
		group.Go(func() {
			if _, err := store.Create(sessions.Settings{Name: "demo", Seed: seed}); err == nil {
				winners.Add(1)
				winningSeed.Store(seed)
			} else if !errors.Is(err, sessions.ErrExists) {
				t.Error(err)
			}
		})
	}
	group.Wait()
	run, err := store.Open("demo")
	must(t, err)
	equal(t, "winners", winners.Load(), 1)
	equal(t, "seed", run.Settings.Seed, winningSeed.Load())
	equal(t, "folders", namesIn(t, filepath.Dir(run.Dir)), []string{"demo"})
}

func TestListIsNewestFirstAndShowsDamagedRuns(t *testing.T) {
	store := sessions.Store{Home: t.TempDir()}
	for i, name := range []string{"b", "c", "a"} {
		run, err := store.Create(sessions.Settings{Name: name})
		must(t, err)
		settings := filepath.Join(run.Dir, "settings.toml")
		if name == "c" {
			appendTo(t, settings, "= nonsense")
		}
		must(t, os.Chtimes(settings, time.Time{}, time.Unix(int64(1000+i), 0)))
	}
	appendTo(t, filepath.Join(store.Home, "runs", "notes.txt"), "not a run")
	must(t, os.Mkdir(filepath.Join(store.Home, "runs", "hollow"), 0o777))

	runs, err := store.List()
	must(t, err)
	var names []string
	for _, run := range runs {
		names = append(names, run.Name)
		equal(t, run.Name+" is damaged", run.Err != nil, run.Name == "c" || run.Name == "hollow")
	}
	equal(t, "order", names, []string{"a", "c", "b", "hollow"})
	must(t, store.Remove("c"))
}

func TestANewerFormatIsRefused(t *testing.T) {
	store, run := newRun(t)
	must(t, os.WriteFile(filepath.Join(run.Dir, "settings.toml"), []byte("format = 99\nseed = 'changed type'\n"), 0o666))
	_, err := store.Open(run.Name)
	wantError(t, err, "format 99", "newer reins")
}

func TestACopiedRunGoesByItsFolder(t *testing.T) {
	store, run := newRun(t)
	must(t, lock(t, run).SetStatus(sessions.Status{State: sessions.StateTraining}))
	must(t, os.CopyFS(run.Dir+"-copy", os.DirFS(run.Dir)))
	copied, err := store.Open("demo-copy")
	must(t, err)
	equal(t, "name", copied.Settings.Name, "demo-copy")
	equal(t, "state", stateOf(t, copied), sessions.StateInterrupted)
}

func TestRemoveRefusesALiveRun(t *testing.T) {
	store, run := newRun(t)
	writer := lock(t, run)
	if err := store.Remove(run.Name); !errors.Is(err, sessions.ErrLocked) {
		t.Fatalf("got %v, want ErrLocked", err)
	}
	must(t, writer.Close())
	must(t, store.Remove(run.Name))
	if run.Send(sessions.CommandStop) == nil {
		t.Error("a command reached a removed run")
	}
	equal(t, "left over", namesIn(t, filepath.Dir(run.Dir)), nil)
}

func TestWhatAKilledCreateLeftIsClearedAwayADayLater(t *testing.T) {
	store, run := newRun(t)
	runs, longAgo := filepath.Dir(run.Dir), time.Now().Add(-25*time.Hour)
	abandoned, underWay := "."+rand.Text(), "."+rand.Text()
	for _, name := range []string{abandoned, underWay, ".mine"} {
		must(t, os.MkdirAll(filepath.Join(runs, name, "checkpoints"), 0o777))
		if name != underWay {
			must(t, os.Chtimes(filepath.Join(runs, name), longAgo, longAgo))
		}
	}
	_, err := store.Create(sessions.Settings{Name: "next"})
	must(t, err)
	for name, stays := range map[string]bool{abandoned: false, underWay: true, ".mine": true} {
		_, err := os.Stat(filepath.Join(runs, name))
		equal(t, name+" stays", err == nil, stays)
	}
}
