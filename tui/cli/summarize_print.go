package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/engine/corpus"
	"reins/tui/internal/plain"
)

type summaryRow struct {
	ID string `json:"id"`
	control.Output
	Model    string           `json:"model"`
	Decoding control.Decoding `json:"decoding"`
}

// summaryPrinter prints summaries in the order asked, each as soon as it and
// all before it are done.
type summaryPrinter struct {
	*app
	model       control.Model
	decoding    control.Decoding
	documents   []corpus.Document
	perDocument int
	// waiting holds the finished outputs that are ahead of their turn, by place.
	waiting map[int]control.Output
	printed int
}

func newSummaryPrinter(a *app, model control.Model, decoding control.Decoding, documents []corpus.Document, perDocument int) *summaryPrinter {
	decoding.Beam = cmp.Or(decoding.Beam, model.Beam)
	return &summaryPrinter{
		app: a, model: model, decoding: decoding, documents: documents, perDocument: perDocument,
		waiting: map[int]control.Output{},
	}
}

func (p *summaryPrinter) partial(partial control.Partial) {
	if !partial.Done {
		return
	}
	p.waiting[partial.Item*p.perDocument+partial.Request] = partial.Output
	for {
		output, ready := p.waiting[p.printed]
		if !ready {
			return
		}
		p.print(p.documents[p.printed/p.perDocument].ID, output)
		delete(p.waiting, p.printed)
		p.printed++
	}
}

func (p *summaryPrinter) print(id string, output control.Output) {
	switch {
	case p.json:
		p.printJSON(summaryRow{ID: id, Output: output, Model: p.model.Name, Decoding: p.decoding})
	case len(p.documents)*p.perDocument == 1:
		// A lone summary is all that goes to stdout, ready for a pipe.
		p.printf("%s", output.Summary)
		p.sayf("%s", p.verdict(output))
	default:
		if p.printed > 0 {
			p.printf("")
		}
		p.printf("%s · %s\n%s", plain.Line(id), p.verdict(output), output.Summary)
	}
}

// verdict sets what was asked beside what was written: "bin 7 (55–59) · ✗ 61 words, +2".
func (p *summaryPrinter) verdict(output control.Output) string {
	parts := []string{count(output.Words, "word")}
	if request := output.Request; request.AsksLength() {
		achieved := "✓ " + parts[0]
		if !output.Met {
			achieved = fmt.Sprintf("✗ %s, %+d", parts[0], output.Miss)
		}
		parts = []string{fmt.Sprintf("%s (%s)", request, p.model.Bins.Window(request)), achieved}
	}
	if output.Capped {
		parts = append(parts, "ended by the token limit")
	}
	if output.SourceCut {
		parts = append(parts, "from the document's start only")
	}
	return strings.Join(slices.Concat(parts, describeAids(p.decoding)), " · ")
}
