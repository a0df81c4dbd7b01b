package study_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reins/engine/study"
	"reins/internal/expect"
	"reins/sessions"
)

func TestQualityIsAMeanOverDocumentsAndFaithfulnessAMajority(t *testing.T) {
	l := newLab(t, 4)
	kept := l.make(l.design(says("Good."), says("Poor."), says("Good.")))
	// The documents have 3, 3, 2 and no raters, of whom 2, 1 and 1 find the poor text faithful.
	for rater, faithful := range [][]int{{1, 1, 1, -1}, {1, 0, 0, -1}, {0, 0, -1, -1}} {
		rate(t, kept, fmt.Sprint("tester ", rater), func(step study.Step) int {
			switch good := textOf(step) == "Good."; {
			case faithful[step.Document] < 0:
				return -1
			case good:
				return step.Scale().Most
			case step.Question == study.Faithfulness:
				return faithful[step.Document]
			}
			return 1 + rater
		})
	}
	r := merge(t, kept)
	got := means(r)
	expect.Equal(t, "fluency", []float64{got["fluency system-1"], got["fluency system-2"], got["fluency system-3"]}, []float64{5, 5.5 / 3, 5})
	expect.Equal(t, "faithful", []float64{got["faithfulness system-1"], got["faithfulness system-2"]}, []float64{100, 100.0 / 3})
	expect.Equal(t, "raters", r.Raters, []study.Rater{{"tester 0", 18}, {"tester 1", 18}, {"tester 2", 12}})
	expect.Equal(t, "units of agreement", r.Agreement[0].Summaries, 6)
	mentions(t, r.Warnings, "3 of 12 outputs are not fully rated", "3 of 12 outputs have other than 3 raters")

	differing, same := r.Comparisons[0], r.Comparisons[1]
	if differing.Difference != 9.5/3 || differing.P < 0.24 || differing.P > 0.26 || differing.Documents != 3 || same.P != 1 || same.Power != nil {
		t.Errorf("got %+v and %+v", differing, same)
	}
	small := differing.Power.AtEffect
	if r.SetEffect(4); small > 0.5 || differing.Power.AtEffect < 0.95 || differing.Power.Model.RaterVariance == 0 {
		t.Errorf("the power went from %v to %+v", small, differing.Power)
	}
	r.SetEffect(study.UsualEffect)
	expect.Equal(t, "merged again", merge(t, kept), r)
}

func TestMatchesComeFromAveragedRanks(t *testing.T) {
	for name, c := range map[string]struct {
		texts []string
		// ranks has a digit for each of the texts A, B and C from each rater, and a dot for none.
		ranks          []string
		exact, partial float64
	}{
		"outvoted":           {[]string{"A", "B", "C"}, []string{"123", "123", "213"}, 100, 100},
		"the middle is off":  {[]string{"A", "B", "C"}, []string{"213", "213", "123"}, 0, 100},
		"reversed":           {[]string{"A", "B", "C"}, []string{"321"}, 0, 0},
		"means that tie":     {[]string{"A", "B", "C"}, []string{"123", "321"}, 0, 0},
		"half a ranking":     {[]string{"A", "B", "C"}, []string{"123", "31."}, 100, 100},
		"two texts the same": {[]string{"A", "A", "B"}, []string{"12"}, 0, 100},
		"all the same":       {[]string{"A", "A", "A"}, []string{"1"}, 0, 0},
	} {
		l := newLab(t, 1)
		d := l.design(inBins(c.texts...), says("Not ranked."))
		d.Kind = sessions.StudyRanking
		kept := l.make(d)
		for i, ranks := range c.ranks {
			rate(t, kept, fmt.Sprint("tester ", i), func(step study.Step) int { return int(ranks[textOf(step)[0]-'A']) - '0' })
		}
		expect.Equal(t, name, means(merge(t, kept)), map[string]float64{"exact_match system-1": c.exact, "partial_match system-1": c.partial})
	}
}

