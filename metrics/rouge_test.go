package metrics_test

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reins/metrics"
)

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

func checkScore(t *testing.T, name string, got metrics.Score, precision, recall float64) {
	t.Helper()
	f1 := 0.0
	if precision+recall > 0 {
		f1 = 2 * precision * recall / (precision + recall)
	}
	if !near(got.Precision, precision, 1e-6) || !near(got.Recall, recall, 1e-6) || !near(got.F1, f1, 1e-6) {
		t.Errorf("%s = %+v, want %v, %v, %v", name, got, precision, recall, f1)
	}
}

func rouge(candidate string, references ...string) metrics.RougeScores {
	return metrics.Rouge(candidate, references, metrics.RougeOptions{})
}

func TestRougeIgnoresCasePunctuationAndInflection(t *testing.T) {
	got := rouge("The crews, striking!", "the crew strikes again today")
	checkScore(t, "ROUGE-1", got.Rouge1, 1, 3.0/5)
	checkScore(t, "ROUGE-2", got.Rouge2, 1, 2.0/4)
	checkScore(t, "ROUGE-L", got.RougeL, 1, 3.0/5)
}

func TestRougeGivesNothingForRepeatingAWord(t *testing.T) {
	checkScore(t, "ROUGE-1", rouge("go go go go", "go home").Rouge1, 1.0/4, 1.0/2)
	checkScore(t, "ROUGE-Lsum", rouge("go", "go\ngo").RougeLsum, 1, 1.0/2)
}

func TestSwappedSentencesCostRougeLButNotLsum(t *testing.T) {
	got := rouge("Prices rose fast.\nWages fell again.", "Wages fell again.\nPrices rose fast.")
	checkScore(t, "ROUGE-Lsum", got.RougeLsum, 1, 1)
	checkScore(t, "ROUGE-L", got.RougeL, 0.5, 0.5)
}

func TestLsumTakesTheUnionOverSentences(t *testing.T) {
	checkScore(t, "ROUGE-Lsum", rouge("a b f g h\na c h i e", "a b c d e").RougeLsum, 4.0/10, 4.0/5)
}

func TestReferencesArePooled(t *testing.T) {
	got := rouge("a b c", "a b", "c d e f g h")
	checkScore(t, "ROUGE-1", got.Rouge1, 3.0/6, 3.0/8)
	checkScore(t, "ROUGE-2", got.Rouge2, 1.0/4, 1.0/6)
	checkScore(t, "ROUGE-Lsum", got.RougeLsum, 3.0/6, 3.0/8)
}

func TestAnEmptySideScoresZero(t *testing.T) {
	for _, got := range []metrics.RougeScores{rouge("", "a b"), rouge("a b", ""), rouge("a b"), rouge("", ""), rouge("?", "?")} {
		if got != (metrics.RougeScores{}) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestOtherScriptsNeedUnicodeAndSaySo(t *testing.T) {
	for _, text := range []string{"आज नदी में बाढ़ आई।", "北京下雨了。"} {
		if got := rouge(text, text); got != (metrics.RougeScores{Dropped: true}) {
			t.Errorf("by default, %s scores %+v", text, got)
		}
		got := metrics.Rouge(text, []string{text}, metrics.RougeOptions{Unicode: true})
		if got.Rouge2.F1 != 1 || got.RougeLsum.F1 != 1 || got.Dropped {
			t.Errorf("with Unicode, %s scores %+v", text, got)
		}
	}
	if rouge("“£5” – cheap", "cheap").Dropped || !rouge("cheap", "cafe\u0301").Dropped {
		t.Error("Dropped should be about letters, on either side")
	}
}

func TestUnicodeKeepsVowelSignsAndComposesAccents(t *testing.T) {
	got := metrics.Rouge("काम Café", []string{"कम cafe\u0301"}, metrics.RougeOptions{Unicode: true})
	checkScore(t, "ROUGE-1", got.Rouge1, 0.5, 0.5)
}

func TestLimitsCutBothSides(t *testing.T) {
	for _, c := range []struct {
		options              metrics.RougeOptions
		candidate, reference string
	}{
		{metrics.RougeOptions{Words: 3}, "a b\nc x y", "a b c d\ne"},
		{metrics.RougeOptions{Bytes: 6}, "ab\ncd exit", "ab\ncd end"},
		{metrics.RougeOptions{Bytes: 4, Unicode: true}, "café", "cafö"},
	} {
		checkScore(t, c.options.Signature(), metrics.Rouge(c.candidate, []string{c.reference}, c.options).Rouge1, 1, 1)
	}
}

func TestSignaturesTellOptionsApart(t *testing.T) {
	seen := map[string]bool{}
	for _, options := range []metrics.RougeOptions{{}, {Unicode: true}, {Words: 75}, {Bytes: 75}, {Bytes: 50}} {
		if seen[options.Signature()] {
			t.Errorf("%+v repeats %s", options, options.Signature())
		}
		seen[options.Signature()] = true
	}
}

func TestRougeProperties(t *testing.T) {
	words := rapid.SliceOf(rapid.SampledFrom([]string{"a", "b", "c", "run", "running", ".", "\n"}))
	rapid.Check(t, func(t *rapid.T) {
		a, b := strings.Join(words.Draw(t, "a"), " "), strings.Join(words.Draw(t, "b"), " ")
		got, swapped := rouge(a, b), rouge(b, a)
		if got.Rouge1.Precision != swapped.Rouge1.Recall || got.Rouge2.Precision != swapped.Rouge2.Recall || got.RougeL.Precision != swapped.RougeL.Recall {
			t.Errorf("swapping sides should swap precision and recall: %+v, %+v", got, swapped)
		}
		if got.Rouge1.F1 > 1 || got.RougeL.F1 > got.Rouge1.F1 || got.RougeLsum.F1 > got.Rouge1.F1 {
			t.Errorf("ROUGE-1 should bound ROUGE-L: %+v", got)
		}
		if twice := rouge(a, b, b); twice != got {
			t.Errorf("a repeated reference changed %+v to %+v", got, twice)
		}
	})
}

func TestAnyTextMatchesItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "a " + awkwardText().Draw(t, "text")
		options := metrics.RougeOptions{
			Unicode: rapid.Bool().Draw(t, "unicode"),
			Words:   rapid.IntRange(-1, 9).Draw(t, "words"),
			Bytes:   rapid.IntRange(-1, 40).Draw(t, "bytes"),
		}
		if got := metrics.Rouge(text, []string{text}, options); got.Rouge1.F1 != 1 || got.RougeL.F1 != 1 || got.RougeLsum.F1 != 1 {
			t.Errorf("got %+v", got)
		}
	})
}

func BenchmarkRouge(b *testing.B) {
	candidate := strings.Repeat("Ferry crews accepted a revised pay offer on Monday, ending their strike.\n", 5)
	reference := strings.Repeat("The six-day ferry strike ended after crews voted for higher wages.\n", 5)
	for b.Loop() {
		rouge(candidate, reference)
	}
}
