package cli

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"reins/internal/expect"
	"reins/sessions"
)

func (u *user) searchArgs(name string, more ...string) []string {
	return slices.Concat([]string{"search"}, u.trainArgs(name, 4, 0)[1:], []string{"--vary", "ml.rate=log:1e-3:1e-1", "--limit", "3"}, more)
}

// interrupter cancels a command when it first says something.
type interrupter struct {
	bytes.Buffer
	at     func(said string) bool
	cancel func()
}

func (i *interrupter) Write(text []byte) (int, error) {
	if i.at(i.String() + string(text)) {
		i.cancel()
	}
	return i.Buffer.Write(text)
}

func TestAnInterruptedSearchEndsAsAnUnbrokenOne(t *testing.T) {
	u := newUser(t)
	store := sessions.Store{Home: u.home}
	whole := rows[trialRow](t, u.run(u.searchArgs("whole", "--trials", "4", "--random", "2", "--json")...).stdout)
	if len(whole) != 4 || !slices.IsSortedFunc(whole, func(a, b trialRow) int { return int(1e6 * (*b.Rouge1 - *a.Rouge1)) }) {
		t.Fatalf("got %+v", whole)
	}

	ctx, cancel := context.WithCancel(u.Context())
	defer cancel()
	var stdout bytes.Buffer
	stderr := &interrupter{cancel: cancel, at: func(said string) bool {
		_, after, _ := strings.Cut(said, "trial 3 of 3")
		return strings.Contains(after, "loss")
	}}
	a := &app{console: newConsole(strings.NewReader(""), &stdout, stderr)}
	status := a.run(ctx, onOneThread(u.searchArgs("cut", "--trials", "3", "--random", "2")))
	if status != exitOK || !strings.Contains(stdout.String(), "cut-3  unfinished") || !strings.Contains(stderr.String(), "reins search --resume cut") {
		t.Fatalf("status %d\n%s%s", status, &stdout, stderr)
	}
	run, err := store.Open("cut-3")
	expect.NoError(t, err)
	if stopped, _ := run.Status(); stopped.State != sessions.StateStopped || stopped.Step == 0 || stopped.Step == 4 {
		t.Fatalf("the trial was not stopped in its middle: %+v", stopped)
	}

	resumed := u.run("search", "--resume", "cut", "--trials", "4", "--json")
	if got := rows[trialRow](t, strings.ReplaceAll(resumed.stdout, "cut-", "whole-")); !reflect.DeepEqual(got, whole) {
		t.Errorf("got %+v, want %+v", got, whole)
	}

	best := whole[0]
	scored := rows[struct{ Rouge1 float64 }](t, u.run("evaluate", "--model", best.Run, "--corpus", run.Settings.Corpus.Paths[0],
		"--split", "valid", "--limit", "3", "--metrics", "rouge", "--json").stdout)
	if scored[0].Rouge1 != *best.Rouge1 {
		t.Errorf("the search says %v, and an evaluation of the valid split %v", *best.Rouge1, scored[0].Rouge1)
	}
	advice := strings.Fields(lastLine(u.run("search", "--resume", "whole").stderr))
	u.run(append(advice[1:len(advice)-2], "--ml-steps", "1")...)
	again, err := store.Open("whole-best")
	expect.NoError(t, err)
	if rate := rows[float64](t, best.Value("ml.rate")+"\n")[0]; again.Settings.ML.Rate != rate {
		t.Errorf("the advice trains at %v, not %v", again.Settings.ML.Rate, rate)
	}
}

func TestASearchOutlivesADivergedTrial(t *testing.T) {
	u := newUser(t)
	space := u.file("space.toml", "ml.rate = [1e30, 1e-3]")
	r := u.run(slices.Concat([]string{"search"}, u.trainArgs("wild", 3, 0)[1:], []string{"--space", space, "--trials", "5", "--json"})...)
	trials := rows[trialRow](t, r.stdout)
	if first, last := trials[0], trials[4]; first.State != "scored" || last.State != "failed" || !strings.Contains(last.Failure, "diverged") {
		t.Errorf("got %s", r.stdout)
	}
}

func TestTheUsualSpaceSuitsTheModel(t *testing.T) {
	u := newUser(t)
	for name, c := range map[string]struct {
		args []string
		keys string
	}{
		"t5": {u.trainArgs("t5", 1, 1)[1:], "ml.rate ml.clip ml.dropout adapter.rank cmdp.rate cmdp.temperature"},
		"gru": {
			[]string{"--name", "gru", "--model", "stylizer", "--drafts", "lead", "--corpus", u.corpus(), "--ml-steps", "1", "--batch", "2"},
			"ml.rate ml.clip ml.dropout recurrent.teacher_forcing recurrent.hidden recurrent.embedding",
		},
	} {
		table := u.run(slices.Concat([]string{"search", "--trials", "1", "--limit", "1"}, c.args)...).stdout
		if got := strings.Join(strings.Fields(table), " "); !strings.HasPrefix(got, "run rouge1 "+c.keys+" "+name+"-1 ") {
			t.Errorf("got %s", table)
		}
	}
}

func TestASearchIsRefusedBeforeAnyTraining(t *testing.T) {
	u := newUser(t)
	store := sessions.Store{Home: u.home}
	u.refused(exitUsage, "search needs --name", "search")
	u.refused(exitUsage, `there is no setting "ml.speed"`, u.searchArgs("s", "--vary", "ml.speed=log:1:2")...)
	u.refused(exitUsage, "ml.dropout must be from 0 to below 1", u.searchArgs("s", "--vary", "ml.dropout=uniform:0:1")...)
	u.refused(exitUsage, "ml.rate is given two ranges", u.searchArgs("s", "--vary", "ml.rate=log:1:2")...)
	u.refused(exitUsage, "cannot be named", u.searchArgs("../s")...)
	u.refused(exitFailure, "missing", u.searchArgs("s", "--corpus", "missing")...)
	u.refused(exitFailure, `there is no search named "s"`, "search", "--resume", "s")
	u.refused(exitUsage, "--vary cannot be used with --resume", "search", "--resume", "s", "--vary", "seed=int:1:2")
	_, err := store.Create(sessions.Settings{Name: "s-20"})
	expect.NoError(t, err)
	u.refused(exitFailure, `already a run named "s-20"`, u.searchArgs("s")...)

	unlock, err := store.LockSearch("busy")
	expect.NoError(t, err)
	u.refused(exitFailure, `search "busy" is already running`, u.searchArgs("busy")...)
	expect.NoError(t, unlock())
	if runs, _ := store.List(); len(runs) != 1 || len(store.Searches()) != 0 {
		t.Errorf("left %d runs and %d searches", len(runs), len(store.Searches()))
	}

	expect.NoError(t, os.WriteFile(filepath.Join(store.Home, "searches", "old.json"), []byte(`{"format": 9}`), 0o666))
	u.refused(exitFailure, "already a search", u.searchArgs("old")...)
	u.refused(exitFailure, "use a newer reins", "search", "--resume", "old")
}
