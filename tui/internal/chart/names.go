package chart

import (
	"cmp"
	"slices"
	"strings"

	"reins/tui/internal/draw"
)

// letters stand for the dots whose names found no room.
const letters = "abcdefghijklmnopqrstuvwxyz"

type spot struct{ column, row int }

// board sets dots and their names on a grid, so that nothing covers anything.
type board struct {
	theme         *draw.Theme
	width, height int
	// texts are styled. One that is wider than a cell leaves "" in the others that it takes.
	texts map[spot]string
	// leaders are the pieces of line from dots to names that could not stand beside them.
	leaders map[spot]leader
}

type leader struct {
	from                  spot
	up, down, left, right bool
}

func newBoard(theme *draw.Theme, width, height int) *board {
	return &board{theme: theme, width: width, height: height, texts: map[spot]string{}, leaders: map[spot]leader{}}
}

// plot marks and names the dots, and returns the key to any that it had to letter.
func (b *board) plot(dots []Dot, place func(Dot) spot) (key []string) {
	sharing := map[spot]int{}
	for _, dot := range slices.Backward(dots) {
		at, mark := place(dot), dot.Mark
		if sharing[at]++; sharing[at] > 1 {
			mark = SharedMark
		}
		b.texts[at] = dot.Style.Render(mark)
	}
	// The order is not that of focus, or the names would jump about as that moves.
	ordered := slices.SortedFunc(slices.Values(dots), func(x, y Dot) int {
		return cmp.Or(cmp.Compare(y.Y, x.Y), cmp.Compare(y.X, x.X), cmp.Compare(x.Name, y.Name))
	})
	// Every dot that can have its name beside it gets that before any leader takes the room.
	for reach := 0; reach < b.height; reach++ {
		ordered = slices.DeleteFunc(ordered, func(dot Dot) bool { return b.name(dot, place(dot), reach) })
	}
	lettered := map[spot]string{}
	for _, dot := range dots {
		if at := place(dot); slices.ContainsFunc(ordered, func(left Dot) bool { return left.Name == dot.Name }) {
			if lettered[at] == "" {
				lettered[at] = string(letters[len(lettered)%len(letters)])
				b.texts[at] = dot.Style.Bold(true).Render(lettered[at])
			}
			key = append(key, dot.Style.Bold(true).Render(lettered[at])+" "+dot.Style.Render(dot.Name))
		}
	}
	return key
}

// name tries to write a dot's name so many rows above or below it.
func (b *board) name(dot Dot, at spot, reach int) bool {
	for _, row := range []int{at.row - reach, at.row + reach} {
		end := spot{at.column, row}
		for _, side := range []int{1, -1} {
			if b.reaches(at, row) && b.write(end, side, dot.Style.Reverse(dot.Focused).Render(dot.Name)) {
				b.lead(at, row, side)
				return true
			}
		}
	}
	return false
}

// reaches reports whether a leader could run from a dot to a row.
func (b *board) reaches(from spot, to int) bool {
	for row := min(from.row, to); row <= max(from.row, to); row++ {
		at := spot{from.column, row}
		if _, taken := b.texts[at]; at != from && (taken || b.hasLeader(at) && b.leaders[at].from != from) {
			return false
		}
	}
	return 0 <= to && to < b.height
}

func (b *board) hasLeader(at spot) bool { _, has := b.leaders[at]; return has }

func (b *board) free(at spot) bool { _, taken := b.texts[at]; return !taken && !b.hasLeader(at) }

// write puts a name a space away from a spot, if it would lie further from anything else.
func (b *board) write(beside spot, side int, name string) bool {
	const clearance = 2
	width := draw.Width(name)
	far := beside.column + side*(width+1)
	if far < 0 || far >= b.width {
		return false
	}
	for i := 1; i <= 1+width+clearance; i++ {
		if !b.free(spot{beside.column + side*i, beside.row}) {
			return false
		}
	}
	start := min(far, beside.column+2)
	b.texts[spot{start - 1, beside.row}], b.texts[spot{start + width, beside.row}] = " ", " "
	for i := range width {
		b.texts[spot{start + i, beside.row}], name = name, ""
	}
	return true
}

// lead draws the line from a dot to the row of its name, joining any that the dot has already.
func (b *board) lead(from spot, to, side int) {
	top, bottom := min(from.row, to), max(from.row, to)
	for row := top; row <= bottom; row++ {
		if at := (spot{from.column, row}); at != from {
			l := b.leaders[at]
			b.leaders[at] = leader{from, l.up || row > top, l.down || row < bottom, l.left || row == to && side < 0, l.right || row == to && side > 0}
		}
	}
}

func (l leader) piece() string {
	// By the sides that have a name: none, left, right, both.
	pieces, sides := "│┤├┼", 0
	if !l.up {
		pieces = "│╮╭┬"
	} else if !l.down {
		pieces = "│╯╰┴"
	}
	if l.left {
		sides++
	}
	if l.right {
		sides += 2
	}
	return string([]rune(pieces)[sides])
}

// fillIn marks a spot that nothing has taken.
func (b *board) fillIn(at spot, mark string) {
	if b.free(at) {
		b.texts[at] = mark
	}
}

func (b *board) line(row int) string {
	var line strings.Builder
	for column := range b.width {
		at := spot{column, row}
		switch {
		case b.hasLeader(at):
			line.WriteString(b.theme.Faint.Render(b.leaders[at].piece()))
		case b.free(at):
			line.WriteByte(' ')
		default:
			line.WriteString(b.texts[at])
		}
	}
	return line.String()
}
