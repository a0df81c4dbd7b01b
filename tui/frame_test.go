package tui

import (
	"image/color"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"reins/engine/control"
	"reins/engine/report"
	"reins/sessions"
)

// tour is the keys that lead to each state worth drawing, scrolled where it scrolls.
var tour = map[string]string{
	"documents": "right", "audit": "i right right pgdown", "filter": "/ 北", "open": "o 北京", "paste": "p 北京👍🏽", "help": "2 ? down",
	"compare": "2 pgdown", "ten bins": "2 a left", "widened": "2 enter", "source": "2 tab pgdown", "picker": "2 m", "bins": "2 b x enter",
	"two models": "2 v enter left pgdown", "two models, one refusing": "2 v t5 enter a left enter tab", "command": "2 v enter ctrl+x down", "copied": "ctrl+y",
	"rewrites": "2 m style enter y enter down", "draft": "2 m style enter i 北京", "no control": "2 m t5 enter", "curves": "3", "likelihood": "3 p", "samples": "3 tab pgdown", "log": "3 tab tab tab pgdown",
	"pins": "3 tab tab a", "cursor": "3 + left m g", "full": "3 up z - home", "overlay list": "3 o space down space", "overlaid": "3 o down space enter left",
	"inspect": "3 enter", "edit": "3 e", "ban": "3 b 北京", "fork": "3 f",
	"form": "3 n down 北京", "runs": "4", "remove": "4 down d", "never started": "4 down enter",
	"nine curves": "4 down down enter up", "nine likelihood": "4 down down enter p", "nine listed": "4 down down", "controls": "3 n down down down down down space",
	"evaluations": "5", "evaluation form": "5 n down left down 北京", "evaluating": "5 n enter", "figures": "5 enter a pgdown",
	"matrices": "5 enter tab pgdown", "outputs": "5 enter tab tab end pgdown", "notes": "5 enter tab tab tab pgdown",
	"contests": "5 c", "contest": "5 c enter t ] right right", "trade-off": "5 c enter tab", "contest curves": "5 c enter t tab tab ] right",
	"contest notes": "5 c enter tab tab pgdown", "behind a cell": "5 c enter enter right",
}

// visitAll calls check in every state, with text in every place that shows any from outside.
func visitAll(t *testing.T, text string, check func(d *driver)) {
	for name, keys := range tour {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(d *driver) {
				d.config.CorpusPath = filepath.Join(t.TempDir(), strings.ReplaceAll(text, "/", "")+".jsonl")
				writeStories(d, d.config.CorpusPath, story{text, text, strings.Repeat(text+" ", 80), text}, stories[0])
				d.trained("北京-3", 60, control.Controls()...).end(sessions.StateStopped)
				must(d, os.WriteFile(d.createRun("北京-2").LogPath(), []byte(text), 0o666))
				trainer := d.trained("北京-1", 100)
				must(d, trainer.AppendSamples([]sessions.Sample{{Step: 100, DocumentID: text, AskedEntities: []string{text}, Summary: strings.Repeat(text, 9)}}))
				must(d, trainer.Append(sessions.Event{Kind: sessions.KindNote, Step: 100, Message: text}))
				must(d, trainer.SetStatus(sessions.Status{State: sessions.StateTraining, Step: 100, Activity: text, Error: text}))
				if strings.HasPrefix(keys, "5 c") {
					d.keepContest("small", text, text, fakeSystem{text, text, 30, 90, []string{text, text + text}}, fakeSystem{text + "2", "", 30, 90, []string{text}}, rivals[1])
				} else if strings.HasPrefix(keys, "5") {
					d.keepEvaluationOf(text)
					d.engine.halfway = make(chan struct{})
				}
				d.open(80, 24)
				d.press(keys)
				check(d)
			})
		})
	}
}

// keepEvaluationOf keeps an evaluation whose every name and summary is the text.
func (d *driver) keepEvaluationOf(text string) {
	r := fakeReport(text, report.All, strings.Repeat(text+" ", 9), 0)
	r.Against = []report.Report{fakeRival(r, text, text, 1), fakeRival(r, text, "", 2)}
	r.Corpus, r.Split, r.Requests, r.Warnings, r.Signatures.Data = text, text, text, []string{text}, text
	for i := range r.Outputs {
		output, texts := &r.Outputs[i], []string{text}
		output.ID, output.References, output.Request.Entities, output.Unsupported, output.Costs[text] = text, texts, texts, texts, 1
	}
	_, err := report.Keep(d.config.Store, r)
	must(d, err)
}

