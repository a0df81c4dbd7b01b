package cli

import (
	"testing"

	"reins/internal/expect"
)

func TestTheVersionNamesAnyCommitThatIsKnown(t *testing.T) {
	defer func(built string) { commit = built }(commit)
	for stamp, want := range map[string]string{"4dfe54f": release + "+4dfe54f", "$Format": release} {
		commit = stamp
		expect.Equal(t, "version", newUser(t).run("--version").stdout, "reins version "+want+"\n")
	}
}
