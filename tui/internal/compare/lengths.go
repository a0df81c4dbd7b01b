package compare

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reins/engine/control"
	"reins/tui/internal/widget"
)

// mostColumns is the number of bins, and so the most that the layout plans for.
const mostColumns = 10

func defaultBins() []control.Request {
	return []control.Request{{Length: 1}, {Length: 4}, {Length: 7}, {Length: 10}}
}

func allBins() []control.Request {
	requests := make([]control.Request, mostColumns)
	for i := range requests {
		requests[i].Length = i + 1
	}
	return requests
}

// question is a prompt for lengths, with the way to read its answer.
type question struct {
	widget.Prompt
	parse func(string) ([]control.Request, error)
}

func binsQuestion() *question {
	return &question{parse: parseBins, Prompt: widget.Prompt{
		Field: widget.NewField("", "1 4 7 10"),
		Title: "Length bins",
		Hint:  "From 1, the shortest, to 10: such as 2 5 8, or 3-6, or all.",
	}}
}

func wordsQuestion() *question {
	return &question{parse: parseWords, Prompt: widget.Prompt{
		Field: widget.NewField("", "20 45 80"),
		Title: "Word counts",
		Hint:  "One count or several. Each is met within two words.",
	}}
}

// answer reads what was typed, or else the example that stands in the field.
func (q *question) answer() ([]control.Request, error) {
	text := strings.TrimSpace(strings.ReplaceAll(q.Value(), ",", " "))
	if text == "" {
		text = q.Placeholder
	}
	return q.parse(text)
}

func parseBins(text string) ([]control.Request, error) {
	if text == "all" {
		return allBins(), nil
	}
	var requests []control.Request
	for field := range strings.FieldsSeq(text) {
		first, last, isRange := strings.Cut(field, "-")
		if !isRange {
			last = first
		}
		from, fromErr := strconv.Atoi(first)
		to, toErr := strconv.Atoi(last)
		if fromErr != nil || toErr != nil || from < 1 || to > mostColumns || from > to {
			return nil, fmt.Errorf("there is no bin %s: bins go from 1 to %d", field, mostColumns)
		}
		for bin := from; bin <= to; bin++ {
			requests = append(requests, control.Request{Length: bin})
		}
	}
	return ordered(requests), nil
}

func parseWords(text string) ([]control.Request, error) {
	var requests []control.Request
	for field := range strings.FieldsSeq(text) {
		words, err := strconv.Atoi(field)
		if err != nil || words < 1 {
			return nil, fmt.Errorf("%s is not a number of words", field)
		}
		request := control.Request{Words: words}
		if err := control.PaperBins().Check(request); err != nil {
			return nil, err
		}
		requests = append(requests, request)
	}
	if requests = ordered(requests); len(requests) > mostColumns {
		return nil, errors.New("ask for ten counts at most")
	}
	return requests, nil
}

func ordered(requests []control.Request) []control.Request {
	slices.SortFunc(requests, func(a, b control.Request) int { return size(a) - size(b) })
	return slices.CompactFunc(requests, control.Request.Equal)
}

// size is a request's bin or count, whichever it has.
func size(request control.Request) int { return request.Length + request.Words }