func TestEveryScreenFitsEverySize(t *testing.T) {
	visitAll(t, "北京大雨 👍🏽 👨‍👩‍👧 ❤️ हिन्दी café 没有空格的很长很长的一句话", func(d *driver) {
		for _, width := range []int{200, 161, 128, 99, 80, 61, 45, 44, 43, 7, 2, 1} {
			for _, height := range []int{50, 35, 24, 17, 13, 12, 11, 2, 1} {
				d.deliver(tea.WindowSizeMsg{Width: width, Height: height})
				lines := strings.Split(ansi.Strip(d.View().Content), "\n")
				if len(lines) != height {
					d.Fatalf("%d lines at %d×%d:\n%s", len(lines), width, height, d.text())
				}
				for _, line := range lines {
					if ansi.StringWidthWc(line) != width || bent(line) {
						d.Fatalf("at %d×%d this line is out of true: %q\n%s", width, height, line, d.text())
					}
				}
			}
		}
	})
}

// bent reports whether a line starts inside a pane and does not end on a border.
func bent(line string) bool {
	runes := []rune(line)
	return strings.ContainsRune("╭│╰", runes[0]) && !strings.ContainsRune("╮│╯", runes[len(runes)-1])
}

func TestEscapeSequencesAreNeverSent(t *testing.T) {
	colours := regexp.MustCompile(`\x1b\[[0-9;:]*m`)
	visitAll(t, "a\x1b[2J\x1b]0;owned\a\x1b[8m\u202e\u009b\rz", func(d *driver) {
		d.paste("\x1b[2J\u202e")
		for _, width := range []int{80, 200} {
			d.resize(width, 50)
			frame := d.View().Content
			if strings.Contains(frame, "\x1b[8m") || strings.ContainsAny(colours.ReplaceAllString(frame, ""), "\x1b\a\r\u202e\u009b") {
				d.Fatalf("a control character reached the terminal:\n%q", frame)
			}
		}
	})
	scenario(t, func(d *driver) {
		d.config.CorpusPath = writeCorpus(d, story{"id", "Title", "one \x1b[31m two", "reference"})
		d.open(80, 24)
		d.sees(`one \x1b[31m two`)
	})
}

func TestALightBackgroundChangesOnlyTheColours(t *testing.T) {
	scenario(t, func(d *driver) {
		d.open(80, 24)
		dark, text := d.View().Content, d.text()
		d.send(tea.BackgroundColorMsg{Color: color.White})
		if d.View().Content == dark || d.text() != text {
			d.Fatalf("want the same text in other colours:\n%s", d.text())
		}
	})
}

func TestTheFirstFrameNeedsNothingFromDisk(t *testing.T) {
	scenario(t, func(d *driver) {
		d.config.CorpusPath = ""
		d.workbench = newWorkbench(d.Context(), d.config)
		d.resize(80, 24)
		d.sees("[1 Documents]", "Reading the sample…", "q quit")
		d.press("4")
		d.sees("Looking for runs…")
	})
}

func TestAnIdleWorkbenchRarelyWakes(t *testing.T) {
	scenario(t, func(d *driver) {
		d.trained("done", 60).end(sessions.StateFinished)
		d.open(80, 24)
		d.press("2 4 enter")
		before := d.delivered
		d.wait(time.Minute)
		if woken := d.delivered - before; woken > 40 {
			d.Fatalf("%d messages in an idle minute", woken)
		}
	})
}

func TestTheHeaderNamesTheLiveRunAt80Columns(t *testing.T) {
	for name, want := range map[string]string{"len-a": "len-a ▶ 50%", "a-much-longer-name": "a-much-longe… ▶"} {
		scenario(t, func(d *driver) {
			d.trained(name, 100)
			d.open(80, 24)
			d.sees(want)
		})
	}
}
