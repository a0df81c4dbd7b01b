package train

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/internal/decode"
	"reins/metrics"
)

func TestASentenceIsCutOnlyAtTheEndOfAPhrase(t *testing.T) {
	got := control.Phrases("The council closed the old mill on Friday, after a fire.", false)
	if want := []string{"The council closed the old mill.", "The council closed the old mill on Friday."}; !slices.Equal(got, want) {
		t.Errorf("raw text: %q", got)
	}
	got = control.Phrases("the council closed the old mill , after a fire .", true)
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
