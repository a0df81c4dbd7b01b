package monitor

import (
	"fmt"
	"slices"

	"reins/engine/control"
	"reins/sessions"
	"reins/tui/internal/draw"
	"reins/tui/internal/plain"
)

// samplesPane lists what the policy wrote, newest first.
func (m *Monitor) samplesPane(a draw.Area, scrolls bool) []string {
	pane, inside := draw.Pane{Title: a.Strong.Render("latest samples")}, a.Inside()
	samples := m.history.samples
	if scrolls && !m.scroll.AtTop() {
		samples = m.held
	}
	if len(samples) == 0 {
		return a.Pane(pane, inside.Message(a.Muted, "No samples yet", "They come with the first validation, and with each CMDP update.")...)
	}
	var lines []string
	for _, sample := range slices.Backward(samples) {
		if !scrolls && len(lines) > inside.Height {
			break
		}
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, m.sampleHeading(inside, sample))
		lines = append(lines, draw.Wrap(sample.Summary, min(inside.Width, draw.ReadingWidth))...)
	}
	if scrolls {
		lines, pane.Corner = m.scroll.Window(inside, lines)
	}
	return a.Pane(pane, lines...)
}

// latestSample is the newest sample in as many lines as the area has.
func (m *Monitor) latestSample(a draw.Area) []string {
	if len(m.history.samples) == 0 {
		return a.Fill()
	}
	sample := m.history.samples[len(m.history.samples)-1]
	return a.Fill(" "+draw.Fit(a.Strong.Render("sample"), 9)+m.sampleHeading(a.Sized(a.Width-10, 1), sample),
		draw.Fit("", 10)+a.Muted.Render(plain.Line(sample.Summary)))
}

// sampleHeading gives asked against achieved, and then each figure that fits.
func (m *Monitor) sampleHeading(a draw.Area, sample sessions.Sample) string {
	step := fmt.Sprintf("step %d", sample.Step)
	if sample.Validation {
		step = fmt.Sprintf("check %d", sample.Step)
	}
	achieved := a.Good.Render("✓ " + draw.Count(sample.Words, "word"))
	if !sample.Met {
		achieved = a.Bad.Render("✗ " + draw.Count(sample.Words, "word"))
	}
	heading := a.Dotted(a.Accent.Render(step), m.asked(sample)+" "+achieved)

	var figures []string
	for i, constraint := range m.run.Settings.Constraints {
		if value := sample.Costs[constraint.Name]; value > 0 {
			figures = append(figures, a.Hue(i).Render(plain.Line(constraint.Name)+" "+draw.Figure(value)))
		}
	}
	figures = slices.Insert(figures, 0, a.Muted.Render("reward "+draw.Figure(sample.Reward)))
	if !sample.Validation {
		figures = append(figures, a.Muted.Render(fmt.Sprintf("advantage %+.2f", sample.Advantage)))
	}
	for _, figure := range append(figures, a.Muted.Render(plain.Line(sample.DocumentID))) {
		longer := a.Dotted(heading, figure)
		if draw.Width(longer) > a.Width {
			break
		}
		heading = longer
	}
	return heading
}

func (m *Monitor) asked(sample sessions.Sample) string {
	request, bins := control.Request{Length: sample.AskedBin, Words: sample.AskedWords}, control.Bins(m.run.Settings.Length.Edges)
	if request.Length == 0 || bins.Check(request) != nil {
		return request.String()
	}
	return fmt.Sprintf("%s (%s)", request, bins.Window(request))
}
