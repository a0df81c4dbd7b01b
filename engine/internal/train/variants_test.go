package train

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/engine/internal/english"
	"reins/metrics"
)

func TestASentenceIsCutOnlyAtTheEndOfAPhrase(t *testing.T) {
	got := english.Phrases("The council closed the old mill on Friday, after a fire.", false)
	if want := []string{"The council closed the old mill.", "The council closed the old mill on Friday."}; !slices.Equal(got, want) {
		t.Errorf("raw text: %q", got)
	}
	got = english.Phrases("the council closed the old mill , after a fire .", true)
	if want := []string{"the council closed the old mill .", "the council closed the old mill , after a fire ."}; !slices.Equal(got, want) {
		t.Errorf("tokenised text: %q", got)
	}
}

var lengthOnly = []string{control.Length}

func TestAVariantMeetsItsRequestAndTakesTheFirstPlaceToStop(t *testing.T) {
	example := drawn{random: rand.New(rand.NewPCG(1, 2)), Example: Example{
		Document:  "The council closed the old mill on Friday, after a fire. Crews found two cats inside the roof on Sunday.",
		Reference: "The council closed the old mill on Friday, after a fire.\nNobody was hurt.",
	}}
	for _, signal := range []decode.Signal{decode.Countdown, decode.Token} {
		trainer := Trainer{Writer: decode.Writer{Bins: control.Bins{5, 10}, Signals: decode.Signals{Length: signal}}}
		trainer.Settings.ML.Cuts = 0.7
		cut, fromDocument := false, false
		for range 200 {
			variant := trainer.variant(trainer.labelled(task{Example: example.Example}, lengthOnly), lengthOnly, example.random)
			text, request := variant.Reference, variant.request
			if !control.Judge(trainer.episode(variant, text)).Met {
				t.Fatalf("%q does not meet %v", text, request)
			}
			fromDocument = fromDocument || strings.Contains(text, "cats")
			if text != "The council closed the old mill on Friday." {
				continue
			}
			cut = true
			if trainer.Writer.Bins.Window(request).Min <= metrics.WordCount("The council closed the old mill.") {
				t.Fatalf("%v could have been met sooner than by %q", request, text)
			}
		}
		if counting := signal == decode.Countdown; cut != counting || fromDocument != counting {
			t.Errorf("%s: cut %v, from the document %v", signal, cut, fromDocument)
		}
	}
}

func TestAReferenceIsNeverLongerThanItsCountdown(t *testing.T) {
	trainer := Trainer{Writer: decode.Writer{Bins: control.PaperBins(), Signals: decode.Signals{Length: decode.Countdown}}}
	for words := 1; words < 150; words++ {
		aim := trainer.Writer.Aim(trainer.labelled(task{Example: Example{Reference: strings.Repeat("w ", words)}}, lengthOnly).request)
		if aim.Miss(words) != 0 || aim.Max == control.Unbounded {
			t.Errorf("%d words are counted down to %v", words, aim)
		}
	}
}

const millStory = `BREDA, Holland (AP) -- The council closed the old mill on Friday after a fire in its roof. ` +
	`Crews from three towns fought the fire for most of the night, although the wind kept turning against them. ` +
	`"We nearly lost the whole mill before the rain came down. It was close," the mayor said. ` +
	`Picture of the old mill taken before the fire on Friday . ` +
	`Nobody was hurt in the fire or in the work that followed. ` +
	`The council will decide next month whether the mill can open again.`

func TestAnExtensionHasTheWordsAskedAndOnlyWhatTheDocumentSays(t *testing.T) {
	trainer := Trainer{Writer: decode.Writer{Bins: control.PaperBins()}}
	example := Example{Document: millStory, Reference: "The council closed the old mill.\nMayor Zed blamed 40 vandals."}
	random, made := rand.New(rand.NewPCG(1, 2)), map[int]bool{}
	for i := range 200 {
		words := 15 + i%50
		text, ok := trainer.extension(example, words, random)
		if !ok {
			continue
		}
		made[words] = true
		if miss := metrics.WordCount(text) - words; miss < -2 || miss > 2 {
			t.Fatalf("%q is %d words from %d", text, miss, words)
		}
		for _, unwanted := range []string{"Zed", "(AP)", `"`, "Picture"} {
			if strings.Contains(text, unwanted) {
				t.Fatalf("%q has %s", text, unwanted)
			}
		}
	}
	if !made[18] || !made[44] || made[64] {
		t.Errorf("a document with 57 words to copy was extended to %v", made)
	}
}

func TestAnExtensionPassesOverASentenceThatWouldNotFit(t *testing.T) {
	trainer := Trainer{Writer: decode.Writer{Bins: control.PaperBins()}}
	example := Example{Reference: "Zed did it.", Document: "The council closed the old mill on Friday morning. " +
		"The council has owned the old mill and every one of the cottages around the mill pond since the war. " +
		"Nobody was hurt in the work that followed."}
	got, _ := trainer.extension(example, 19, rand.New(rand.NewPCG(1, 2)))
	if want := "The council closed the old mill on Friday morning.\nNobody was hurt in the work that followed."; got != want {
		t.Errorf("got %q", got)
	}
}

func TestALessonThatCopiesLittleAlwaysSaysSo(t *testing.T) {
	trainer := Trainer{Writer: decode.Writer{Bins: control.PaperBins()}}
	trainer.Settings.Controls = []string{control.Length, control.Abstractiveness}
	for reference, want := range map[string][]int{"Blaze shuts historic site.": {3}, "The council closed the old mill on Friday.": {0, 1}} {
		example, asked := drawn{Example{Document: millStory, Reference: reference}, rand.New(rand.NewPCG(1, 2))}, []int{}
		for i := range 40 {
			lesson, err := trainer.lesson(example, i%2 == 0)
			if err != nil {
				t.Fatal(err)
			}
			asked = append(asked, lesson.request.Abstractiveness)
		}
		if got := slices.Compact(slices.Sorted(slices.Values(asked))); !slices.Equal(got, want) {
			t.Errorf("%q is taught under bins %v, want %v", reference, got, want)
		}
	}
}

func TestAShareOfPracticeIsForCountsOfWords(t *testing.T) {
	trainer := Trainer{Writer: decode.Writer{Bins: control.PaperBins()}}
	trainer.Settings.Controls, trainer.Settings.CMDP.Counts = lengthOnly, 0.25
	example, counts := drawn{Example{Document: millStory, Reference: "A mill burned."}, rand.New(rand.NewPCG(1, 2))}, 0
	for range 200 {
		task, err := trainer.practice(example)
		if request := task.request; err != nil || (request.Words == 0) == (request.Length == 0) || request.Words > mostWords {
			t.Fatalf("%v, %v", request, err)
		}
		counts += min(task.request.Words, 1)
	}
	if counts < 35 || counts > 65 {
		t.Errorf("%d of 200 requests are for a count", counts)
	}
}
