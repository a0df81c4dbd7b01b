package engine

import (
	"cmp"
	"os"
	"strings"

	"reins/engine/control"
	"reins/engine/corpus"
)

// examinee is a system under evaluation: a model, or a file's rows.
type examinee struct {
	control.Model
	// tagger is the one that its run was trained with, if any.
	tagger string

	file string
	rows []corpus.Written
	// hasRun is true of a file when the run that wrote it is at hand to say what its tokens are.
	hasRun bool

	// answers holds the outputs for each of the exam's tasks.
	answers [][]control.Output
	report  Report
}

// findExaminees lists the system to measure, and then its rivals.
func (e *Engine) findExaminees(evaluation Evaluation) (systems []*examinee, err error) {
	if evaluation.Model != "" && evaluation.From != "" {
		return nil, invalid("evaluate a model or a file of outputs, not both; either can be the other's rival")
	}
	for i, name := range append([]string{cmp.Or(evaluation.From, evaluation.Model)}, evaluation.Against...) {
		if i > 0 && name == "" {
			return nil, invalid("a rival needs a name: a model or a file of outputs")
		}
		model, err := e.resolve(name)
		if i == 0 && evaluation.From != "" || i > 0 && namesOutputs(name, err == nil) {
			inFile, err := examineesInFile(name)
			if err != nil {
				return nil, err
			}
			systems = append(systems, inFile...)
			continue
		}
		if err != nil {
			return nil, err
		}
		systems = append(systems, &examinee{Model: model.Model, tagger: model.settings.Entity.Tagger})
	}
	return systems, e.lendBins(systems, evaluation.BinsOf)
}

// namesOutputs reports whether a rival is a file. A run is not hidden by a file of its name.
func namesOutputs(name string, isModel bool) bool {
	if isModel && !isPath(name) {
		return false
	}
	if info, err := os.Stat(name); err == nil {
		return !info.IsDir()
	}
	return strings.HasSuffix(strings.TrimSuffix(name, ".gz"), ".jsonl")
}

// lendBins finds the length bins that each file's requests mean: those of the model
// named for that, its rows' own, those of the run that wrote it, those of a model
// beside it, or else the paper's.
func (e *Engine) lendBins(systems []*examinee, binsOf string) error {
	var named, beside control.Model
	if binsOf != "" {
		var err error
		if named, err = e.Describe(binsOf); err != nil {
			return err
		}
	}
	for _, system := range systems {
		if system.file == "" && beside.Bins == nil && len(system.Controls) > 0 {
			beside = system.Model
		}
	}
	for _, system := range systems {
		if system.file == "" {
			continue
		}
		var own control.Bins
		if name := system.rows[0].Model; name != "" {
			if writer, err := e.resolve(name); err == nil && len(writer.Controls) > 0 {
				own, system.Tokenized, system.tagger, system.hasRun = writer.Bins, writer.Tokenized, writer.settings.Entity.Tagger, true
			}
		}
		for _, bins := range []control.Bins{named.Bins, system.Bins, own, beside.Bins, control.PaperBins()} {
			if len(bins) > 0 {
				system.Bins = bins
				break
			}
		}
	}
	return nil
}
