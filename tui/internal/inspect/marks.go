package inspect

import (
	"slices"
	"strconv"
	"strings"

	"reins/engine/control"
	"reins/sessions"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
)

// stopSign stands after the last word, where the decision to stop is at fault.
const stopSign = "∎"

// badge numbers the i-th constraint in superscript, so that its marks need no colour.
func badge(i int) string {
	return strings.Map(func(digit rune) rune { return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[digit-'0'] }, strconv.Itoa(i+1))
}

// markedWords puts each run of words that a constraint blames in brackets, followed by its badge.
func markedWords(sample sessions.Sample, names []string) []draw.Word {
	var words []draw.Word
	for _, text := range append(strings.Fields(sample.Summary), stopSign) {
		words = append(words, draw.Word{Text: plain.Line(text)})
	}
	for i, name := range names {
		blamed := make([]bool, len(words)+1)
		for _, w := range sample.Blamed[name] {
			if w >= 0 && w < len(words) {
				blamed[w] = true
			}
		}
		for w := range words {
			if !blamed[w] {
				continue
			}
			if w == 0 || !blamed[w-1] {
				words[w].Text = "[" + words[w].Text
			}
			if !blamed[w+1] {
				words[w].Text += "]" + badge(i)
			}
			words[w].Fragment = i + 1
		}
	}
	if stop := len(words) - 1; words[stop].Fragment == 0 {
		return words[:stop]
	}
	return words
}

// faults says what each mark means, and names what no mark can show.
func faults(t *draw.Theme, sample sessions.Sample, names []string) []string {
	var parts []string
	for i, name := range names {
		if blamed := sample.Blamed[name]; len(blamed) > 0 {
			parts = append(parts, t.Hue(i).Render(badge(i)+" "+plain.Line(name))+t.Muted.Render(": "+fault(name, blamed, len(strings.Fields(sample.Summary)))))
		}
	}
	if sample.Capped {
		parts = append(parts, t.Bad.Render("cut off by the length cap"))
	}
	if len(sample.Missing) > 0 {
		parts = append(parts, t.Bad.Render("missing")+t.Muted.Render(": ")+plain.Line(strings.Join(sample.Missing, ", ")))
	}
	return parts
}

func fault(name string, blamed []int, stop int) string {
	count, stopped := len(blamed), slices.Contains(blamed, stop)
	if stopped {
		count--
	}
	words := draw.Count(count, "word")
	switch {
	case stopped && name == control.Length:
		return "stopped too soon"
	case count == 0 && name == control.Ending:
		return "stopped in mid-sentence"
	case count == 0:
		return "the decision to stop"
	case name == control.Length:
		return words + " past the length asked for"
	case name == control.Trigram:
		return words + " in repeated trigrams"
	case stopped:
		return words + " and the decision to stop"
	}
	return words
}
