package entity

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reins/engine/control"
	"reins/internal/expect"
)

// contexts lists those of one kind, with any answer in brackets.
func contexts(examples []Example, kind ExampleKind) (marked []string) {
	for _, e := range examples {
		switch {
		case e.Kind != kind:
		case e.Answer() == "":
			marked = append(marked, e.Context)
		default:
			marked = append(marked, e.Context[:e.Start]+"["+e.Answer()+"]"+e.Context[e.End:])
		}
	}
	return marked
}

func TestTheFourKindsOfExample(t *testing.T) {
	const (
		document  = "Tom Reed sells fish. On Monday Ida Voss was elected as the mayor of Tarn. Snow fell on Oslo. Tarn will soon get a new bridge."
		reference = "Ida Voss was elected mayor of Tarn.\nNobody expected it.\nTarn will get a bridge."
	)
	examples := must(Examples(newTagger(), document, reference))
	expect.Equal(t, "the first question", examples[0].Question, "[MASK] was elected mayor of Tarn.")
	expect.Equal(t, "references", contexts(examples, Reference), []string{
		"[Ida Voss] was elected mayor of Tarn. Tarn will get a bridge.",
		"Ida Voss was elected mayor of [Tarn]. Tarn will get a bridge.",
		"Ida Voss was elected mayor of [Tarn]. Tarn will get a bridge.",
	})
	expect.Equal(t, "paraphrases", contexts(examples, Paraphrase), []string{
		"On Monday [Ida Voss] was elected as the mayor of Tarn. Tarn will soon get a new bridge.",
		"On Monday Ida Voss was elected as the mayor of [Tarn]. Tarn will soon get a new bridge.",
		"On Monday Ida Voss was elected as the mayor of [Tarn]. Tarn will soon get a new bridge.",
	})
	expect.Equal(t, "irrelevant", contexts(examples, Irrelevant), []string{
		"Ida Voss sells fish. Tarn will get a bridge.",
		"Snow fell on Tarn. Tarn will get a bridge.",
		"Ida Voss was elected mayor of Tarn. Snow fell on Tarn.",
	})
	expect.Equal(t, "repeated", contexts(examples, Repeated), []string{"Ida Voss was elected mayor of Ida Voss.", "Tarn was elected mayor of Tarn."})
}

func TestADocumentWithoutAGoodPseudoReferenceLosesOnlyItsParaphrases(t *testing.T) {
	for why, c := range map[string]struct {
		document, reference string
		close               bool
		paraphrases         int
	}{
		"recall of 0.6":         {"Tarn won the cup.", "Tarn won the big match.", true, 1},
		"recall of 0.4":         {"Tarn won a cup.", "Tarn won the big match.", false, 0},
		"a sentence used twice": {"Tarn won the match. It rained.", "Tarn won the match.\nTarn won the cup.", false, 0},
		"too few sentences":     {"Tarn won the match.", "Tarn won the match.\nTarn won the cup.", false, 0},
		"an answer missing":     {"Oslo is far. Tarn won the big match.", "Tarn won the match in Oslo.", true, 0},
	} {
		examples := must(Examples(newTagger(), c.document, c.reference))
		expect.Equal(t, why, len(contexts(examples, Paraphrase)), c.paraphrases)
		expect.Equal(t, why+" is close", HasParaphrase(c.document, c.reference), c.close)
		expect.Equal(t, why+" has references", contexts(examples, Reference) != nil, true)
	}
}

func TestTheDecoyIsTheShortestThatQualifies(t *testing.T) {
	const reference = "Ferry Union wins a rise."
	for why, c := range map[string]struct {
		document string
		want     []string
	}{
		"shortest":         {"Nobody trusts the Bank of Tarn now. The House of Lords sat.", []string{"The Ferry Union sat."}},
		"recall of 0.2":    {"The House of Lords wins.", []string{"The Ferry Union wins."}},
		"too related":      {"The House of Lords wins a vote.", nil},
		"has the answer":   {"Voss left the ferry union.", nil},
		"another kind":     {"Oslo froze.", nil},
		"shares a stem":    {"Ferries Ltd sank.", nil},
		"a later entity":   {"Ferries Ltd sued Voss.", []string{"Ferries Ltd sued Ferry Union."}},
		"twelfth sentence": {strings.Repeat("It rained. ", 11) + "Voss left.", []string{"Ferry Union left."}},
		"thirteenth":       {strings.Repeat("It rained. ", 12) + "Voss left.", nil},
	} {
		expect.Equal(t, why, contexts(must(Examples(newTagger(), c.document+" Ferry Union met.", reference)), Irrelevant), c.want)
	}
}

func TestARepeatedEntityNeedsExactlyTwoUnrelatedNames(t *testing.T) {
	for reference, want := range map[string][]string{
		"Bank of Tarn sued the House of Lords.": {"Bank of Tarn sued the Bank of Tarn."},
		"Bank of Tarn left Oslo for Paris.":     nil,
		"Bank of Tarn shut.":                    nil,
		"Ferry Union sued Ferries Ltd today.":   nil,
	} {
		examples := must(Examples(newTagger(), "Ferry Union. The Bank of Tarn.", reference))
		expect.Equal(t, reference, contexts(examples, Repeated), want)
	}
}

func TestOnlyTheSentencesThatADecoyNeedsAreTagged(t *testing.T) {
	tagger := newTagger()
	must(Examples(tagger, "Much later some snow fell on Paris. Tarn won. Snow fell on Oslo. They beat all. It rained. Some did.",
		"Tarn beat all of them.\nTarn beat all."))
	read := slices.DeleteFunc(tagger.Read, func(sentence string) bool { return strings.HasPrefix(sentence, "Tarn beat") })
	expect.Equal(t, "sentences tagged", read, []string{"It rained.", "Snow fell on Oslo."})
}

func TestExamplesOfAnyTextAreWellFormed(t *testing.T) {
	parts := rapid.SampledFrom([]string{"Ida Voss", "Voss", "Zoë Ünal", "Tarn", "TARN", "北京", "Oslo", "She", "won", "İ", "👍🏽", "\xff", " ", " ", " met ", ". ", "\n"})
	text := rapid.Map(rapid.SliceOfN(parts, 0, 40), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		reference := text.Draw(t, "reference")
		for _, e := range must(Examples(newTagger(), text.Draw(t, "document")+"\n"+reference, reference)) {
			answerable := e.Kind == Reference || e.Kind == Paraphrase
			if strings.Count(e.Question, control.Mask) != 1 || answerable != (e.Answer() != "") || strings.Contains(e.Context, "\n") {
				t.Errorf("%+v", e)
			}
			if restored := strings.Replace(e.Question, control.Mask, e.Answer(), 1); answerable && !strings.Contains(strings.ToLower(reference), strings.ToLower(restored)) {
				t.Errorf("%+v does not restore a sentence", e)
			}
		}
	})
}
