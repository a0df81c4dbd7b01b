package drafts

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/internal/expect"
)

func TestParse(t *testing.T) {
	for name, want := range map[string]Drafter{
		"run@ml":                          {},
		"owner/model":                     {},
		"command":                         {},
		"lead":                            {Kind: Lead, Words: 20},
		"lead:7":                          {Kind: Lead, Words: 7},
		"out.jsonl.gz":                    {Kind: File},
		`command: llm  -s 'be "brief"'`:   {Kind: Command, Args: []string{"llm", "-s", `be "brief"`}},
		`command:a\ b "c\"\n" '' $HOME |`: {Kind: Command, Args: []string{"a b", `c"\n`, "", "$HOME", "|"}},
	} {
		got, err := Parse(name)
		expect.NoError(t, err)
		want.Name = name
		expect.Equal(t, name, got, want)
	}
	for name, why := range map[string]string{"lead:0": "number of words", "lead:": "number of words", "command: ": "no program", "command:a 'b": "never closes"} {
		_, err := Parse(name)
		expect.Error(t, err, why)
	}
}

func script(text string, args ...string) Drafter {
	return Drafter{Kind: Command, Args: append([]string{"sh", "-c", text}, args...)}
}

func TestACommandReadsTheDocumentAsText(t *testing.T) {
	text := "$(echo one); `echo two` | 'café'"
	draft, err := Drafter{Args: []string{"cat"}}.Run(t.Context(), corpus.Document{Text: text + "\n\nend"}, time.Minute)
	expect.NoError(t, err)
	expect.Equal(t, "draft", draft, text+" end")

	draft, err = script("echo unread").Run(t.Context(), corpus.Document{Text: strings.Repeat("word ", 100_000)}, time.Minute)
	expect.NoError(t, err)
	expect.Equal(t, "draft of a command that does not read", draft, "unread")
}

func TestACommandsFailuresAreExplained(t *testing.T) {
	for text, why := range map[string]string{
		"seq 5000 >&2; printf 'no \\033[1mkey' >&2; exit 3": `exit status 3; its standard error ends`,
		"echo; echo 'over quota' >&2":                       `printed nothing; its standard error ends "over quota"`,
		`printf 'caf\351'`:                                  "not UTF-8",
		"yes":                                               "more than 1048576 bytes",
	} {
		_, err := script(text).Run(t.Context(), corpus.Document{ID: "d7", Text: "text"}, time.Minute)
		expect.Error(t, err, why, `document "d7"`)
		if len(err.Error()) > 2*stderrToShow || strings.Contains(err.Error(), "\x1b") {
			t.Errorf("the error is long or has an escape: %q", err)
		}
	}
	_, err := Drafter{Args: []string{filepath.Join(t.TempDir(), "absent")}}.Run(t.Context(), corpus.Document{Text: "the mill"}, time.Minute)
	expect.Error(t, err, "no such file", `"the mill"`)
}

func TestAHangTimesOut(t *testing.T) {
	t.Setenv(timeoutVariable, "20ms")
	timeout, err := Timeout()
	expect.NoError(t, err)
	_, err = script("sleep 600").Run(t.Context(), corpus.Document{ID: "d7"}, timeout)
	expect.Error(t, err, "no answer in 20ms", timeoutVariable, "d7")

	t.Setenv(timeoutVariable, "soon")
	_, err = Timeout()
	expect.Error(t, err, `"soon"`)
}

