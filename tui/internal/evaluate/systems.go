package evaluate

import (
	"fmt"
	"slices"
	"strings"

	"reins/tui/internal/desk"
	"reins/tui/internal/sheet"
)

// The options that are not models. No run can have a name with a space in it.
const (
	otherModel  = "by name"
	outputsFile = "a file"
	noRival     = "no rival"
)

// system is a choice of model, and under it a field for one that is typed.
type system struct {
	*sheet.Field
	which *sheet.Field
}

func newSystem(label string) system {
	return system{sheet.Choice(label), sheet.Path("  which", "name or path", "A model's name, or the path of a folder or a file. Tab completes a path.")}
}

func (s system) typed() bool { return s.Value() == otherModel || s.Value() == outputsFile }

func (s system) fields() []*sheet.Field {
	if s.typed() {
		return []*sheet.Field{s.Field, s.which}
	}
	return []*sheet.Field{s.Field}
}

func (s system) name() string {
	if s.typed() {
		return s.which.Value()
	}
	return s.Value()
}

// offer replaces the options. A choice that was made stays while it is among them; otherwise it is the first.
func (s system) offer(options []sheet.Option) {
	var chosen string
	if s.Edited {
		chosen = s.Value()
	}
	s.Options = options
	s.Edited = s.Set(chosen)
}

// modelOptions lists each run's kept, @ml and @last checkpoints, and then the built-in and pretrained models.
func modelOptions(runs []desk.Run) (options []sheet.Option) {
	for _, run := range runs {
		if run.Err != nil || len(run.Checkpoints) == 0 {
			continue
		}
		options = append(options, option(run.Name, "The checkpoint that the run keeps, "+run.KeptReason()+"."))
		latest := run.Latest()
		if latest.MLDone {
			options = append(options, option(run.Name+"@ml", fmt.Sprintf("Step %d, from before CMDP.", latest.MLSteps)))
		}
		options = append(options, option(run.Name+"@last", fmt.Sprintf("Step %d, the latest.", latest.Step)))
	}
	options = append(options, option(desk.Builtin.Name, desk.Builtin.Name+" "+desk.Builtin.About+"."))
	for _, model := range desk.Pretrained {
		options = append(options, option(model.Name, model.Name+" "+model.About+". It has no controls, so it is asked nothing."))
	}
	return options
}

// rivalOptions lists the other models, starting with those of the same run.
func rivalOptions(models []sheet.Option, model string) []sheet.Option {
	var near, far []sheet.Option
	for _, other := range models {
		switch {
		case other.Name == model:
		case runOf(other.Name) == runOf(model):
			near = append(near, other)
		default:
			far = append(far, other)
		}
	}
	return slices.Concat(near, far)
}

func runOf(model string) string {
	run, _, _ := strings.Cut(model, "@")
	return run
}
