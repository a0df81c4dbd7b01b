package audit

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/internal/expect"
	"reins/metrics"
	"reins/models/hub"
)

func row(id, document string, summaries ...string) string {
	quoted := make([]string, len(summaries))
	for i, summary := range summaries {
		quoted[i] = fmt.Sprintf("%q", summary)
	}
	return fmt.Sprintf(`{"id": %q, "document": %q, "summaries": [%s]}`+"\n", id, document, strings.Join(quoted, ", "))
}

// numbered has distinct documents of 1 to 10 words in turn, with summaries as long.
func numbered(count int) string {
	var rows strings.Builder
	for i := range count {
		text := fmt.Sprintf("%sd%d.", strings.Repeat("word ", i%10), i)
		rows.WriteString(row(fmt.Sprint(i), text, text))
	}
	return rows.String()
}

// open makes a folder of the files, which are names and contents in turn, or opens the only one.
func open(t *testing.T, options corpus.Options, files ...string) *corpus.Corpus {
	t.Helper()
	path := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		expect.NoError(t, os.WriteFile(filepath.Join(path, file[0]), []byte(file[1]), 0o666))
	}
	if len(files) == 2 {
		path = filepath.Join(path, files[0])
	}
	source, err := corpus.OpenWith(path, options)
	expect.NoError(t, err)
	return source
}

func run(t *testing.T, options Options, files ...string) *Report {
	t.Helper()
	report, err := Run(t.Context(), open(t, corpus.Options{}, files...), options)
	expect.NoError(t, err)
	return report
}

// wordModel reads four words, or fails.
type wordModel struct{ err error }

func (m wordModel) InputLimit(context.Context, string, func(control.Progress)) (control.InputLimit, error) {
	return control.InputLimit{Model: "words", Tokens: 4, Count: func(text string, _ bool) int { return metrics.WordCount(text) }}, m.err
}

func TestRepeatsAreFoundWhateverTheirCaseAndSpacing(t *testing.T) {
	r := run(t, Options{},
		"train.jsonl", row("a", "The ferry sails, at last.", "It sails.")+row("b", "ΟΔΟΣ ends.", "Ends.")+row("c", "οδος\n ends.", "Ends."),
		"valid.jsonl", row("a", "Another story.")+row("d", "The ferry sails, at least.", "It sails."),
		"test.jsonl", row("e", "the ferry sails , at last .", "One.", "Two words.")+row("f", "The ferry\u00a0sails, at last.", "Three."))

	expect.Equal(t, "duplicates", r.Duplicates, []Group{{{"b", "train", 2}, {"c", "train", 3}}, {{"e", "test", 1}, {"f", "test", 2}}})
	expect.Equal(t, "leaks", r.Leaks, []Group{{{"a", "train", 1}, {"e", "test", 1}, {"f", "test", 2}}})
	expect.Equal(t, "overlaps", r.Overlaps, []Overlap{{"test", "train", 2}})
	expect.Equal(t, "repeated ids", r.RepeatedIDs, []Group{{{"a", "train", 1}, {"a", "valid", 1}}})
	expect.Equal(t, "without a summary", r.WithoutSummary, []Member{{"a", "valid", 1}})
	expect.Equal(t, "the test split", r.Splits[2], Split{Name: "test", Part: Part{2, 3, 6, 4.0 / 3}})
}

func TestSeededSplitsAreThoseThatTrainingReads(t *testing.T) {
	var rows strings.Builder
	for i := range 60 {
		rows.WriteString(row(fmt.Sprint(i), "The same story."))
	}
	for _, files := range [][]string{{"all.jsonl", rows.String()}, {"train.jsonl", rows.String(), "test.jsonl", row("t", "The same story.")}} {
		for seed := range int64(2) {
			source := open(t, corpus.Options{Seed: seed}, files...)
			r, err := Run(t.Context(), source, Options{})
			expect.NoError(t, err)
			expect.Equal(t, "splits and leaks", []int{len(r.Splits), len(r.Leaks)}, []int{3, 1})
			expect.Equal(t, "test is seeded", r.Splits[2].Seeded, len(files) == 2)
			expect.Equal(t, "train is seeded", r.Splits[0].Seeded, true)
			for _, member := range r.Leaks[0] {
				documents, err := source.Read(member.Split)
				expect.NoError(t, err)
				expect.Equal(t, "the id at its position", documents[member.Position-1].ID, member.ID)
			}
		}
	}
}

