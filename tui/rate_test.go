package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"

	"reins/engine/corpus"
	"reins/engine/report"
	"reins/engine/study"
	"reins/sessions"
	"reins/tui/internal/desk"
	"reins/tui/internal/keys"
)

// ratedTexts are what the two systems write in each abstractiveness bin, or else the first of them.
var ratedTexts = [2][3]string{
	{
		"Ferry crews voted on Monday to end a six-day strike that had cut off three islands. The first boat leaves Port Ellen at dawn.",
		"Crews ended a six-day strike after accepting a pay rise of four percent, and the first boat leaves at dawn.",
		"Island sailings resume now that a wage deal has been struck, though tickets could soon cost more.",
	},
	{"The transport minister welcomed the deal but warned that fares may have to rise next spring.", "Hotel owners lost a fifth of the season.", ""},
}

// keepRatable keeps an evaluation of two systems on the open corpus, with a prefix to every text from outside.
func (d *driver) keepRatable(requests, prefix string) string {
	var rows []story
	for i := range 6 {
		rows = append(rows, story{fmt.Sprint("story-", i), "", prefix + stories[0].Document, prefix + stories[0].Summary})
	}
	writeStories(d, d.config.CorpusPath, rows...)
	source, err := corpus.Open(d.config.CorpusPath)
	must(d, err)
	hash, err := source.Hash()
	must(d, err)
	var systems [2]report.Report
	for i, name := range []string{"secret@80", "hidden@40"} {
		r := fakeReport(prefix+name, requests, "", 0)
		r.Split, r.Signatures.Data = "all", "data|corpus:"+hash[:12]
		for j := range r.Outputs {
			output := &r.Outputs[j]
			if output.Summary = prefix + ratedTexts[i][0]; requests == report.All {
				output.Summary = prefix + ratedTexts[i][max(output.Request.Abstractiveness-1, 0)]
			} else {
				output.Names = []string{prefix + "Ferry", "Port Ellen"}
			}
		}
		systems[i] = r
	}
	systems[0].Against = systems[1:]
	dir, err := report.Keep(d.config.Store, systems[0])
	must(d, err)
	return filepath.Base(dir)
}

func (d *driver) makeStudy(kind, requests, prefix string) sessions.KeptStudy {
	kept, _, err := study.Make(d.config.Store, study.Design{Evaluation: d.keepRatable(requests, prefix), Kind: kind, Corpus: d.config.CorpusPath, Documents: 4})
	must(d, err)
	return kept
}

// rateByFormula fills a study with test data from three raters, who tend to prefer longer texts.
func (d *driver) rateByFormula(kept sessions.KeptStudy, prefix string) {
	for rater := range 3 {
		sitting, err := study.Sit(kept, fmt.Sprint(prefix, "tester ", rater+1))
		must(d, err)
		for _, step := range sitting.Steps {
			length, scale := len(step.Item.Summaries[step.Summary].Text), step.Scale()
			lean := length/40 + (length*(step.Document+1)+rater*(step.Document+len(step.Question.Name)+length/9))%5/2 - 2
			must(d, sitting.Rate(step, min(max(scale.Most/2+lean, scale.Least), scale.Most)))
		}
	}
}

func (d *driver) offers(command string) {
	d.Helper()
	if got := strings.Join(d.screen().(desk.Commander).Command(), " "); got != command {
		d.Fatalf("the command is\n%s, want\n%s", got, command)
	}
}

