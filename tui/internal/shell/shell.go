// Package shell writes commands for a POSIX shell.
package shell

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// bare is what no shell treats specially. zsh expands a leading =.
var bare = regexp.MustCompile(`^[\w@%+:,./-][\w@%+:,./=-]*$`)

// Line returns the command that a shell reads as these arguments.
func Line(arguments []string) string {
	words := make([]string, len(arguments))
	for i, argument := range arguments {
		words[i] = Quote(argument)
	}
	return strings.Join(words, " ")
}

// Quote returns the word that a shell reads as this argument. What cannot be
// seen is spelt for printf, so that the word survives a terminal and a
// clipboard. A line feed stays as it is, since $(…) would drop it.
func Quote(argument string) string {
	switch {
	case argument == "":
		return "''"
	case bare.MatchString(argument):
		return argument
	}
	var word strings.Builder
	for argument != "" {
		var shown, hidden string
		if shown, argument = cutWhile(argument, true); shown != "" {
			word.WriteString("'" + strings.ReplaceAll(shown, "'", `'\''`) + "'")
		}
		if hidden, argument = cutWhile(argument, false); hidden != "" {
			word.WriteString(`"$(printf '`)
			for _, b := range []byte(hidden) {
				fmt.Fprintf(&word, `\%03o`, b)
			}
			word.WriteString(`')"`)
		}
	}
	return word.String()
}

// cutWhile divides text after the characters that are all visible, or all not.
func cutWhile(text string, visible bool) (run, rest string) {
	for rest = text; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		if visible != (r == '\n' || r != utf8.RuneError && unicode.IsPrint(r)) {
			break
		}
		rest = rest[size:]
	}
	return text[:len(text)-len(rest)], rest
}