func TestConditionsAreComparedWhereOneThingDiffers(t *testing.T) {
	l := newLab(t, 1)
	d := l.design(inBins("A", "B", "C"), inBins("D", "E", "F"), says("G"))
	d.Parts = []string{"abstractiveness-1", "abstractiveness-3"}
	kept := l.make(d)
	rate(t, kept, "tester", func(study.Step) int { return 1 })
	// Two between parts, two between systems, and four with the system that was asked nothing.
	expect.Equal(t, "comparisons", len(merge(t, kept).Comparisons), 3*(2+2+4))
}

func TestNoRatingsGiveNoFiguresAndNoKeyGivesOnlyAgreement(t *testing.T) {
	l := newLab(t, 2)
	kept := l.make(l.design(says("A"), says("B")))
	if r := merge(t, kept); len(r.Measures)+len(r.Comparisons)+len(r.Agreement)+len(r.Raters) > 0 {
		t.Errorf("got %+v", r)
	}
	sent, err := sessions.Store{Home: t.TempDir()}.KeepStudy(kept.Study, nil)
	expect.NoError(t, err)
	for _, rater := range []string{"tester 1", "tester 2"} {
		rate(t, sent, rater, func(step study.Step) int { return step.Scale().Least + step.Document })
	}
	blind := merge(t, sent)
	expect.Equal(t, "measures", len(blind.Measures), 0)
	expect.Equal(t, "α", *blind.Agreement[0].Ordinal, 1)

	found, err := study.Find(l.store, sent.File())
	expect.NoError(t, err)
	expect.NoError(t, study.Receive(found, filepath.Dir(sent.RaterFile("tester 1"))))
	expect.Equal(t, "with the key", means(merge(t, kept))["fluency system-2"], 1.5)
}

func TestTheLatestAnswerWinsAndOtherFilesMustAgree(t *testing.T) {
	l := newLab(t, 1)
	kept := l.make(l.design(says("A")))
	sitting, dir := sit(t, kept, "Tester"), t.TempDir()
	file := func(name, text string) string {
		expect.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
		return filepath.Join(dir, name)
	}
	expect.NoError(t, sitting.Rate(sitting.Steps[0], 2))
	first := contents(t, sitting.File())
	expect.NoError(t, sitting.Rate(sitting.Steps[0], 4))
	mentions(t, sitting.Rate(sitting.Steps[0], 6), "from 1 to 5")

	earlier, torn := file("earlier.jsonl", first), file("torn.jsonl", contents(t, sitting.File())+first[:40])
	for _, files := range [][]string{{earlier, sitting.File(), torn}, {torn, earlier, torn}} {
		r, err := study.Merge(kept, files)
		expect.NoError(t, err)
		expect.Equal(t, "means", means(r), map[string]float64{"fluency system-1": 4})
		mentions(t, r.Warnings, "torn.jsonl, line 3, was cut short")
	}

	for why, text := range map[string]string{
		sitting.File() + ", line 2, and " + dir + "/bad.jsonl, line 2, conflict": strings.NewReplacer(`"value":2`, `"value":3`, "Tester", "TESTER").Replace(first),
		"bad.jsonl, line 2, is a rating of another study":                        strings.Replace(first, kept.Study.ID, "0123", 1),
		"line 2, needs a value from 1 to 5":                                      strings.Replace(first, `"value":2`, `"value":9`, 1),
		"line 2, needs a value from 0 to 1":                                      strings.NewReplacer(`"value":2,`, "", "fluency", "faithfulness").Replace(first),
		"line 2, answers a question that the study does not ask":                 strings.Replace(first, "fluency", "beauty", 1),
		"line 2, names no rater":                                                 strings.Replace(first, "Tester", " ", 1),
		"line 2, is not a rating":                                                first[:40] + "\n" + first,
	} {
		mentions(t, study.Receive(kept, file("bad.jsonl", "\n"+text)), why)
	}
	files, _ := kept.RatingFiles()
	expect.Equal(t, "files kept", files, []string{sitting.File()})
}
