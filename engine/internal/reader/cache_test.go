package reader

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"reins/engine/control"
	"reins/internal/expect"
	"reins/models/modeltest"
	"reins/models/tensor"
)

var firstByte = []control.Mention{{Kind: control.Place, Start: 0, End: 1}}

func TestKeptTagsServeOnlyTheSameWeightsAndCorpus(t *testing.T) {
	const sentence = "the Tarn mill"
	folder, dir := modeltest.Tagger(t), filepath.Join(t.TempDir(), "tags")
	// kept frees the weights first, so that only the file can supply the tags.
	kept := func(corpus string) (names []string) {
		withTagger(t, folder, func(_ *tensor.Scope, tagger *Tagger) {
			tagger.Keep(dir, corpus)
			tagger.Free()
			_ = tensor.Run(tensor.Device{}, func(s *tensor.Scope) error {
				found, err := tagger.In(s).Tag([]string{sentence, "no name"})
				if err == nil {
					names = namesIn(sentence, found[0])
				}
				return err
			})
		})
		return names
	}
	withTagger(t, folder, func(_ *tensor.Scope, tagger *Tagger) {
		tagger.Keep(dir, "news")
		tag(t, tagger, "no name", sentence)
	})
	if same, other := kept("news"), kept("xsum"); !slices.Equal(same, []string{"Tarn"}) || other != nil {
		t.Errorf("kept %q for its corpus and %q for another", same, other)
	}
	expect.NoError(t, os.Chtimes(filepath.Join(folder, "model.safetensors"), time.Time{}, time.Unix(1, 0)))
	if names := kept("news"); names != nil {
		t.Errorf("kept %q for other weights", names)
	}
}

func TestDamageCostsOnlyTheLinesThatHaveIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tags.jsonl")
	content := fmt.Sprintf(`{"sentence":%q}`+"\n\x00\x00\n"+`{"sentence":%q,"mentions":[{"start":2,"end":99}]}`+"\n"+`{"sentence":%q,"ment`,
		hash("whole"), hash("outside"), hash("torn"))
	expect.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	sentences := []string{"whole", "torn", "outside"}
	early, writer := newCache(path), newCache(path)
	unseen := early.unseen(sentences)
	if !slices.Equal(unseen, []string{"outside", "torn"}) {
		t.Fatalf("unseen %q", unseen)
	}
	writer.add(unseen, [][]control.Mention{firstByte, firstByte})
	for _, c := range []*cache{early, newCache(path)} {
		if unseen := c.unseen(sentences); len(unseen) > 0 {
			t.Errorf("%q are still unseen", unseen)
		}
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tags.jsonl")
	var all []string
	var writers sync.WaitGroup
	for writer := range 4 {
		var sentences []string
		for i := range 200 {
			sentences = append(sentences, fmt.Sprint(writer, i))
		}
		all = append(all, sentences...)
		writers.Go(func() {
			c := newCache(path)
			for some := range slices.Chunk(sentences, 5) {
				c.add(c.unseen(some), slices.Repeat([][]control.Mention{firstByte}, len(some)))
			}
		})
	}
	writers.Wait()
	if unseen := newCache(path).unseen(all); len(unseen) > 0 {
		t.Errorf("lost %q", unseen)
	}
}

func TestAnUnwritableCacheStillTags(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	expect.NoError(t, os.WriteFile(file, nil, 0o600))
	withTagger(t, modeltest.Tagger(t), func(_ *tensor.Scope, tagger *Tagger) {
		tagger.Keep(filepath.Join(file, "tags"), "news")
		if got := namesIn("the Tarn", tag(t, tagger, "the Tarn")[0]); !slices.Equal(got, []string{"Tarn"}) {
			t.Errorf("names %q", got)
		}
	})
}
