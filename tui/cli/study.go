package cli

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"reins/engine/study"
	"reins/sessions"
)

func (a *app) studyCommand() *cobra.Command {
	list := a.action(func(*cobra.Command, []string) error { return a.listStudies() })
	command := &cobra.Command{
		Use: "study", Short: "Make blind studies for human raters, and merge their ratings", Args: cobra.NoArgs, Run: list,
		Long: "Make blind studies of kept evaluations, and merge their ratings.\nRating is done in the workbench: press 5 and then b.",
	}
	command.AddCommand(
		a.createStudyCommand(),
		&cobra.Command{Use: "list", Short: "List the studies, newest first", Args: takes(0, 0, "only flags"), Run: list},
		a.mergeStudyCommand(),
	)
	return command
}

func (a *app) createStudyCommand() *cobra.Command {
	design, out := study.Design{Kind: sessions.StudyQuality}, ""
	command := &cobra.Command{
		Use:   "create EVALUATION",
		Short: "Make a study of a kept evaluation, given by its name or folder",
		Example: `reins study create demo-300_news_1a2b3c4d --corpus data/news --out study.json
reins study create demo-300_news_5e6f7a8b --kind ranking --documents 50`,
		Args: takes(1, 1, "a kept evaluation's name"),
		Run: a.action(func(_ *cobra.Command, args []string) error {
			design.Evaluation = filepath.Base(args[0])
			return a.createStudy(design, out)
		}),
	}
	flags := command.Flags()
	flags.Var(oneOf(&design.Kind, sessions.StudyQuality, sessions.StudyRanking), "kind",
		"Rate fluency, relevance and faithfulness (quality), or rank by abstractiveness (ranking)")
	flags.Var(atLeast(1, &design.Documents), "documents", fmt.Sprintf("How many to draw; by default %d", study.UsualDocuments))
	flags.Uint64Var(&design.Seed, "seed", 0, "The seed of the draw, the raters' orders and the intervals")
	flags.StringArrayVar(&design.Systems, "system", nil, "Take only this of the evaluation's systems; may be repeated")
	flags.StringSliceVar(&design.Parts, "parts", nil, "Take only these requests, such as sentences-3-4, abstractiveness-1 or length-10")
	flags.StringVar(&design.Corpus, "corpus", "", "Where the evaluation's corpus is, unless one of its runs learned from it")
	flags.StringVar(&out, "out", "", "Also write the file for raters here")
	return command
}

// studyRow describes a study. One that cannot be read has only a name and an error.
type studyRow struct {
	Name      string `json:"name"`
	Kind      string `json:"kind,omitempty"`
	Documents int    `json:"documents,omitempty"`
	Size      int    `json:"answers_per_rater,omitempty"`
	// Evaluation is known only where the study was made.
	Evaluation string        `json:"evaluation,omitempty"`
	File       string        `json:"file,omitempty"`
	Raters     []study.Rater `json:"raters,omitzero"`
	Error      string        `json:"error,omitempty"`
}

func newStudyRow(kept sessions.KeptStudy) studyRow {
	if kept.Err != nil {
		return studyRow{Name: kept.Name, Error: kept.Err.Error()}
	}
	row := studyRow{Name: kept.Name, Kind: kept.Study.Kind, Documents: len(kept.Study.Documents), Size: study.Size(kept.Study), File: kept.File()}
	if kept.Key != nil {
		row.Evaluation = kept.Key.Evaluation
	}
	var err error
	if row.Raters, err = study.Raters(kept); err != nil {
		row.Error = err.Error()
	}
	return row
}

func (a *app) createStudy(design study.Design, out string) error {
	store := a.engine.Store()
	if _, err := store.Evaluation(design.Evaluation); err != nil {
		return withEvaluations(store, err)
	}
	kept, warnings, err := study.Make(store, design)
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		a.sayf("warning: %s", warning)
	}
	row := newStudyRow(kept)
	if out != "" {
		if row.File, err = out, kept.Study.WriteFile(out); err != nil {
			return err
		}
	}
	if a.json {
		a.printJSON(row)
	} else {
		a.printf("%s", row.Name)
	}
	a.sayf("%s, and %s from each rater; send them %s", count(row.Documents, "document"), count(row.Size, "answer"), row.File)
	return nil
}

