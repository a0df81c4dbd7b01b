package sheet

import (
	"slices"
	"strings"

	"reins/tui/internal/widget"
)

// Field is one row of a sheet: a choice among options, any mix of them, or typed text.
type Field struct {
	Label   string
	Options []Option
	// Chosen is the option taken, or among ticks the one that the cursor is on.
	Chosen int
	// Ticked, if not nil, has an entry for each option.
	Ticked []bool

	Text  *widget.Field
	About string
	// IsPath has tab complete the text.
	IsPath bool

	// Edited fields keep their value when the defaults change.
	Edited bool
}

// Option is a value, and what it means.
type Option struct{ Name, About string }

// Text returns a field to type in.
func Text(label, placeholder, about string) *Field {
	return &Field{Label: label, Text: widget.NewField("", placeholder), About: about}
}

// Path returns a field to type a path in.
func Path(label, placeholder, about string) *Field {
	f := Text(label, placeholder, about)
	f.IsPath = true
	return f
}

// Choice returns a field that takes one of the options, at first the first.
func Choice(label string, options ...Option) *Field { return &Field{Label: label, Options: options} }

// Ticks returns a field that takes any mix of the options, at first those named.
func Ticks(label string, ticked []string, options ...Option) *Field {
	f := Choice(label, options...)
	for _, option := range options {
		f.Ticked = append(f.Ticked, slices.Contains(ticked, option.Name))
	}
	return f
}

// Value is the text typed or the option chosen.
func (f *Field) Value() string {
	switch {
	case f.IsPath:
		return f.Text.Path()
	case f.Text != nil:
		return strings.TrimSpace(f.Text.Value())
	}
	return f.Options[f.Chosen].Name
}

// Values lists the options that are ticked. It is never nil.
func (f *Field) Values() []string {
	names := []string{}
	for i, ticked := range f.Ticked {
		if ticked {
			names = append(names, f.Options[i].Name)
		}
	}
	return names
}

// Set replaces the text or chooses an option, and reports whether there is such an option.
func (f *Field) Set(value string) bool {
	if f.Text != nil {
		f.Text.Set(value)
		return true
	}
	i := slices.IndexFunc(f.Options, func(o Option) bool { return o.Name == value })
	f.Chosen = max(i, 0)
	return i >= 0
}
