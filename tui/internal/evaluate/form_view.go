package evaluate

import (
	"reins/tui/internal/draw"
)

func (f *form) view(a draw.Area) []string { return f.sheet.View(a, "New evaluation", f.remark, guide) }

func (f *form) remark(a draw.Area) []string {
	if f.sheet.Focus != nil {
		return nil
	}
	return draw.Paragraph(a.Muted, "The model summarizes each document, decoding freely, and is scored against the references "+
		"and against what it was asked. The figures and every output are kept.", a.Width)
}

func guide(a draw.Area) []string {
	var lines []string
	for _, section := range [][2]string{
		{"Quality", "ROUGE, BERTScore and MoverScore compare each summary with the document's references."},
		{"Control", "bin % is the share of the requests for a length or an abstractiveness that were met, and appear % the share of " +
			"the names asked for that were written. QA-F1 asks questions about those names, and answers them from the summary."},
		{"Intervals", "Each figure is a mean over documents. Its 95% interval comes from resampling them."},
		{"Rivals", "A rival is measured on the same documents. Its p-value is how often chance alone would set the two as far apart. " +
			"A run's @ml checkpoint, as the rival, shows what CMDP changed."},
	} {
		lines = append(lines, "", "  "+a.Accent.Bold(true).Render(section[0]))
		lines = append(lines, draw.Indent("     ", draw.Wrap(section[1], min(a.Inside().Width-5, 84)))...)
	}
	return a.Pane(draw.Pane{Title: a.Muted.Render("What is measured")}, lines...)
}
