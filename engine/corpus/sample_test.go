package corpus_test

import (
	"slices"
	"testing"

	"reins/engine/corpus"
	"reins/metrics"
)

func TestTheSampleIsEnoughForAFirstRun(t *testing.T) {
	sample := open(t, "")
	if sample.Name != "sample" || sample.Path != "" || !slices.Equal(sample.Splits(), splits) {
		t.Errorf("got %s at %q with the splits %q", sample.Name, sample.Path, sample.Splits())
	}
	stories := read(t, sample, "")
	if len(stories) < 60 || corpus.Tokenized(stories) {
		t.Errorf("want at least 60 stories in raw text, got %d", len(stories))
	}
	seen := map[string]bool{}
	for _, story := range stories {
		if seen[story.ID] || seen[story.Text] || story.Title == "" || len(story.Summaries) == 0 {
			t.Errorf("%s is a repeat, or lacks a title or a summary", story.ID)
		}
		seen[story.ID], seen[story.Text] = true, true
		if words := metrics.WordCount(story.Text); words < 200 || words > 450 {
			t.Errorf("%s has %d words, want 200 to 450", story.ID, words)
		}
		for _, summary := range story.Summaries {
			if words := metrics.WordCount(summary); words < 20 || words > 90 {
				t.Errorf("the summary of %s has %d words, want 20 to 90", story.ID, words)
			}
		}
	}
}