func TestAStudyIsMadeRatedLeftAndTakenUpAgain(t *testing.T) {
	scenario(t, func(d *driver) {
		evaluation := d.keepRatable(report.Reference, "")
		d.open(80, 24)
		d.press("5 b")
		d.sees("No studies yet", "Press n")
		d.press("n up up up ctrl+u 0 enter")
		d.sees("a whole number above 0")
		d.press("ctrl+u 2")
		d.offers("reins study create " + evaluation + " --kind quality --documents 2 --corpus " + d.config.CorpusPath)
		d.press("enter")
		d.sees("Made quality-", "It takes 12", "Nobody has rated it yet")
		d.press("r")
		d.sees("No ratings yet")
		d.press("esc enter enter")
		d.sees("a rater needs a name")

		d.press("Tester enter")
		d.sees("document 1 of 2", "0/12", "Ferry; Port Ellen", "Reference: Ferry crews", "fluency ‹–›")
		d.press("9 q")
		d.sees("Answer with one of 1 2 3 4 5", "0/12")
		d.press("4 2")
		d.sees("[5 Evaluate]", "fluency 4 · entity relevance 2 · faithful ‹–›")
		d.press("y 3 left left left left 5")
		d.sees("fluency 5 · entity relevance ‹2› · faithful yes", "4/12")
		d.press("esc")
		d.sees("Your answers are in", "4 of 12")

		d.open(80, 24)
		d.press("5 b enter tester enter")
		d.sees("B  fluency 3 · entity relevance ‹–›")
		d.press("end 1 1 n 1 1 n")
		d.sees("This is the end", "2 of 12 questions have no answer")
		d.press("enter 1 N")
		d.sees("Every question is answered")
		d.press("esc r")
		d.matches(`1 secret@80 +\d\.\d\d`, `2 hidden@40`, "No summary has two ratings yet")
	})
}

func TestARaterNeedsOnlyTheFileAndLearnsNothing(t *testing.T) {
	scenario(t, func(d *driver) {
		kept, home := d.makeStudy(sessions.StudyRanking, report.All, ""), d.config.Store
		d.config.Store, d.config.CorpusPath = sessions.Store{Home: d.TempDir()}, ""
		d.open(200, 50)
		d.press("5 b o")
		d.paste(filepath.Join(kept.Dir, "key.json"))
		d.press("enter")
		d.sees("is not a study")
		d.press("ctrl+u")
		d.paste(kept.File())
		d.press("enter enter tester down 4 enter")
		d.sees("document 4 of 4")
		for _, key := range strings.Fields("1 2 3 ctrl+x ctrl+y 3 2 1 esc r") {
			d.press(key)
			d.lacks("secret", "hidden", "abstractiveness-", "bin ")
		}
		d.sees("is in the study's key")
		if !slices.Contains(append(ratedTexts[0][:], ratedTexts[1][:]...), d.clipboard) {
			d.Fatalf("copied %q", d.clipboard)
		}

		sent, err := d.config.Store.Study(kept.Name)
		must(d, err)
		d.config.Store = home
		d.open(80, 24)
		d.press("5 b r a")
		d.paste(sent.RaterFile("tester"))
		d.press("enter")
		d.sees("exact match %", "1 secret@80", "6 of 24")
	})
}

func TestAnAnswerThatCannotBeSavedDoesNotCount(t *testing.T) {
	scenario(t, func(d *driver) {
		kept := d.makeStudy(sessions.StudyQuality, report.Positions, "")
		d.open(80, 24)
		d.press("5 b enter tester enter")
		d.lacks("Reference")
		d.offers("")
		must(d, os.RemoveAll(kept.Dir))
		d.press("3")
		d.sees("✗ the answer was not saved", "0/", "fluency ‹–›")
	})
}

func TestPowerIsGivenForTheEffectThatIsChosen(t *testing.T) {
	scenario(t, func(d *driver) {
		kept := d.makeStudy(sessions.StudyQuality, report.Reference, "")
		d.rateByFormula(kept, "")
		d.open(80, 24)
		d.press("5 b r")
		before := d.text()
		d.press("right right right right")
		d.offers("reins study merge " + kept.Name + " --effect 0.4")
		if d.sees("‹0.40›"); strings.Replace(before, "‹0.20›", "‹0.40›", 1) == d.text() {
			d.Fatal("the power did not change")
		}
	})
}

func TestEvaluateOffersItsCommandAndItsOutput(t *testing.T) {
	withRun(t, func(d *driver) {
		const asked = "reins evaluate --model len-a --against len-a@ml --split test --limit 100 --metrics rouge,bertscore,qa"
		d.press("5 down down right")
		d.offers(asked)
		d.press("enter")
		d.offers(asked)
		d.press("tab tab ctrl+y")
		if d.clipboard != stories[0].Summary {
			d.Fatalf("copied %q", d.clipboard)
		}
		d.press("esc enter")
		d.offers("reins evaluate --model len-a --against len-a@ml --corpus " + d.config.CorpusPath + " --split test --limit 6 --metrics rouge")
	})
}

