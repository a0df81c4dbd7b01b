package form

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"reins/sessions"
	"reins/tui/internal/desk"
	"reins/tui/internal/widget"
)

// field is one row of the form: a choice among options, or else typed text.
type field struct {
	label   string
	options []option
	chosen  int
	text    *widget.Field
	about   string
	// edited fields keep their value when the recipe's defaults change.
	edited bool
	// read gives the value that some settings have, and write puts one into them.
	read  func(sessions.Settings) string
	write func(*sessions.Settings, string) error
}

type option struct{ name, about string }

const otherModel = "other"

func (f *field) value() string {
	if f.text != nil {
		return strings.TrimSpace(f.text.Value())
	}
	return f.options[f.chosen].name
}

func (f *field) set(value string) {
	if f.text != nil {
		f.text.Set(value)
		return
	}
	f.chosen = slices.IndexFunc(f.options, func(o option) bool { return o.name == value })
	if f.chosen < 0 {
		f.chosen, f.options = len(f.options), append(f.options, option{value, "The recipe's own choice."})
	}
}

func textField(label, placeholder, about string) *field {
	return &field{label: label, text: widget.NewField("", placeholder), about: about}
}

// choiceField is a choice that is one string of the settings.
func choiceField(label string, place func(*sessions.Settings) *string, options ...option) *field {
	return &field{
		label: label, options: options,
		read:  func(s sessions.Settings) string { return *place(&s) },
		write: func(s *sessions.Settings, value string) error { *place(s) = value; return nil },
	}
}

func modelField() *field {
	f := &field{label: "model"}
	for _, model := range desk.Pretrained {
		f.options = append(f.options, option{model.Name, model.Name + " " + model.About + ". It is downloaded on first use."})
	}
	f.options = append(f.options, option{otherModel, "Any T5 or GPT-2 model, from the hub or a folder."})
	return f
}

func recipeField() *field {
	return &field{label: "recipe", options: []option{
		{"quick", "Solves the paper's problem in the few hundred updates that a laptop affords."},
		{"paper", "The method as published. It needs tens of thousands of updates."},
	}}
}

// tuningFields are those whose defaults come from the model and the recipe.
func tuningFields() []*field {
	return []*field{
		minutesField(),
		choiceField("bins", func(s *sessions.Settings) *string { return &s.Length.Bins },
			option{"fit", "Ten length bins, each holding a tenth of the corpus's references."},
			option{"paper", "The paper's ten bins for CNN/DailyMail, from ≤33 words to ≥73."}),
		choiceField("length signal", func(s *sessions.Settings) *string { return &s.Length.Signal },
			option{"countdown", "At every step the decoder is told how many words are left."},
			option{"token", "One token names the bin, as in the paper. It is much slower to learn."}),
		choiceField("multiplier rule", func(s *sessions.Settings) *string { return &s.Multipliers.Rule },
			option{"ascent", "Dual ascent: each λ moves by the size of its violation."},
			option{"adam", "Adam on each λ, as in the paper."},
			option{"pid", "A PID controller on each λ, which damps overshoot."},
			option{"fixed", "Fixed weights that never move: the paper's unconstrained rival."}),
		choiceField("reward", func(s *sessions.Settings) *string { return &s.Reward.Metric },
			option{"bertscore", "BERTScore against the reference, as in the paper. BERT is downloaded on first use."},
			option{"rouge", "ROUGE against the reference. It is faster, and needs no second model."}),
		trainedField(),
		seedField(),
	}
}

func minutesField() *field {
	f := textField("minutes", "counted in steps", "The time for both phases together. Pauses do not count.")
	f.read = func(s sessions.Settings) string {
		if s.Minutes == 0 {
			return ""
		}
		return strconv.FormatFloat(s.Minutes, 'f', -1, 64)
	}
	f.write = func(s *sessions.Settings, value string) error {
		if value == "" {
			s.Minutes = 0
			return nil
		}
		minutes, err := strconv.ParseFloat(value, 64)
		if err != nil || !(minutes > 0) || math.IsInf(minutes, 0) {
			return errors.New("minutes must be a number above 0")
		}
		s.Minutes = minutes
		return nil
	}
	return f
}

func trainedField() *field {
	// A recipe may train different weights in its two phases.
	const then = ", then "
	return &field{
		label: "train",
		options: []option{
			{"adapter", "A low-rank adapter on frozen weights: fast, with small checkpoints."},
			{"all", "Every weight: slower, and each checkpoint is as large as the model."},
		},
		read: func(s sessions.Settings) string {
			phases := []string{strings.Join(s.ML.Train, ","), strings.Join(s.CMDP.Train, ",")}
			return strings.Join(slices.Compact(phases), then)
		},
		write: func(s *sessions.Settings, value string) error {
			phases := strings.Split(value, then)
			s.ML.Train, s.CMDP.Train = strings.Split(phases[0], ","), strings.Split(phases[len(phases)-1], ",")
			return nil
		},
	}
}

func seedField() *field {
	f := textField("seed", "", "Decides the order of the documents and every sample drawn.")
	f.read = func(s sessions.Settings) string { return strconv.FormatInt(s.Seed, 10) }
	f.write = func(s *sessions.Settings, value string) (err error) {
		if s.Seed, err = strconv.ParseInt(value, 10, 64); err != nil {
			return errors.New("the seed must be a whole number")
		}
		return nil
	}
	return f
}
