package chart

import "strings"

// Stroke tells a line from the others without colour. The zero Stroke is the plain one.
type Stroke int

// Strokes is how many there are.
const Strokes = len(strokes)

// plainPieces are what asciigraph draws with. Each stroke has its own, in the same order.
const plainPieces = "─│╭╮╰╯"

var strokes = [...]struct {
	pieces []rune
	check  rune
}{
	{[]rune(plainPieces), '●'},
	{[]rune("═║╔╗╚╝"), '○'},
	{[]rune("━┃┏┓┗┛"), '◆'},
	{[]rune("++++++"), '◇'},
	{[]rune("××××××"), '■'},
	{[]rune("~~~~~~"), '□'},
}

// Line is a level piece of the stroke.
func (s Stroke) Line() string { return string(s.piece('─')) }

// Check is the mark of a validation that belongs to the stroke.
func (s Stroke) Check() string { return string(strokes[s].check) }

func (s Stroke) piece(plain rune) rune {
	if at := strings.IndexRune(plainPieces, plain); at >= 0 {
		return strokes[s].pieces[at/len("─")]
	}
	return plain
}