// withEvaluations adds to an error the names that would have done.
func withEvaluations(store sessions.Store, err error) error {
	const most = 5
	kept, _ := store.Evaluations()
	if len(kept) == 0 {
		return fmt.Errorf("%w: reins evaluate makes one", err)
	}
	var names []string
	for _, evaluation := range kept[:min(len(kept), most)] {
		names = append(names, evaluation.Name)
	}
	return fmt.Errorf("%w; the newest are %s", err, strings.Join(names, ", "))
}

func (a *app) listStudies() error {
	studies, err := a.engine.Store().Studies()
	if err != nil {
		return err
	}
	table := [][]string{{"study", "documents", "evaluation", "raters"}}
	for _, kept := range studies {
		row := newStudyRow(kept)
		switch {
		case a.json:
			a.printJSON(row)
		case row.Error != "":
			table = append(table, []string{row.Name, "", "", row.Error})
		default:
			table = append(table, []string{row.Name, strconv.Itoa(row.Documents), row.Evaluation, describeRaters(row.Raters, row.Size)})
		}
	}
	if len(studies) == 0 {
		a.sayf("there are no studies: reins study create makes one")
	} else if !a.json {
		a.printTable(table)
	}
	return nil
}

type studyMerge struct {
	effect          float64
	keep, onlyGiven bool
}

func (a *app) mergeStudyCommand() *cobra.Command {
	var merge studyMerge
	command := &cobra.Command{
		Use:   "merge STUDY [RATINGS...]",
		Short: "Sum up a study's ratings: means, agreement, p-values and power",
		Long:  "Sum up the ratings in a study's folder, with any files or folders named.\nSTUDY is its name or its file.",
		Example: `reins study merge quality-1a2b3c4d ana.jsonl ben.jsonl --keep
reins study merge study.json returned/ --effect 0.3`,
		Args: takes(1, math.MaxInt, "a study's name or file"),
		Run:  a.action(func(_ *cobra.Command, args []string) error { return a.mergeStudy(merge, args[0], args[1:]) }),
	}
	flags := command.Flags()
	flags.Float64Var(&merge.effect, "effect", study.UsualEffect, "The difference, in points of 1 to 5, to give the power for")
	flags.BoolVar(&merge.keep, "keep", false, "Copy the files named into the study's folder")
	flags.BoolVar(&merge.onlyGiven, "only-given", false, "Leave out the ratings that are in the study's folder")
	return command
}

func (a *app) mergeStudy(merge studyMerge, name string, given []string) error {
	if math.IsNaN(merge.effect) || merge.effect <= 0 || merge.effect > 4 {
		return usagef("--effect is a difference on a scale of 1 to 5, so it is above 0 and at most 4")
	}
	kept, err := study.Find(a.engine.Store(), name)
	if err != nil {
		return err
	}
	folder := kept
	if merge.onlyGiven {
		folder = sessions.KeptStudy{}
	}
	files, err := study.Files(folder, given...)
	if err != nil {
		return err
	}
	results, err := study.Merge(kept, files)
	if err != nil {
		return err
	}
	if len(results.Raters) == 0 {
		return errors.New(kept.Name + " has no ratings: rate it in the workbench, or name raters' files")
	}
	if merge.keep {
		if err := study.Receive(kept, given...); err != nil {
			return err
		}
	}
	results.SetEffect(merge.effect)
	for _, warning := range results.Warnings {
		a.sayf("warning: %s", warning)
	}
	if a.json {
		a.printJSON(results)
	} else {
		a.printStudyResults(results, merge.effect)
	}
	return nil
}
