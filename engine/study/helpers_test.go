package study_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/engine/report"
	"reins/engine/study"
	"reins/internal/expect"
	"reins/sessions"
)

// lab is a store and a corpus. Its outputs and its raters' answers are test data.
type lab struct {
	*testing.T
	store     sessions.Store
	corpus    string
	documents int
}

// newLab's corpus starts with a document that has no reference, which an evaluation does not count.
func newLab(t *testing.T, documents int) lab {
	l := lab{t, sessions.Store{Home: t.TempDir()}, filepath.Join(t.TempDir(), "harbour.jsonl"), documents}
	rows := `{"id": "bare", "document": "No reference."}` + "\n"
	for i := range documents {
		rows += fmt.Sprintf(`{"id": "story-%d", "document": "Document %d.", "summary": "Reference %d."}`+"\n", i, i, i)
	}
	expect.NoError(t, os.WriteFile(l.corpus, []byte(rows), 0o666))
	return l
}

// writer gives a system's outputs for a document.
type writer func(document int) []report.ScoredOutput

func says(text string) writer {
	return func(int) []report.ScoredOutput { return []report.ScoredOutput{{Output: control.Output{Summary: text}}} }
}

// inBins writes a text for each abstractiveness bin.
func inBins(texts ...string) writer {
	return func(int) (outputs []report.ScoredOutput) {
		for i, text := range texts {
			outputs = append(outputs, report.ScoredOutput{Output: control.Output{Summary: text, Request: control.Request{Abstractiveness: i + 1}}})
		}
		return outputs
	}
}

// atPositions writes the same text for the names of each position.
func atPositions(text string, positions ...int) writer {
	return func(int) (outputs []report.ScoredOutput) {
		for _, position := range positions {
			names := []string{fmt.Sprint("Name ", position)}
			outputs = append(outputs, report.ScoredOutput{
				Position: position, Names: names, Output: control.Output{Summary: text, Request: control.Request{Entities: names}},
			})
		}
		return outputs
	}
}

// design keeps an evaluation of systems named system-1, system-2 and so on.
func (l lab) design(writers ...writer) study.Design {
	source, err := corpus.Open(l.corpus)
	expect.NoError(l.T, err)
	hash, err := source.Hash()
	expect.NoError(l.T, err)
	var systems []report.Report
	for i, write := range writers {
		r := report.Report{Model: control.Model{Name: fmt.Sprint("system-", i+1)}, Corpus: source.Name, Split: "all", Documents: l.documents}
		r.Signatures.Data = fmt.Sprintf("data|corpus:%.12s|split:all", hash)
		for document := range l.documents {
			for _, output := range write(document) {
				output.ID, output.Document = fmt.Sprint("story-", document), document
				r.Outputs = append(r.Outputs, output)
			}
		}
		r.Counts.Outputs = len(r.Outputs)
		systems = append(systems, r)
	}
	systems[0].Against = systems[1:]
	dir, err := report.Keep(l.store, systems[0])
	expect.NoError(l.T, err)
	return study.Design{Evaluation: filepath.Base(dir), Corpus: l.corpus}
}

func (l lab) make(d study.Design) sessions.KeptStudy {
	l.Helper()
	kept, _, err := study.Make(l.store, d)
	expect.NoError(l.T, err)
	return kept
}

func sit(t *testing.T, kept sessions.KeptStudy, rater string) *study.Sitting {
	t.Helper()
	sitting, err := study.Sit(kept, rater)
	expect.NoError(t, err)
	return sitting
}

func textOf(step study.Step) string { return step.Item.Summaries[step.Summary].Text }

// rate answers every step, but for those given -1.
func rate(t *testing.T, kept sessions.KeptStudy, rater string, answer func(study.Step) int) {
	t.Helper()
	sitting := sit(t, kept, rater)
	for _, step := range sitting.Steps {
		if value := answer(step); value >= 0 {
			expect.NoError(t, sitting.Rate(step, value))
		}
	}
}

func merge(t *testing.T, kept sessions.KeptStudy) study.Results {
	t.Helper()
	files, err := study.Files(kept)
	expect.NoError(t, err)
	results, err := study.Merge(kept, files)
	expect.NoError(t, err)
	return results
}

// means has keys such as "fluency system-1".
func means(r study.Results) map[string]float64 {
	found := map[string]float64{}
	for _, m := range r.Measures {
		found[m.Name+" "+m.String()] = m.Mean
	}
	return found
}

func contents(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	expect.NoError(t, err)
	return string(text)
}

func mentions(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("no %q in: %v", part, got)
		}
	}
}
