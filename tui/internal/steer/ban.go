package steer

import (
	"errors"
	"strings"

	"reins/sessions"
	"reins/tui/internal/sheet"
)

// banForm adds a constraint against a phrase.
type banForm struct {
	standing
	phrase *sheet.Field
}

func newBanForm(s standing, phrase string) (form, error) {
	about := "Whole words, in any letter case."
	if phrase != "" {
		about += " The alarm named “" + phrase + "”."
	}
	var banned []string
	for _, constraint := range s.settings.Constraints {
		if constraint.Phrase != "" {
			banned = append(banned, "“"+constraint.Phrase+"”")
		}
	}
	if len(banned) > 0 {
		about += " Already banned: " + strings.Join(banned, ", ") + "."
	}
	f := &banForm{s, sheet.Text("phrase", "the words to ban", about)}
	f.phrase.Set(phrase)
	return f, s.steerable()
}

func (f *banForm) title() string          { return "Ban a phrase in " + f.Name }
func (f *banForm) button() string         { return "Ban" }
func (f *banForm) fields() []*sheet.Field { return []*sheet.Field{f.phrase} }

func (f *banForm) about() string {
	return "A ban is a new constraint with its own λ, whose cost is 1 for a summary that has the phrase. " +
		"The policy learns to avoid it; decoding does not block it."
}

func (f *banForm) command() []string {
	switch phrase := f.phrase.Value(); {
	case phrase == "":
		return nil
	case strings.HasPrefix(phrase, "-"):
		return []string{"reins", "runs", "ban", f.Name, "--", phrase}
	default:
		return []string{"reins", "runs", "ban", f.Name, phrase}
	}
}

func (f *banForm) submit() (func() outcome, error) {
	if f.phrase.Value() == "" {
		return nil, &fieldError{f.phrase, errors.New("type the phrase to ban")}
	}
	edit := sessions.Edit{Key: sessions.KeyBan, Value: f.phrase.Value()}
	_, change, err := f.settings.Apply(edit)
	if err != nil {
		return nil, &fieldError{f.phrase, err}
	}
	return f.send("a ban on “"+change.Value+"”", edit), nil
}
