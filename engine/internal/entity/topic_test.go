package entity

import (
	"errors"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/internal/entity/entitytest"
	"reins/internal/expect"
)

func newTagger() *entitytest.Tagger {
	tagger := &entitytest.Tagger{Names: map[string]control.Kind{}}
	for kind, names := range map[control.Kind]string{
		control.Person:       "Ida Voss,Ida Berg,Max Voss,Tom Reed,Tom Reed Jr.,Reed,Ann Paris,Zoë Ünal",
		control.Place:        "Tarn,TARN,Oslo,Paris,York,New York,US,北京",
		control.Organisation: "Voss,Bank of Tarn,House of Lords,Ferry Union,Ferries Ltd,2020",
	} {
		for name := range strings.SplitSeq(names, ",") {
			tagger.Names[name] = kind
		}
	}
	return tagger
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// cloze writes questions with their answers in brackets.
func cloze(topic Topic) (questions []string) {
	for _, q := range topic.Questions() {
		questions = append(questions, strings.Replace(q.Text, control.Mask, "["+q.Answer+"]", 1))
	}
	return questions
}

func TestReferenceEntities(t *testing.T) {
	padding := func(words int) string { return strings.Repeat("word ", words) }
	for why, c := range map[string]struct {
		document, reference string
		want                []string
	}{
		"in the summary's order, once": {"Ida Voss of Tarn", "Tarn chose Ida Voss.\nTARN cheered.", []string{"Tarn", "Ida Voss"}},
		"only the document's":          {"because Tarn voted", "The US and Oslo thanked Tarn.", []string{"Tarn"}},
		"in its first 400 words":       {padding(399) + "Tarn Oslo", "Oslo beat Tarn.", []string{"Tarn"}},
		"in its own first 100":         {"Tarn Oslo York", padding(60) + "\n" + padding(39) + "Tarn Oslo\nYork", []string{"Tarn"}},
		"with a letter":                {"Tarn in 2020", "Tarn won in 2020.", []string{"Tarn"}},
		"short names folded":           {"Ida Voss, Tom Reed Jr.", "Voss met Tom Reed Jr. there.\nReed thanked Ida Voss.", []string{"Ida Voss", "Tom Reed Jr."}},
		"but not a place":              {"Ann Paris", "Ann Paris left Paris.", []string{"Ann Paris", "Paris"}},
		"nor into an absent name":      {"Voss won", "Ida Voss stood.\nVoss won.", []string{"Voss"}},
	} {
		expect.Equal(t, why, must(OfReference(newTagger(), c.document, c.reference)).Names, c.want)
	}
}

func TestAReferenceKeepsTheSentencesAboutItsEntities(t *testing.T) {
	for why, c := range map[string]struct{ document, reference, want string }{
		"by name":                    {"Tarn", "It rained.\nTarn won.\nOslo lost.", "Tarn won."},
		"in capitals":                {"Tarn", "Tarn won.\nTARN cheered.\nA tarn froze.", "Tarn won.\nTARN cheered."},
		"whole without entities":     {"nothing", "It rained.\nOslo lost.", "It rained.\nOslo lost."},
		"by short name":              {"Ida Voss", "Ida Voss won.\nIdaho voted.\nIda's son wept.", "Ida Voss won.\nIda's son wept."},
		"by full name":               {"Voss", "Ida Voss stood.\nIt rained.\nVoss won.", "Ida Voss stood.\nVoss won."},
		"not by a namesake":          {"Ida Voss", "Ida Voss won.\nIda Berg lost.\nMax Voss left.", "Ida Voss won."},
		"not inside another name":    {"York", "York won.\nNew York lost.", "York won."},
		"by a chain of pronouns":     {"Ida Voss", "Ida Voss won.\nShe wept.\nHer son left.\nIt rained.\nHe fell.", "Ida Voss won.\nShe wept.\nHer son left."},
		"not by another's pronoun":   {"Ida Voss", "Ida Voss won.\nTom Reed said he lost.\nHe left.", "Ida Voss won."},
		"not by a pronoun of places": {"Tarn", "Tarn won.\nShe wept.", "Tarn won."},
		"not by part of a word":      {"Ida Voss", "Ida Voss won.\nHeß left.", "Ida Voss won."},
	} {
		expect.Equal(t, why, must(OfReference(newTagger(), c.document, c.reference)).Reference(), c.want)
	}
}

func TestEachMentionGivesAQuestion(t *testing.T) {
	topic := must(OfReference(newTagger(), "Zoë Ünal, Tarn", "Zoë Ünal left Tarn for Oslo.\nShe was sad.\nTarn wept.\nÜnal's son stays in Tarn."))
	expect.Equal(t, "questions", cloze(topic), []string{
		"[Zoë Ünal] left Tarn for Oslo.", "Zoë Ünal left [Tarn] for Oslo.", "[Ünal]'s son stays in Tarn.", "Ünal's son stays in [Tarn].",
	})
	topic.Names = topic.Names[:1]
	expect.Equal(t, "questions about fewer names", cloze(topic), []string{"[Zoë Ünal] left Tarn for Oslo.", "[Ünal]'s son stays in Tarn."})
	expect.Equal(t, "their reference", topic.Reference(), "Zoë Ünal left Tarn for Oslo.\nShe was sad.\nÜnal's son stays in Tarn.")
}

func TestPositions(t *testing.T) {
	const document = "TARN is a port. It rained there. Ida Voss came home. She likes Tarn. Oslo, Paris, York and the US met. " +
		"Then 北京 and Tom Reed came. Voss left early."
	at := func(first int) Topic { return must(AtPosition(newTagger(), document, first)) }
	expect.Equal(t, "questions of 1–2", cloze(at(1)), []string{"[TARN] is a port.", "She likes [Tarn]."})
	expect.Equal(t, "questions of 3–4", cloze(at(3)), []string{
		"[TARN] is a port.", "[Ida Voss] came home.", "[Ida Voss] likes Tarn.", "She likes [Tarn].", "[Voss] left early.",
	})
	expect.Equal(t, "the first five of 5–6", at(5).Names, []string{"Oslo", "Paris", "York", "US", "北京"})
	expect.Equal(t, "the last sentence", at(7).Names, []string{"Voss"})
	expect.Equal(t, "past the end", at(9).Names, nil)
	expect.Equal(t, "all", must(InDocument(newTagger(), document)), []string{"TARN", "Ida Voss", "Oslo", "Paris", "York", "US", "北京", "Tom Reed"})
	expect.Equal(t, "of given sentences", must(OfSentences(newTagger(), []string{"It rained.", "Oslo won."})).Reference(), "Oslo won.")
}

func TestATaggersErrorIsPassedOn(t *testing.T) {
	tagger := &entitytest.Tagger{Err: errors.New("broken")}
	errs := make([]error, 5)
	_, errs[0] = OfReference(tagger, "Tarn", "Tarn")
	_, errs[1] = OfSentences(tagger, []string{"Tarn"})
	_, errs[2] = AtPosition(tagger, "Tarn", 1)
	_, errs[3] = InDocument(tagger, "Tarn")
	_, errs[4] = Examples(tagger, "Tarn", "Tarn")
	for _, err := range errs {
		expect.Equal(t, "error", err, tagger.Err)
	}
}