func TestBinsAreFittedToTheTidiedTargetsOfTrain(t *testing.T) {
	long := strings.Repeat("word ", 34) + "."
	r := run(t, Options{}, "train.jsonl", numbered(100), "valid.jsonl", row("v", "A story.", long, "Short."))
	expect.Equal(t, "fitted", r.FittedBins, &LengthBins{control.Bins{1, 2, 3, 4, 5, 6, 7, 8, 9}, []int{10, 10, 10, 10, 10, 10, 10, 10, 10, 11}})
	expect.Equal(t, "the paper's", r.PaperBins.Counts, []int{100, 1, 0, 0, 0, 0, 0, 0, 0, 0})
	expect.Equal(t, "summaries as written", []int{r.SummaryWords.Count, r.SummaryWords.Max}, []int{102, 35})
}

func TestAbstractivenessCountsEachBin(t *testing.T) {
	const story = "The old ferry left the harbour at dawn."
	r := run(t, Options{}, "a.jsonl", row("1", story, story)+row("2", story, "Yesterday the old ferry was sold.")+
		row("3", story, "A boat sailed early.")+row("4", story, "Crews are home.")+row("5", story))
	expect.Equal(t, "bins", r.Abstractiveness, &Abstractiveness{Sample{4, 4}, []Share{{1, 0.25, 0.25, 0.25}, {1, 0.25, 0.25, 0.25}, {2, 0.5, 0.5, 0.5}}})
}

func TestALargeCorpusIsSampledUnlessExact(t *testing.T) {
	const size = sampleDocuments + 1000
	rows := numbered(size)
	exact := run(t, Options{Models: wordModel{}, Exact: true}, "a.jsonl", rows).Cut
	expect.Equal(t, "exact", exact.Limit, Limit{4, Share{size * 6 / 10, 0.6, 0.6, 0.6}})
	expect.Equal(t, "twice the limit", exact.Ladder[2].Part, 0.2)

	cut := run(t, Options{Models: wordModel{}}, "a.jsonl", rows).Cut
	if cut.Sample != (Sample{sampleDocuments, size}) || cut.Low >= 0.6 || cut.High <= 0.6 || cut.High-cut.Low > 0.028 {
		t.Errorf("sampled: %+v", cut)
	}
	expect.Equal(t, "a second time", run(t, Options{Models: wordModel{}}, "a.jsonl", rows).Cut, cut)
}

func TestOnlyAModelNamedWronglyStopsTheAudit(t *testing.T) {
	for _, options := range []Options{{Models: wordModel{hub.ErrUnreachable}, Model: "named"}, {Models: wordModel{hub.ErrNotFound}}} {
		if r := run(t, options, "a.jsonl", numbered(5)); r.Cut != nil || !strings.Contains(r.CutUnknown, "tokenizer") || r.Documents != 5 {
			t.Errorf("got %+v", r)
		}
	}
	_, err := Run(t.Context(), open(t, corpus.Options{}, "a.jsonl", numbered(5)), Options{Models: wordModel{hub.ErrNotFound}, Model: "named"})
	expect.Equal(t, "error", err, hub.ErrNotFound)
}

func TestEachBadRowIsListed(t *testing.T) {
	r := run(t, Options{}, "a.jsonl", row("1", "A story.")+"{torn\n"+row("2", " ")+row("3", "Another."))
	expect.Equal(t, "documents and bad rows", []int{r.Documents, len(r.BadRows)}, []int{2, 2})
	for i, bad := range r.BadRows {
		if filepath.Base(bad.File) != "a.jsonl" || bad.Place != fmt.Sprint("line ", i+2) || bad.Cause == "" {
			t.Errorf("got %+v", bad)
		}
	}
}

func TestAFaultKeepsWhatCameBeforeIt(t *testing.T) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write([]byte(numbered(50)))
	expect.NoError(t, errors.Join(err, packer.Close()))
	torn := packed.String()[:20]

	if r := run(t, Options{}, "train.jsonl", numbered(20), "test.jsonl.gz", torn); r.Documents != 20 || !strings.Contains(r.Stopped, "test.jsonl.gz") {
		t.Errorf("got %d documents and %q", r.Documents, r.Stopped)
	}
	if _, err := Run(t.Context(), open(t, corpus.Options{}, "a.jsonl.gz", torn), Options{}); err == nil {
		t.Error("a corpus of which nothing was read has a report")
	}
}

func TestCancellingEndsEachStage(t *testing.T) {
	for _, stage := range []string{"reading a", "counting tokens"} {
		ctx, cancel := context.WithCancel(t.Context())
		var last control.Progress
		_, err := Run(ctx, open(t, corpus.Options{}, "a.jsonl", numbered(50)), Options{Documents: 50, Progress: func(p control.Progress) {
			if last = p; p.Activity == stage && p.Done == 10 {
				cancel()
			}
		}})
		cancel()
		expect.Equal(t, "error", err, context.Canceled)
		expect.Equal(t, "last progress", last, control.Progress{Activity: stage, Done: 10, Total: 50})
	}
}
