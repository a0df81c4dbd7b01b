package cli

import (
	"strings"
	"testing"

	"reins/internal/expect"
	"reins/sessions"
)

func TestForkingAndSteeringFromTheCommandLine(t *testing.T) {
	u := newUser(t)
	u.run(u.trainArgs("demo", 1, 2)...)
	u.refused(exitUsage, "fork it instead", "runs", "set", "demo", "trigram=0.5")
	u.refused(exitUsage, "needs --name", "runs", "fork", "demo")
	u.refused(exitUsage, "above 0", "runs", "fork", "demo", "--name=child", "--minutes=0")
	u.refused(exitUsage, "not both", "runs", "fork", "demo", "--name=child", "--minutes=1", "--cmdp-steps=1")
	u.refused(exitUsage, "not KEY=VALUE", "runs", "fork", "demo", "--name=child", "trigram")
	u.refused(exitUsage, "cannot be named", "runs", "fork", "demo", "--name=../child")
	u.refused(exitFailure, "it has 1, 2, 3", "runs", "fork", "demo@9", "--name=child")
	u.refused(exitFailure, "choose another name", "runs", "fork", "demo", "--name=demo")

	log := u.run("runs", "fork", "demo@last", "--name=child", "--cmdp-steps=1", "trigram=0.5", "ban=New bridge").stderr
	expect.Contains(t, log, "forked child from demo@3", "threshold.trigram 0.01 → 0.5", "ban-new-bridge 0.000", "child finished at step 4")
	expect.Contains(t, u.run("runs", "show", "child").stdout, "demo@3", `after step 3: banned "New bridge"`, "trigram ≤ 0.5", "ban-new-bridge ≤ 0")

	_, err := sessions.Store{Home: u.home}.Fork(sessions.Fork{Parent: "demo", Checkpoint: "2", Name: "waiting"})
	expect.NoError(t, err)
	u.refused(exitUsage, "use threshold.length", "runs", "set", "waiting", "cmdp.rate=0.1", "qa=0")
	u.refused(exitUsage, "in quotes", "runs", "ban", "waiting", "the", "council")
	expect.Contains(t, u.run("runs", "ban", "waiting", "the council").stderr, "as ban-the-council", "--resume waiting")
	sent := rows[editRow](t, u.run("runs", "set", "waiting", "ban-the-council=.1", "--json").stdout)
	expect.Equal(t, "sent", sent, []editRow{{Edit: sessions.Edit{Key: "threshold.ban-the-council", Value: "0.1"}, Old: "0", Constraint: "ban-the-council"}})
	expect.Contains(t, u.run("runs", "show", "waiting").stdout, "waiting: ban=the council")
	u.run("train", "--resume", "waiting")
	expect.Contains(t, u.run("runs", "events", "waiting", "--all").stdout, "threshold.ban-the-council 0 → 0.1", "ban-the-council 0.000 λ")
}

func TestPinningFromTheCommandLine(t *testing.T) {
	u := newUser(t)
	u.run(u.trainArgs("demo", 1, 1)...)
	expect.Contains(t, u.run("runs", "grid", "demo").stderr, "has no pins")
	u.refused(exitUsage, "a file or --id", "runs", "pin", "demo")
	u.refused(exitUsage, `no document "lost"`, "runs", "pin", "demo", "--id=lost")
	u.refused(exitUsage, "that is 34 documents", "runs", "pin", "demo", u.corpus())
	u.run("runs", "pin", "demo", "--id=valid-1")
	u.run("runs", "pin", "demo", u.file("odd.jsonl", `{"id": "odd\u001b[2J", "document": "The bridge will open."}`))

	cells := rows[object](t, u.run("runs", "grid", "demo", "--json").stdout)
	expect.Equal(t, "2 pins by 2 checkpoints by 4 bins", len(cells), 16)
	wantFields(t, cells[0], true, "id", "step", "request", "summary", "words", "met")
	grid := u.run("runs", "grid", "demo").stdout
	expect.Contains(t, grid, "valid-1 · bin 7\nml       1  ")
	expect.Equal(t, "has an escape", strings.Contains(grid, "\x1b"), false)

	u.refused(exitUsage, "no pin", "runs", "unpin", "demo", "lost")
	u.run("runs", "unpin", "demo", "valid-1")
	expect.Equal(t, "cells left", len(rows[object](t, u.run("runs", "grid", "demo", "--json").stdout)), 8)
}
