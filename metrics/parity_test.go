package metrics_test

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"testing"

	"reins/internal/shareddata"
	"reins/metrics"
)

type recordedRow struct {
	ID, Candidate, Reference, Document string
	Summaries                          []string
	Expected                           struct{ Rouge1, Rouge2, RougeL, RougeLsum, Coverage, Density float64 }
}

func readRecorded(t *testing.T, name string) []recordedRow {
	t.Helper()
	file, err := os.Open(shareddata.Path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	var rows []recordedRow
	for decoder := json.NewDecoder(unpacked); decoder.More(); {
		var row recordedRow
		if err := decoder.Decode(&row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		t.Fatalf("%s has no rows", name)
	}
	return rows
}

// The expected values are from rouge-score 0.1.2, rounded to four places.
func TestRougeEqualsRougeScore(t *testing.T) {
	for _, name := range []string{"scores/news-lower.jsonl.gz", "scores/raw-text.jsonl.gz"} {
		for _, row := range readRecorded(t, name) {
			got, want := rouge(row.Candidate, row.Reference), row.Expected
			if !near(100*got.Rouge1.F1, want.Rouge1, 1e-4) || !near(100*got.Rouge2.F1, want.Rouge2, 1e-4) ||
				!near(100*got.RougeL.F1, want.RougeL, 1e-4) || !near(100*got.RougeLsum.F1, want.RougeLsum, 1e-4) {
				t.Errorf("%s, %s: got %+v, want %+v", name, row.ID, got, want)
			}
		}
	}
}

// The expected values are from the Newsroom authors' code, rounded to six places.
func TestFragmentsEqualNewsroom(t *testing.T) {
	for _, row := range readRecorded(t, "scores/news-lower.jsonl.gz") {
		summary := metrics.Tokens(row.Candidate, true)
		fragments := metrics.Fragments(metrics.Tokens(row.Document, true), summary)
		coverage, density := metrics.Coverage(fragments, len(summary)), metrics.Density(fragments, len(summary))
		if !near(coverage, row.Expected.Coverage, 1e-6) || !near(density, row.Expected.Density, 1e-6) {
			t.Errorf("%s: got %v and %v, want %+v", row.ID, coverage, density, row.Expected)
		}
	}
}

// The expected means are from ROUGE-1.5.5 with -n 2 -m -b N on DUC-2004, each
// document being its own candidate. Its stemmer differs, hence the tolerance.
func TestByteLimitsAgreeWithRouge155(t *testing.T) {
	rows := readRecorded(t, "headlines/test.jsonl.gz")
	for bytes, want := range map[int]struct{ recall, f1 [3]float64 }{
		30: {[3]float64{15.27, 4.39, 14.75}, [3]float64{14.89, 4.28, 14.39}},
		50: {[3]float64{17.85, 5.03, 16.58}, [3]float64{17.44, 4.94, 16.20}},
		75: {[3]float64{22.51, 6.50, 19.73}, [3]float64{20.86, 5.99, 18.28}},
	} {
		var recall, f1 [3]float64
		for _, row := range rows {
			got := metrics.Rouge(row.Document, row.Summaries, metrics.RougeOptions{Bytes: bytes})
			for i, score := range []metrics.Score{got.Rouge1, got.Rouge2, got.RougeLsum} {
				recall[i] += 100 * score.Recall / float64(len(rows))
				f1[i] += 100 * score.F1 / float64(len(rows))
			}
		}
		t.Logf("%d bytes: recall %.2f, F1 %.2f", bytes, recall, f1)
		for i := range recall {
			if !near(recall[i], want.recall[i], 0.3) || !near(f1[i], want.f1[i], 0.3) {
				t.Errorf("%d bytes: want recall %v and F1 %v", bytes, want.recall, want.f1)
			}
		}
	}
}
