package report

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"reins/sessions"
)

// Format is the version of the files that Keep writes.
const Format = 1

const reportFile = "report.json"

// stored is the shape of reportFile.
type stored struct {
	Format int `json:"format"`
	Report
}

// Kept is a kept evaluation, without its outputs.
type Kept struct {
	sessions.Evaluation
	Report Report
	// Err says why Report could not be read.
	Err error
}

// outputsFile names the outputs of one of Report.Systems.
func outputsFile(system int) string {
	if system == 0 {
		return "outputs.jsonl"
	}
	return fmt.Sprintf("against-%d.jsonl", system)
}

// Keep writes a report with every system's outputs, and returns its folder. The
// name comes from the content, so the same evaluation twice is kept once.
func Keep(store sessions.Store, r Report) (dir string, err error) {
	r.Kept = ""
	text, err := json.MarshalIndent(stored{Format, r}, "", "  ")
	if err != nil {
		return "", err
	}
	files, digest := map[string][]byte{reportFile: append(text, '\n')}, sha256.New()
	digest.Write(text)
	for i, system := range r.Systems() {
		var lines bytes.Buffer
		encoder := json.NewEncoder(&lines)
		encoder.SetEscapeHTML(false)
		for _, output := range system.Outputs {
			if err := encoder.Encode(output); err != nil {
				return "", err
			}
		}
		files[outputsFile(i)] = lines.Bytes()
		digest.Write(lines.Bytes())
	}
	kept, err := store.KeepEvaluation(fmt.Sprintf("%s_%s_%.4x", slug(r.Model.Name), slug(r.Corpus), digest.Sum(nil)), files)
	return kept.Dir, err
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN]+`)

func slug(name string) string {
	const longest = 24
	letters := []rune(strings.Trim(unsafeInName.ReplaceAllString(filepath.Base(name), "-"), "-"))
	return string(letters[:min(len(letters), longest)])
}

// List returns the kept evaluations, newest first.
func List(store sessions.Store) ([]Kept, error) {
	folders, err := store.Evaluations()
	kept := make([]Kept, len(folders))
	for i, folder := range folders {
		kept[i].Evaluation = folder
		kept[i].Report, kept[i].Err = readReport(folder.Dir)
	}
	return kept, err
}

// Find returns one kept evaluation, as List would.
func Find(store sessions.Store, name string) Kept {
	folder, err := store.Evaluation(name)
	if err != nil {
		return Kept{Evaluation: sessions.Evaluation{Name: name}, Err: err}
	}
	r, err := readReport(folder.Dir)
	return Kept{folder, r, err}
}

// Load reads a kept evaluation with its outputs.
func Load(store sessions.Store, name string) (Report, error) {
	kept := Find(store, name)
	r, err := kept.Report, kept.Err
	if err == nil {
		err = r.readOutputs(filepath.Join(kept.Dir, outputsFile(0)))
	}
	for i := 0; i < len(r.Against) && err == nil; i++ {
		err = r.Against[i].readOutputs(filepath.Join(kept.Dir, outputsFile(i+1)))
	}
	return r, err
}

func readReport(dir string) (Report, error) {
	path := filepath.Join(dir, reportFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return Report{}, err
	}
	var read stored
	// A later format may not fit these types, and is the better thing to say.
	if err := json.Unmarshal(text, &read); err != nil && read.Format <= Format {
		return Report{}, fmt.Errorf("%s: %w", path, err)
	}
	if read.Format != Format {
		return Report{}, fmt.Errorf("%s has format %d, and this reins reads format %d", path, read.Format, Format)
	}
	read.Kept = dir
	return read.Report, nil
}

func (r *Report) readOutputs(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for line := range bytes.Lines(text) {
		var output ScoredOutput
		if err := json.Unmarshal(line, &output); err != nil {
			return fmt.Errorf("%s, line %d: %w", path, len(r.Outputs)+1, err)
		}
		r.Outputs = append(r.Outputs, output)
	}
	if len(r.Outputs) != r.Counts.Outputs {
		return fmt.Errorf("%s has %d outputs, where its report counts %d", path, len(r.Outputs), r.Counts.Outputs)
	}
	return nil
}
