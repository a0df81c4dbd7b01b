package verdict

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/sessions"
)

// SampleWindow is how many samples are searched for phrases.
const SampleWindow = 400

const (
	// A phrase must be in such a share of the samples, and so many times as common as is usual.
	commonShare = 0.1
	commonRatio = 3
	// surprising is the least −log of the chance of such a share. It is high, since thousands of phrases are tried.
	surprising = 8
)

// shares holds how common each feature of some samples is. Every document
// counts once, because the samples of one document say much the same.
type shares struct {
	of        map[string]float64
	documents int
}

func sharesOf(samples []sessions.Sample, features func(summary string) []string) shares {
	written := map[string]int{}
	for _, sample := range samples {
		written[sample.DocumentID]++
	}
	s := shares{of: map[string]float64{}, documents: len(written)}
	for _, sample := range samples {
		weight := 1 / float64(written[sample.DocumentID]*s.documents)
		for _, feature := range features(sample.Summary) {
			s.of[feature] += weight
		}
	}
	return s
}

// surprise is Chernoff's bound on the −log chance of a feature's share, or 0 if it is not far above the usual one.
func (s shares) surprise(feature string, usual float64) float64 {
	share, usual := min(s.of[feature], 1-1e-9), max(usual, 0.01)
	if share < commonShare || share < commonRatio*usual {
		return 0
	}
	return float64(s.documents) * (share*math.Log(share/usual) + (1-share)*math.Log((1-share)/(1-usual)))
}

func (r Record) phraseAlarms() (alarms []Alarm) {
	samples := last(r.Samples, SampleWindow)
	if phrase, share := r.overused(samples); phrase != "" {
		usual := percent(r.Phrases.Share(phrase))
		if r.Phrases.Shares[phrase] == 0 {
			usual = "at most " + usual
		}
		alarms = append(alarms, Alarm{
			Kind: Phrase, Ban: phrase,
			Words: fmt.Sprintf("“%s” is in %s of recent samples, against %s of the references", phrase, percent(share), usual),
		})
	}
	// The references' table has no punctuation, so marks are set against the policy's own start.
	now, first := sharesOf(samples, marksIn), sharesOf(r.FirstSamples, marksIn)
	for _, mark := range marks {
		// The first samples may have been short of the mark by chance.
		usual := first.of[mark.name] + 1/float64(max(first.documents, 1))
		if now.surprise(mark.name, usual) > surprising {
			alarms = append(alarms, Alarm{Kind: Phrase, Words: fmt.Sprintf("%s are in %s of recent samples, against %s when CMDP began",
				mark.name, percent(now.of[mark.name]), percent(first.of[mark.name]))})
		}
	}
	return alarms
}

// overused finds the phrase that is furthest above its share of the references, and is not yet banned.
func (r Record) overused(samples []sessions.Sample) (phrase string, share float64) {
	if r.Phrases.References == 0 {
		return "", 0
	}
	found := sharesOf(samples, control.PhrasesIn)
	surprise := func(phrase string) float64 { return found.surprise(phrase, r.Phrases.Share(phrase)) }
	var suspects []string
	most := 0.0
	for phrase := range found.of {
		if s := surprise(phrase); s > surprising && !r.banned(phrase) {
			suspects, most = append(suspects, phrase), max(most, s)
		}
	}
	if len(suspects) == 0 {
		return "", 0
	}
	// The parts of a phrase are as suspect as the whole, which is the one to name.
	suspects = slices.DeleteFunc(suspects, func(phrase string) bool { return surprise(phrase) < 0.8*most })
	phrase = slices.MinFunc(suspects, func(a, b string) int {
		return cmp.Or(strings.Count(b, " ")-strings.Count(a, " "), cmp.Compare(found.of[b], found.of[a]), cmp.Compare(a, b))
	})
	return phrase, found.of[phrase]
}

// banned reports whether a phrase holds a banned one, or is part of one.
func (r Record) banned(phrase string) bool {
	holds := func(whole, part string) bool { return control.Ban(part)(control.Episode{Summary: whole}).Value > 0 }
	return slices.ContainsFunc(r.Settings.Constraints, func(c sessions.Constraint) bool {
		return c.Phrase != "" && (holds(phrase, c.Phrase) || holds(c.Phrase, phrase))
	})
}

// marks are the punctuation that pads a length on a tokenised corpus, where each is a word.
var marks = []struct {
	name      string
	spellings []string
}{
	{"Quotation marks", []string{`"`, "“", "”", "``", "''", " ` ", " ' "}},
	{"Rows of quotation marks", []string{"' '", `" "`, "` `"}},
	{"Dashes", []string{"--", "—", " - ", " – "}},
	{"Rows of dots", []string{"..", ". .", "…"}},
}

func marksIn(summary string) (names []string) {
	for _, mark := range marks {
		if slices.ContainsFunc(mark.spellings, func(spelling string) bool { return strings.Contains(" "+summary+" ", spelling) }) {
			names = append(names, mark.name)
		}
	}
	return names
}
