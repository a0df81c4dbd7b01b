package desk

import (
	"strconv"
)

// Shelf says where the desk's documents come from.
type Shelf struct {
	// Path is "" for the built-in sample, and Split for a corpus that has none.
	Path, Split string
	// Positions gives each of Desk.Documents its place in the split, from 1, or 0 if it was pasted.
	Positions []int
}

// Position is the chosen document's place in its split, or 0 if it was pasted or there is none.
func (d *Desk) Position() int {
	if d.Chosen >= len(d.Shelf.Positions) {
		return 0
	}
	return d.Shelf.Positions[d.Chosen]
}

// DocumentArguments are those by which reins summarize reaches the chosen document, with a remark on any difference.
func (d *Desk) DocumentArguments() (arguments []string, remark string) {
	position := d.Position()
	if position == 0 {
		return []string{"-"}, "The pasted text has no file, so give it on standard input."
	}
	if d.Shelf.Path != "" {
		arguments = append(arguments, d.Shelf.Path)
	}
	if d.Shelf.Split != "" {
		arguments = append(arguments, "--split", d.Shelf.Split)
	}
	if position > 1 {
		arguments = append(arguments, "--skip", strconv.Itoa(position-1))
	}
	return append(arguments, "--limit", "1"), ""
}