func TestAnEvaluationIsRemovedAfterAskingAndItsStudyStays(t *testing.T) {
	scenario(t, func(d *driver) {
		kept := d.makeStudy(sessions.StudyQuality, report.Reference, "")
		d.open(80, 24)
		d.press("5 d")
		d.sees("Remove " + kept.Key.Evaluation + "?")
		d.press("n d 1 5 y")
		d.sees("1 kept evaluation")
		d.press("d y")
		d.sees("Removed", "New evaluation")
		d.press("b")
		d.sees(kept.Name)
	})
}

func TestEveryPageOfAStudyFitsEverySizeAndSendsNoEscapes(t *testing.T) {
	const hostile = "北京大雨 👍🏽 \x1b[2J\x1b[8m\u202e 没有空格的很长很长的一句话 "
	for _, c := range [][2]string{{sessions.StudyQuality, report.Reference}, {sessions.StudyRanking, report.All}} {
		scenario(t, func(d *driver) {
			d.rateByFormula(d.makeStudy(c[0], c[1], hostile), hostile)
			d.open(80, 24)
			tour := []string{"5 d", "n b", "n down down", "esc o 北京", "esc enter 北京", "enter 1 pgdown", "tab right right", "end end end end end end end end", "esc r pgdown"}
			for _, next := range tour {
				d.resize(80, 24)
				d.press(next)
				if active := slices.DeleteFunc(d.screen().Keys(), func(table keys.Table) bool { return !table.Active }); len(active) != 1 {
					d.Fatalf("%d tables are active after %q", len(active), next)
				}
				for _, width := range []int{200, 174, 120, 80, 44, 1} {
					for _, height := range []int{50, 24, 13, 12, 1} {
						d.fitsPlainly(width, height)
					}
				}
			}
			d.resize(80, 24)
			d.sees("4 raters")
		})
	}
}

func (d *driver) fitsPlainly(width, height int) {
	d.deliver(tea.WindowSizeMsg{Width: width, Height: height})
	frame := d.View().Content
	lines := strings.Split(ansi.Strip(frame), "\n")
	crooked := slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidthWc(line) != width || bent(line) })
	if len(lines) != height || crooked || strings.Contains(frame, "\x1b[2J") || strings.Contains(frame, "\x1b[8m") || strings.Contains(frame, "\u202e") {
		d.Fatalf("at %d×%d:\n%s", width, height, d.text())
	}
}

func TestRateGolden(t *testing.T) {
	for _, c := range []struct {
		name, kind, requests string
		width, height        int
		keys                 string
	}{
		{"quality", sessions.StudyQuality, report.Reference, 80, 24, "enter tester enter 4"},
		{"quality-wide", sessions.StudyQuality, report.All, 200, 50, "enter tester enter 4 3 y 5"},
		{"ranking", sessions.StudyRanking, report.All, 80, 24, "enter tester enter 2"},
		{"results", sessions.StudyQuality, report.Reference, 80, 24, "r"},
		{"results-wide", sessions.StudyQuality, report.All, 200, 50, "r"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var frame string
			scenario(t, func(d *driver) {
				// A study's id, and with it each rater's order, would otherwise follow every change to a report.
				kept := d.makeStudy(c.kind, c.requests, "")
				must(d, os.RemoveAll(kept.Dir))
				kept.Key.Evaluation = "golden"
				kept.Study.Seal(kept.Key)
				kept, err := d.config.Store.KeepStudy(kept.Study, kept.Key)
				must(d, err)
				if c.keys == "r" {
					d.rateByFormula(kept, "")
				}
				d.open(c.width, c.height)
				d.press("5 b " + c.keys)
				frame = d.text()
			})
			golden.RequireEqual(t, frame)
		})
	}
}
