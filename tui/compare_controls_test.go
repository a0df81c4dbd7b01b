package tui

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"

	"reins/tui/internal/draw"
)

const allControls = "length-entity-abstractiveness"

func TestEachKindOfModelHasItsDefaultColumns(t *testing.T) {
	for controls, want := range map[string][]string{
		"length":                 {"bin 1", "bin 4", "bin 7", "bin 10"},
		"abstractiveness":        {"abstractiveness 1", "abstractiveness 2", "abstractiveness 3"},
		"entity":                 {"no request", "Seafarers Union", "Caledonian Ferries", "Port Ellen"},
		"entity-abstractiveness": {"abstractiveness 1", "abstractiveness 2", "abstractiveness 3"},
		allControls:              {"bin 1", "bin 10", "abstractiveness 1", "abstractiveness 3"},
	} {
		scenario(t, withControls(controls, func(d *driver, e *steeredEngine) {
			d.press("2")
			d.asked(want...)
			if (e.searches > 0) != (controls == "entity") {
				d.Errorf("%s called the tagger %d times", controls, e.searches)
			}
		}))
	}
}

func TestSeveralValuesGoSideBySideAndOneGoesEverywhere(t *testing.T) {
	scenario(t, withControls(allControls, func(d *driver, _ *steeredEngine) {
		d.press("2 x enter")
		d.asked("abstractiveness 1", "abstractiveness 2", "abstractiveness 3")
		d.sees("abstractiveness 1✓ 2✓ 3✓")
		d.press("w 26 enter")
		d.asked("26 words · abstractiveness 1", "26 words · abstractiveness 2", "26 words · abstractiveness 3")
		d.sees("✓ 27 words asked 24–28", "✗ 19 words, -5", "✓ density 0.", "3✗")
		d.press("x 2 enter b 1-2 enter")
		d.asked("bin 1 · abstractiveness 2", "bin 2 · abstractiveness 2")
		d.press("x none enter")
		d.asked("bin 1", "bin 2")
		d.press("x 4 enter")
		d.sees("there is no bin 4: bins go from 1 to 3")
	}))
}

func TestNamesAreTickedOrTypedForAColumnEachOrForAll(t *testing.T) {
	scenario(t, withControls(allControls, func(d *driver, e *steeredEngine) {
		d.press("2 e down down down space down down space")
		d.sees("[x] Port Ellen", "[ ] Morag Kerr", "word 42", "2 of 5 names ticked")
		d.press("enter")
		d.asked("Port Ellen", "Glasgow")
		d.sees("✓ Port Ellen", "✗ Glasgow", "columns 1✓ 2✗", `"Glasgow" first comes at word`)

		d.press("e")
		d.typeIn(" Smith, Jones & Co ")
		d.press("enter glasgow enter")
		d.sees("[x] Smith, Jones & Co", "! absent", "3 of 6 names ticked")
		d.press("up right enter x 1-2 enter")
		const names = "Port Ellen; Glasgow; Smith, Jones & Co"
		d.asked("abstractiveness 1 · "+names, "abstractiveness 2 · "+names)
		if count := strings.Count(d.text(), `"Smith, Jones & Co" is not in the document`); count != 1 {
			d.Fatalf("warned %d times:\n%s", count, d.text())
		}
		if e.searches != 1 {
			d.Fatalf("the tagger read one document %d times", e.searches)
		}

		d.press("e ?! enter")
		d.sees(`cannot ask for the entity "?!"`)
		d.press("esc n")
		d.asked("abstractiveness 1", "abstractiveness 2")
	}))
}

func TestOneColumnIsEditedAddedOrRemoved(t *testing.T) {
	scenario(t, withControls(allControls, func(d *driver, e *steeredEngine) {
		d.press("2 c right down down left")
		d.sees("Column 1 of 4", "‹2: 34–38 words›", "‹3: copies least›")
		d.press("enter")
		d.asked("bin 2 · abstractiveness 3", "bin 10", "abstractiveness 1", "abstractiveness 3")
		if e.searches != 0 {
			d.Fatal("the tagger was called though no name was wanted")
		}
		d.press("right + down right down down down space enter")
		d.asked("bin 2 · abstractiveness 3", "bin 10", "5 words · Seafarers Union", "abstractiveness 1", "abstractiveness 3")
		d.press("+ right esc - - -")
		d.asked("bin 2 · abstractiveness 3", "bin 10")
		d.press("- -")
		d.asked("bin 1", "bin 10", "abstractiveness 1", "abstractiveness 3")
		d.press("a +")
		d.sees("ten columns at most")
	}))
}

func TestAControlThatTheModelLacksIsRefused(t *testing.T) {
	scenario(t, withControls("abstractiveness", func(d *driver, _ *steeredEngine) {
		d.press("2")
		d.lacks("e names", "b w length")
		d.press("e")
		d.sees("not trained for entity control (it has only")
		d.press("b enter")
		d.sees("not trained for length control")
		d.press("esc x 1,3 enter m only-length enter")
		d.asked("bin 1", "bin 4", "bin 7", "bin 10")
		d.sees("These are the default columns", "not trained for")
		d.press("m abstractiveness enter")
		d.asked("abstractiveness 1", "abstractiveness 3")
	}))
}

