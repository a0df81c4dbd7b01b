package evaluate

import (
	"reins/tui/internal/draw"
	"reins/tui/internal/sheet"
)

func (f *form) view(a draw.Area) []string { return f.sheet.View(a, "New evaluation", f.remark, guide) }

func (f *form) remark(a draw.Area) []string {
	if f.sheet.Focus != nil {
		return nil
	}
	return draw.Paragraph(a.Muted, "The model summarizes each document, decoding freely, and is scored against the references "+
		"and against what it was asked. The figures and every output are kept.", a.Width)
}

var guide = sheet.Guide("What is measured",
	[2]string{"Quality", "ROUGE, BERTScore and MoverScore compare each summary with the document's references."},
	[2]string{"Control", "bin % is the share of the requests for a length or an abstractiveness that were met, and appear % the share of " +
		"the names asked for that were written. QA-F1 asks questions about those names, and answers them from the summary."},
	[2]string{"Intervals", "Each figure is a mean over documents. Its 95% interval comes from resampling them."},
	[2]string{"Rivals", "A rival is measured on the same documents. Its p-value is how often chance alone would set the two as far apart. " +
		"A run's @ml checkpoint, as the rival, shows what CMDP changed."},
)
