package metrics_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reins/metrics"
)

func TestSentences(t *testing.T) {
	// A bar marks each expected break.
	for name, marked := range map[string]string{
		"raw":                       "Prices rose.|Did they?|Yes!|By 3.5 percent",
		"lower case":                "prices rose.|did they?|yes.",
		"tokenised":                 "Ida Voss thanked ida voss .|Tarn cheered .",
		"names in lower-cased text": "crews met on Monday .|they left Tarn.|nobody stayed .",
		"titles":                    "Mr. Voss met Gen. Hale in St. Anne.|Dr. Oh left.",
		"lower-cased titles":        "mr. voss met the u.s. envoy on jan. 5 .|he left .",
		"initials":                  "Ida B. Voss and J. A. Hale spoke.|J.R. Oh did not.",
		"acronyms":                  "The U.S. Navy left the U.K.|It was 5 p.m. Monday.",
		"abbreviation and stop":     "he flew to the u.s. .|she stayed .",
		"numbers":                   "She is No. 1 now.|He said no.|Tarn won 2.|Hale lost.",
		"masked numbers":            "voss regains no. # spot",
		"list numbers":              "1. Mix the flour.|Bake it.",
		"closing quotes":            `She said, "Go home."|(He went.)|“Good.”|Done.`,
		"quoted question":           `"Why now?" the mayor asked.|Nobody knew.`,
		"tokenised quotes":          "`` we won . ''|`` why ? '' he asked .|( it rained . )|the end .",
		"lone quotes":               "he waved .|' we won .|at last . '|the crews ' boss left .|' good . '",
		"lone double quotes":        `he waved .|" we won . "|she left .`,
		"stop after a question":     "he asked ' why ? ' .|nobody knew .",
		"ellipsis":                  "He waited... and waited...|Nothing came.",
		"spaced ellipsis":           "He waited . . .|Nothing came.",
		"Hindi":                     "बारिश हुई।|नदी बढ़ी।",
		"inner spacing":             "Prices  rose.|Wages\tfell.",
	} {
		t.Run(name, func(t *testing.T) {
			got := metrics.Sentences(strings.ReplaceAll(marked, "|", " "))
			if !slices.Equal(got, strings.Split(marked, "|")) {
				t.Errorf("got  %s\nwant %s", strings.Join(got, "|"), marked)
			}
		})
	}
}

func TestANewlineEndsASentence(t *testing.T) {
	got := metrics.Sentences("\nAsk Mr.\r\n\n  no stop \nlast")
	if want := []string{"Ask Mr.", "no stop", "last"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSentencesLoseNoWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := awkwardText().Draw(t, "text")
		var words []string
		for _, sentence := range metrics.Sentences(text) {
			if sentence == "" || sentence != strings.TrimSpace(sentence) || strings.Contains(sentence, "\n") {
				t.Fatalf("untidy sentence %q", sentence)
			}
			words = append(words, strings.Fields(sentence)...)
		}
		if !slices.Equal(words, strings.Fields(text)) {
			t.Fatalf("got %q", words)
		}
	})
}
