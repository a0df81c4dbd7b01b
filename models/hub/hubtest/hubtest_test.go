package hubtest_test

import (
	"testing"

	"reins/models/hub/hubtest"
)

// verdict notes how a test would have ended first, without ending it.
type verdict struct {
	testing.TB
	outcomes []string
}

func (v *verdict) Skipf(string, ...any) { v.outcomes = append(v.outcomes, "skip") }
func (v *verdict) Fatal(...any)         { v.outcomes = append(v.outcomes, "fail") }

func TestOutOfReachSkipsExceptInCI(t *testing.T) {
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	for ci, want := range map[string]string{"": "skip", "true": "fail"} {
		t.Setenv("CI", ci)
		test := &verdict{TB: t}
		hubtest.Model(test, "acme/tiny")
		if len(test.outcomes) == 0 || test.outcomes[0] != want {
			t.Errorf("with CI=%q: got %q, want %s", ci, test.outcomes, want)
		}
	}
}
