package tui

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTheFocusedSummaryIsCopiedWithoutControlCharacters(t *testing.T) {
	scenario(t, func(d *driver) {
		d.config.CorpusPath = writeCorpus(d, story{"id", "Title", "one\x1b[2J \u202etwo\a three", "reference"})
		d.trained("len-a", 20)
		d.open(80, 24)
		d.engine.downloading = make(chan struct{})
		d.press("2 ctrl+y")
		d.sees("nothing to copy")
		close(d.engine.downloading)
		d.press("tab tab right ctrl+y")
		d.sees("Sent 45 words to the clipboard: one[2J two three")
		if want := strings.Repeat("one[2J two three ", 14) + "one[2J two END."; d.clipboard != want {
			d.Fatalf("copied %q", d.clipboard)
		}
	})
}

func TestOnlyTheStartOfABookIsCopied(t *testing.T) {
	scenario(t, func(d *driver) {
		book := strings.Repeat("北京 ", mostCopied)
		d.config.CorpusPath = writeCorpus(d, story{"id", "Title", book, "reference"})
		d.open(80, 24)
		d.press("ctrl+y")
		if d.sees("Sent the first "); len(d.clipboard) > mostCopied || d.clipboard == "" || !strings.HasPrefix(book, d.clipboard) {
			d.Fatalf("copied %d bytes", len(d.clipboard))
		}
	})
}

func TestTheCommandCopiedIsReadBackByAShell(t *testing.T) {
	const name = `O'Neil & "Sons" $HOME`
	path := filepath.Join(t.TempDir(), "it's a\ttrap\x1b $x.jsonl")
	writeStories(t, path, stories...)
	var line string
	scenario(t, withControls(allControls, func(d *driver, _ *steeredEngine) {
		d.config.CorpusPath = path
		d.open(80, 24)
		d.press("down 2 b 2,5 enter e")
		d.paste(name)
		d.press("enter up right enter s ctrl+x")
		d.sees("The same from a shell", "$ reins summarize", "--length 2,5", "--skip 1")
		d.press("enter")
		d.sees("Sent 1 command to the clipboard")
		d.lacks("The same from a shell")
		line = d.clipboard
	}))
	output, err := exec.Command("sh", "-c", `printf '%s\n' `+line).Output()
	must(t, err)
	want := []string{"reins", "summarize", path, "--skip", "1", "--limit", "1", "--model", allControls, "--length", "2,5", "--entity", name, "--strict", ""}
	if got := strings.Split(string(output), "\n"); !slices.Equal(got, want) {
		t.Fatalf("sh read %s as %q", line, got)
	}
}

func TestEachModelHasItsCommandsAndAPastedTextComesOnStandardInput(t *testing.T) {
	withRun(t, func(d *driver) {
		d.paste("The quay flooded.")
		d.press("ctrl+d v t5 enter ctrl+x")
		d.sees("standard input")
		d.press("ctrl+y")
		const want = "reins summarize - --model len-a@80\nreins summarize - --model len-a@80 --length 1,4,7,10\nreins summarize - --model t5-small"
		if d.clipboard != want {
			d.Fatalf("copied %q", d.clipboard)
		}
		d.press("1 / zzz ctrl+x")
		d.sees("No command does what this screen shows now.")
	})
}