func TestTheTaggerLoadsIsCancelledFailsAndIsTriedAgain(t *testing.T) {
	scenario(t, withControls(allControls, func(d *driver, e *steeredEngine) {
		e.tagging = make(chan struct{})
		d.press("2 e")
		d.sees("downloading the tagger…", "100 of 430 MB")
		d.press("esc")
		if e.cancelled != 1 {
			d.Fatal("the tagger was not cancelled")
		}
		e.tagErr = errors.New("offline")
		d.press("e")
		close(e.tagging)
		d.wait(time.Second)
		d.sees("✗ Could not find the names: offline")
		d.press("Oban enter enter")
		d.asked("Oban")
		e.tagErr = nil
		d.press("e")
		d.sees("[x] Oban", "[ ] Glasgow")
		d.press("esc p e")
		d.sees("lower-cased")
	}))
}

func TestAnEntityModelWithoutNamesSaysWhy(t *testing.T) {
	scenario(t, withControls("entity", func(d *driver, e *steeredEngine) {
		e.names, e.tagErr = nil, errors.New("offline")
		d.press("2")
		d.sees("plain summary", "Could not find the names", "offline")
		e.tagErr = nil
		d.press("r")
		d.sees("The tagger found no names")
		d.press("p")
		d.sees("lower-cased")
	}))
}

func TestMarksAreAlikeInSummaryAndSource(t *testing.T) {
	scenario(t, withControls(allControls, func(d *driver, _ *steeredEngine) {
		d.resize(200, 50)
		theme := draw.NewTheme(true)
		marked := func(times int, mark draw.Mark, text string) {
			d.Helper()
			if got := strings.Count(d.View().Content, theme.Marked(mark, text)); got != times {
				d.Errorf("%q is marked %+v %d times, want %d:\n%s", text, mark, got, times, d.text())
			}
		}
		d.press("2 x 2 enter e down down down space enter")
		marked(2, draw.Mark{Fragment: 1}, "¹to end a six-day")
		marked(2, draw.Mark{Fragment: 2}, "²a pay rise")
		marked(2, draw.Mark{Name: true}, "Port Ellen")
		marked(1, draw.Mark{New: true}, "sailings")
		d.press("x 3 enter")
		marked(1, draw.Mark{Unsupported: true}, "Oban†")
		d.sees("12†", "2† · R-1")
	}))
}

func TestTheSourceScrollsToTheFocusedColumnsName(t *testing.T) {
	scenario(t, withControls("entity", func(d *driver, _ *steeredEngine) {
		d.press("2 e down down down down space enter")
		d.lacks("warned that fares")
		d.press("left")
		d.sees("warned that fares", "marked for Morag Kerr")
	}))
}

func TestControlsFitEverySizeAndSendNoEscapes(t *testing.T) {
	const hostile = "北京大雨 👍🏽 a\x1b[2J\x1b[8m\u202e 没有空格的很长很长的一句话"
	colours := regexp.MustCompile(`\x1b\[[0-9;:]*m`)
	tickAll := "e" + strings.Repeat(" down space", 7)
	for _, keys := range []string{"x enter", "x 9 enter", "c", "v early-entity enter " + tickAll + " enter left", tickAll, tickAll + " enter left", tickAll + " down right enter a", tickAll + " down right enter b 2 enter x enter enter"} {
		scenario(t, withControls(allControls, func(d *driver, e *steeredEngine) {
			e.names = append(e.names, hostile, hostile+"2")
			d.press("2 " + keys)
			for _, width := range []int{200, 121, 80, 72, 71, 44} {
				for _, height := range []int{50, 36, 24, 15, 12} {
					d.deliver(tea.WindowSizeMsg{Width: width, Height: height})
					frame := d.View().Content
					if strings.Contains(frame, "\x1b[8m") || strings.ContainsAny(colours.ReplaceAllString(frame, ""), "\x1b\u202e") {
						d.Fatalf("after %q a control character reached the terminal:\n%q", keys, frame)
					}
					lines := strings.Split(ansi.Strip(frame), "\n")
					for _, line := range lines {
						if len(lines) != height || ansi.StringWidthWc(line) != width || bent(line) {
							d.Fatalf("after %q at %d×%d this line is out of true: %q\n%s", keys, width, height, line, d.text())
						}
					}
				}
			}
		}))
	}
}

// TestCompareGolden leaves out the header, which is the workbench's.
func TestCompareGolden(t *testing.T) {
	for _, c := range []struct {
		name, controls string
		width, height  int
		keys           string
	}{
		{"abstractiveness", "abstractiveness", 80, 24, "2 right"},
		{"pair", "abstractiveness", 80, 24, "2 v early-abstractiveness enter right"},
		{"pairs", allControls, 200, 50, "2 v early-abstractiveness enter + right right enter"},
		{"names", allControls, 80, 24, "2 e Oban enter down down down down space down"},
		{"mixed", allControls, 200, 50, "2 x enter w 28 enter e down down down space down down space down right enter right"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var frame string
			scenario(t, withControls(c.controls, func(d *driver, _ *steeredEngine) {
				d.resize(c.width, c.height)
				d.press(c.keys)
				_, frame, _ = strings.Cut(d.text(), "\n")
			}))
			golden.RequireEqual(t, frame)
		})
	}
}
