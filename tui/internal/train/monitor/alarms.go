package monitor

import (
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"reins/sessions"
	"reins/tui/internal/desk"
	"reins/tui/internal/draw"
	"reins/tui/internal/verdict"
)

// alarmRest is the least time between two searches, each of which reads hundreds of summaries.
const alarmRest = 4 * time.Second

// lookout searches one run for alarms, off the drawing goroutine.
type lookout struct {
	alarms []verdict.Alarm
	// busy is true during a search and the rest after it, and stale if the run changed meanwhile.
	busy, stale bool
	usual       usual
}

// usual is what a run's latest samples are set against.
type usual struct {
	phrases      sessions.Phrases
	firstSamples []sessions.Sample
}

type (
	searched struct {
		by     *lookout
		alarms []verdict.Alarm
		usual  usual
	}
	rested struct{ by *lookout }
)

// filled reads what is still missing. Whatever cannot be read raises no alarm.
func (u usual) filled(run *sessions.Run) usual {
	if u.phrases.References == 0 {
		u.phrases, _ = run.Phrases()
	}
	if len(u.firstSamples) < verdict.SampleWindow {
		start, _ := run.Follow().Next()
		trained := slices.DeleteFunc(start.Samples, func(s sessions.Sample) bool { return s.Validation })
		u.firstSamples = slices.Clone(trained[:min(len(trained), verdict.SampleWindow)])
	}
	return u
}

func (m *Monitor) searchForAlarms() tea.Cmd {
	l := m.lookout
	if l.stale = l.busy; l.busy || !m.caughtUp {
		return nil
	}
	l.busy = true
	record, run, known := m.record(), m.run.Run, l.usual
	record.Updates, record.Samples = slices.Clone(record.Updates), slices.Clone(m.history.samples)
	return func() tea.Msg {
		if len(record.Samples) > 0 && len(record.Updates) > 0 && record.Updates[len(record.Updates)-1].Phase == sessions.PhaseCMDP {
			known = known.filled(run)
		}
		record.Phrases, record.FirstSamples = known.phrases, known.firstSamples
		return searched{l, record.Alarms(), known}
	}
}

// takeAlarms also tells a reader on another screen of a new kind of alarm in a live run.
func (m *Monitor) takeAlarms(found searched) tea.Cmd {
	l := m.lookout
	cmd := tea.Tick(alarmRest, func(time.Time) tea.Msg { return rested{l} })
	for _, alarm := range found.alarms {
		known := slices.ContainsFunc(l.alarms, func(old verdict.Alarm) bool { return old.Kind == alarm.Kind })
		if !known && m.run.Live() && m.desk.Tab != desk.Train {
			cmd = tea.Batch(cmd, desk.Send(desk.Notice{Text: fmt.Sprintf("Alarm in %s: %s. Press 3 to watch.", m.run.Name, alarm.Words), Failed: true}))
			break
		}
	}
	if !slices.Equal(l.alarms, found.alarms) {
		m.frame = nil
	}
	l.alarms, l.usual = found.alarms, found.usual
	return cmd
}

// suspect is the phrase that an alarm names, if any does.
func (m *Monitor) suspect() string {
	for _, alarm := range m.lookout.alarms {
		if alarm.Ban != "" {
			return alarm.Ban
		}
	}
	return ""
}

// alarmLines are a banner on every page. Those that would take over the screen are left to the log.
func (m *Monitor) alarmLines(a draw.Area) []string {
	const label = " ALARM "
	var lines []string
	for i, alarm := range m.lookout.alarms {
		if left := len(m.lookout.alarms) - i; len(lines) >= max(a.Height/6, 1) && left > 1 {
			return append(lines, a.Bad.Reverse(true).Render(label)+a.Bad.Render(fmt.Sprintf(" %d more are in the log", left)))
		}
		words := alarm.Words
		if alarm.Ban != "" && m.steerable() {
			words += ". Press b to ban it."
		}
		prefix, text := a.Bad.Bold(true).Reverse(true).Render(label), draw.Paragraph(a.Bad.Bold(true), words, a.Width-len(label)-2)
		for _, line := range text[:min(len(text), 2)] {
			lines, prefix = append(lines, prefix+" "+line), draw.Fit("", len(label))
		}
	}
	return lines
}