func TestStoppingKillsACommandsChildren(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	expect.NoError(t, syscall.Mkfifo(pipe, 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := script(`sleep 3600 > "$0" & wait`, pipe).Run(ctx, corpus.Document{}, time.Hour)
		ended <- err
	}()
	// The pipe opens when the child has started, and ends when it is gone.
	child, err := os.Open(pipe)
	cancel()
	expect.NoError(t, err)
	_, err = io.ReadAll(child)
	expect.NoError(t, errors.Join(err, child.Close()))
	expect.Equal(t, "error", <-ended, context.Canceled)
}

func TestFromFile(t *testing.T) {
	read := func(rows string, documents ...corpus.Document) ([][]string, error) {
		path := filepath.Join(t.TempDir(), "out.jsonl")
		expect.NoError(t, os.WriteFile(path, []byte(rows), 0o600))
		return FromFile(path, documents)
	}
	const rows = `{"id":1,"summary":"one\nline"}` + "\n" + `{"id":"b","summary":"two"}` + "\n" + `{"id":"c","summary":""}` + "\n"
	got, err := read(rows, corpus.Document{ID: "b"}, corpus.Document{ID: "1"})
	expect.NoError(t, err)
	expect.Equal(t, "drafts", got, [][]string{{"two"}, {"one line"}})

	_, err = read(rows, corpus.Document{ID: "z"})
	expect.Error(t, err, `out.jsonl has no row for document "z"`)
	_, err = read(rows, corpus.Document{ID: "c"})
	expect.Error(t, err, "out.jsonl, line 3", "empty")
	_, err = read(rows, corpus.Document{ID: "b", Text: "x"}, corpus.Document{ID: "b", Text: "y"})
	expect.Error(t, err, "line 2", "two documents")
	_, err = read(rows + rows)
	expect.Error(t, err, "line 4", "line 1")
}

func TestTheCacheSurvivesATornLineAndTwoWriters(t *testing.T) {
	home := t.TempDir()
	open := func(identity string) *Cache {
		cache, err := OpenCache(home, identity)
		expect.NoError(t, err)
		return cache
	}
	first := open("a")
	expect.NoError(t, first.Put("whole", []string{"best", "second"}))
	expect.NoError(t, first.Put("torn", []string{"lost"}))
	info, err := os.Stat(first.Path)
	expect.NoError(t, err)
	expect.NoError(t, os.Truncate(first.Path, info.Size()-4))

	var writers sync.WaitGroup
	for writer, cache := range []*Cache{open("a"), open("a")} {
		writers.Go(func() {
			for i := range 100 {
				if err := cache.Put(fmt.Sprint(writer, i), []string{strings.Repeat("x", 100*i)}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	again := open("a")
	expect.Equal(t, "entries", len(again.drafts), 201)
	expect.Equal(t, "whole", again.Get("whole"), []string{"best", "second"})
	expect.Equal(t, "torn", again.Get("torn"), nil)
	expect.Equal(t, "another drafter's", open("b").Get("whole"), nil)
}

func TestACutIsABeginningThatFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, limit := rapid.StringOf(rapid.SampledFrom([]rune("ab é北👍\n"))).Draw(t, "text"), rapid.IntRange(1, 30).Draw(t, "limit")
		bytes, words := Cut(text, control.Request{Bytes: limit}, nil), Cut(text, control.Request{Words: limit}, nil)
		if len(bytes) > limit || !utf8.ValidString(bytes) || !strings.HasPrefix(corpus.OneLine(text), bytes) || len(bytes) < min(limit-4, len(corpus.OneLine(text))) {
			t.Errorf("cut to %d bytes: %q", limit, bytes)
		}
		if len(strings.Fields(words)) != min(limit, len(strings.Fields(text))) || !strings.HasPrefix(corpus.OneLine(text), words) {
			t.Errorf("cut to %d words: %q", limit, words)
		}
	})
}

// pairOf has a draft of ten words in so many bytes, of which some are the reference's. Its score is ten for each.
func pairOf(bytes, shared int) Pair {
	words := strings.Fields("a b c d e f g h i j")
	reference := strings.Join(words[:shared], " ") + strings.Repeat(" z", 10-shared)
	return Pair{Drafts: []string{strings.Join(words, " ") + strings.Repeat(".", bytes-19)}, Reference: reference}
}

func indices(kept []Kept) (all []int) {
	for _, k := range kept {
		all = append(all, k.Index)
	}
	return all
}

func TestFilter1(t *testing.T) {
	pairs := []Pair{
		pairOf(70, 9), pairOf(20, 6), pairOf(30, 5), pairOf(19, 10), pairOf(35, 10), pairOf(40, 8), pairOf(50, 7), pairOf(60, 8), pairOf(71, 10),
	}
	expect.Equal(t, "no filter", len(Unfiltered(pairs)), len(pairs))
	expect.Equal(t, "the paper's thresholds", indices(Filter1(pairs, 0)), []int{0, 1, 5})
	expect.Equal(t, "a low quantile", indices(Filter1(pairs, 0.1)), []int{0, 1, 2, 5, 6, 7})
	expect.Equal(t, "the better half", indices(Filter1([]Pair{pairOf(25, 1), pairOf(25, 4), pairOf(25, 3), pairOf(25, 2)}, 0.5)), []int{1, 2})
}

func TestFilter2(t *testing.T) {
	pairs := make([]Pair, 20)
	for i := range pairs {
		pairs[i] = Pair{Drafts: []string{"a ferry", "the mill opens", "the mill"}, Reference: "the mill opens"}
	}
	kept := Filter2(pairs, 5, 1)
	expect.Equal(t, "size", len(kept), 5)
	expect.Equal(t, "choice", kept[0], Kept{Index: kept[0].Index, Draft: "the mill opens", Score: 100})
	expect.Equal(t, "subsample", indices(kept), Subsample(20, 5, 1))
	expect.Equal(t, "without a size", len(Filter2(pairs, 0, 1)), 20)
	if reflect.DeepEqual(Subsample(20, 5, 1), Subsample(20, 5, 2)) {
		t.Error("two seeds drew the same")
	}
}
