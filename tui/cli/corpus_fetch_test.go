package cli

import (
	"testing"

	"reins/engine/fetch"
	"reins/internal/expect"
	"reins/models/hub/hubtest"
)

func TestFetchSaysWhatItGotAndWhatIsMissing(t *testing.T) {
	u := newUser(t)
	t.Chdir(t.TempDir())
	hubtest.NewStandIn(t, "EdinburghNLP/xsum", map[string]hubtest.Branch{
		"main": {Files: map[string]string{"xsum.py": ""}},
		"refs/convert/parquet": {Files: map[string]string{
			"default/partial-train/0000.parquet": "a", "default/validation/0000.parquet": "bc", "default/hard\x1b[2J/0000.parquet": "d",
		}},
	})
	r := u.run("corpus", "fetch", "xsum")
	expect.Contains(t, r.stdout, "EdinburghNLP/xsum, config default", "the hub's conversion", "in 1 file, from validation")
	expect.Contains(t, r.stderr, "only the beginning of the train split", "left out hard")

	again := rows[fetch.Result](t, u.run("corpus", "fetch", "xsum", "--json").stdout)[0]
	expect.Equal(t, "fetched before", again.Already, true)
	expect.Equal(t, "valid", again.Splits[1], fetch.Split{Name: "valid", Source: "validation", Files: []string{"valid-00000-of-00001.parquet"}, Bytes: 2})
	u.refused(exitUsage, "choose a config from default", "corpus", "fetch", "xsum", "--config", "en", "--to", "other")
	u.refused(exitFailure, "not found", "corpus", "fetch", "acme/absent")
}
