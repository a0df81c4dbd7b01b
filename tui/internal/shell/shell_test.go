package shell_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reins/tui/internal/plain"
	"reins/tui/internal/shell"
)

func TestAShellReadsBackTheArguments(t *testing.T) {
	pieces := []string{
		"a", "0", "北京", "é", "👨‍👩‍👧", " ", "\t", "\n", "\r", "'", `"`, `\`, "$", "$HOME", "$(echo no)", "`echo no`", "*", "?", "[a]", "{a,b}", "~", "#", "!",
		";", "&", "|", "(", ")", "=", "-", "%s", "\x1b[2J", "\x01", "\x7f", "\u202e", "\u00a0", "\ufffd", "\xff",
	}
	argument := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 5), func(p []string) string { return strings.Join(p, "") })
	rapid.Check(t, func(t *rapid.T) {
		arguments := rapid.SliceOfN(argument, 1, 6).Draw(t, "arguments")
		line := shell.Line(arguments)
		if plain.Text(line) != line || plain.Stripped(line) != line {
			t.Fatalf("%q would not survive a terminal or a clipboard", line)
		}
		output, err := exec.Command("sh", "-c", `printf '%s\0' `+line).Output()
		if got := strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00"); err != nil || !slices.Equal(got, arguments) {
			t.Fatalf("sh read %s as %q (%v)", line, got, err)
		}
	})
}

func TestOrdinaryArgumentsAreLeftBare(t *testing.T) {
	const want = `reins summarize /data/news.jsonl --model demo@900 --length 1,4 --entity 'Port Ellen'`
	if got := shell.Line(append(strings.Fields(want)[:8], "Port Ellen")); got != want {
		t.Errorf("got %s", got)
	}
}
