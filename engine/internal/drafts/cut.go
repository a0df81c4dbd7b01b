package drafts

import (
	"reins/engine/control"
	"reins/engine/corpus"
	"reins/engine/internal/english"
)

// Cut returns as much of a text's beginning as a request allows, on one line.
func Cut(text string, request control.Request, bins control.Bins) string {
	if request.Bytes > 0 {
		return control.CutToBytes(corpus.OneLine(text), request.Bytes)
	}
	return english.FirstWords(text, bins.WindowOf(request, true).Max)
}
