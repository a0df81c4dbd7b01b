package study_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"reins/engine/report"
	"reins/engine/study"
	"reins/internal/expect"
	"reins/sessions"
)

func documentIDs(kept sessions.KeptStudy) (ids []string) {
	for _, document := range kept.Study.Documents {
		ids = append(ids, document.ID)
	}
	return ids
}

func TestTheSeedDecidesTheDocuments(t *testing.T) {
	l := newLab(t, 30)
	d := l.design(says("One."))
	d.Documents = 5
	first := l.make(d)
	expect.Equal(t, "the same design", l.make(d).Study, first.Study)
	for _, document := range first.Study.Documents {
		number := strings.TrimPrefix(document.ID, "story-")
		expect.Equal(t, "texts", []string{document.Text, document.Items[0].Reference}, []string{"Document " + number + ".", "Reference " + number + "."})
	}
	if d.Seed++; slices.Equal(documentIDs(l.make(d)), documentIDs(first)) || len(documentIDs(first)) != 5 {
		t.Errorf("both seeds drew %v", documentIDs(first))
	}
	d.Documents = 0
	_, warnings, _ := study.Make(l.store, d)
	mentions(t, warnings, "only 30 of the 100")
}

func TestTheFileForRatersSaysNothingOfWhoWroteWhat(t *testing.T) {
	l := newLab(t, 8)
	one, other := inBins("A.", "B.", "C."), inBins("F.", "E.", "D.")
	for _, kind := range []string{sessions.StudyQuality, sessions.StudyRanking} {
		d, swapped := l.design(one, other), l.design(other, inBins("C.", "A.", "B."))
		d.Kind, swapped.Kind = kind, kind
		kept := l.make(d)
		for _, secret := range []string{"system", "abstractiveness", d.Evaluation} {
			if strings.Contains(kept.Name+contents(t, kept.File()), secret) {
				t.Errorf("%s has %q", kept.Name, secret)
			}
		}
		expect.Equal(t, "with systems and bins swapped", l.make(swapped).Study.Documents, kept.Study.Documents)
	}
}

func TestEachRaterHasAnEvenOrderOfTheirOwn(t *testing.T) {
	l := newLab(t, 100)
	d := l.design(inBins("A.", "B.", "C."))
	d.Kind = sessions.StudyRanking
	kept := l.make(d)
	order := func(rater string) (all string) {
		for _, step := range sit(t, kept, rater).Steps {
			all += textOf(step)
		}
		return all
	}
	if order("Ana Ré") != order(" ana  RE\u0301") || order("Ana") == order("Ben") {
		t.Error("want one order for each rater")
	}
	counts := map[string]int{}
	for item := range slices.Chunk([]byte(order("Ana")+order("Ben")+order("Cy")), len("A.B.C.")) {
		counts[string(item)]++
	}
	for permutation, count := range counts {
		if len(counts) != 6 || count < 25 || count > 75 {
			t.Errorf("%s came %d times in 300", permutation, count)
		}
	}
}

func TestIdenticalTextsAreRatedOnce(t *testing.T) {
	l := newLab(t, 1)
	expect.Equal(t, "answers", study.Size(l.make(l.design(says("The same.\nWords."), says("The same. Words."), says(""))).Study), 2*3)

	// Only entity relevance is asked again under other names.
	kept := l.make(l.design(atPositions("Same.", 1, 3, 5, 7)))
	expect.Equal(t, "answers at two positions", study.Size(kept.Study), 4)
	sitting := sit(t, kept, "tester")
	for _, step := range sitting.Steps[:3] {
		expect.NoError(t, sitting.Rate(step, 1))
	}
	next := sitting.Steps[sit(t, kept, "tester").Resume]
	expect.Equal(t, "what is left", next.Question, study.EntityRelevance)
	expect.Equal(t, "a position's reference", next.Item.Reference, "")
}

func TestAStudyOfReferenceEntitiesTakesTheDocumentsThatHaveThem(t *testing.T) {
	l := newLab(t, 4)
	named := func(document int) []report.ScoredOutput {
		if document == 2 {
			return atPositions("One.", 0)(document)
		}
		return says("One.")(document)
	}
	kept := l.make(l.design(named))
	item := kept.Study.Documents[0].Items[0]
	expect.Equal(t, "documents", documentIDs(kept), []string{"story-2"})
	expect.Equal(t, "shown", append(item.Entities, item.Reference), []string{"Name 0", "Reference 2."})
}

func TestDesignsThatCannotBeMadeAreRefused(t *testing.T) {
	l := newLab(t, 2)
	for why, change := range map[string]func(*study.Design){
		`no system "x", only system-1, system-2`: func(d *study.Design) { d.Systems = []string{"x"} },
		`no part "length-1"`:                     func(d *study.Design) { d.Parts = []string{"length-1"} },
		"system-2 was not asked for all three":   func(d *study.Design) { d.Kind, d.Systems = sessions.StudyRanking, []string{"system-2"} },
		"harbour was not found":                  func(d *study.Design) { d.Corpus = "" },
		"no evaluation named":                    func(d *study.Design) { d.Evaluation = "gone" },
	} {
		d := l.design(inBins("A.", "B.", "C."), says("One."))
		change(&d)
		_, _, err := study.Make(l.store, d)
		mentions(t, err, why)
	}

	d := l.design(says("One."))
	d.Corpus, d.Hints = "", []string{l.corpus}
	l.make(d)
	expect.NoError(t, os.WriteFile(l.corpus, []byte(strings.ReplaceAll(contents(t, l.corpus), "Document", "Edited")), 0o666))
	_, _, err := study.Make(l.store, d)
	mentions(t, err, l.corpus, "has changed since")
}
