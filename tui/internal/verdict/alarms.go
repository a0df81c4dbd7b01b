package verdict

import (
	"fmt"
	"math"

	"reins/sessions"
)

// Kind says what an alarm is about.
type Kind int

// The kinds of alarm, the gravest first.
const (
	Collapse Kind = iota
	Empty
	LengthCap
	Phrase
	Skipped
)

// Alarm is something wrong with a run's outputs or updates.
type Alarm struct {
	Kind  Kind
	Words string
	// Ban is the phrase to ban, where that would help.
	Ban string
}

const (
	// recentUpdates are pooled, so that one odd batch raises nothing.
	recentUpdates = 20
	// An alarm needs so many faulty outputs, which are such a share of them all.
	fewestFaults = 4
	faultyShare  = 0.1
)

// Alarms lists what is wrong, the gravest first. It reads every sample, so it is not for every frame.
func (r Record) Alarms() []Alarm {
	var alarms []Alarm
	raise := func(kind Kind, words string) {
		if words != "" {
			alarms = append(alarms, Alarm{Kind: kind, Words: words})
		}
	}
	if same := r.faulty("Outputs are collapsing: %s have the same text as another document's", func(t *sessions.Tally) int { return t.Same }); same != "" {
		raise(Collapse, same)
	} else {
		raise(Collapse, r.growingAlike())
	}
	raise(Empty, r.faulty("%s are empty", func(t *sessions.Tally) int { return t.Empty }))
	raise(LengthCap, r.faulty("%s hit the length cap instead of ending", func(t *sessions.Tally) int { return t.Capped }))
	alarms = append(alarms, r.phraseAlarms()...)
	raise(Skipped, r.skipped())
	return alarms
}

// faulty words a fault that is common in the recent samples, or else in the latest validation.
func (r Record) faulty(format string, count func(*sessions.Tally) int) string {
	for _, source := range []struct {
		name   string
		events []sessions.Event
	}{
		{"recent samples", last(r.Updates, recentUpdates)},
		{"the latest validation's outputs", last(r.Validations, 1)},
	} {
		var faults, outputs int
		for _, event := range source.events {
			if event.Outputs != nil {
				faults, outputs = faults+count(event.Outputs), outputs+event.Examples
			}
		}
		if share := float64(faults) / float64(max(outputs, faults, 1)); faults >= fewestFaults && share >= faultyShare {
			return fmt.Sprintf(format, percent(share)+" of "+source.name)
		}
	}
	return ""
}

// growingAlike finds a collapse that has not reached identical texts.
func (r Record) growingAlike() string {
	const (
		// Summaries of different documents share next to no trigrams.
		alike, collapsed = 0.8, 0.5
		fall             = 0.1
	)
	var distinct, rewards series
	for _, update := range last(r.Updates, Window) {
		if update.Outputs != nil && update.Outputs.Documents > 1 && update.Reward != nil && 2*update.Outputs.Empty < update.Examples {
			distinct, rewards = append(distinct, update.Outputs.Distinct), append(rewards, *update.Reward)
		}
	}
	if len(distinct) < fewest {
		return ""
	}
	span := min(recentUpdates, len(distinct)/2)
	before, now := distinct[:span].mean(), distinct.last(span).mean()
	margin := func(s series) float64 { return sure * s.noise() * math.Sqrt(2/float64(span)) }
	if now > collapsed && (now > alike || before-now < max(fall, margin(distinct))) {
		return ""
	}
	shared := fmt.Sprintf("%s of their trigrams are shared between documents", percent(1-now))
	if before-now >= fall {
		shared += ", up from " + percent(1-before)
	}
	if from, to := rewards[:span].mean(), rewards.last(span).mean(); to-from > margin(rewards)+rounding {
		return fmt.Sprintf("Reward is rising (%.2f to %.2f) while outputs grow alike: %s", from, to, shared)
	}
	return "Outputs are collapsing: " + shared
}

func (r Record) skipped() string {
	updates, count, latest := last(r.Updates, Window), 0, 0
	for _, update := range updates {
		if update.Skipped {
			count, latest = count+1, update.Step
		}
	}
	switch count {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("1 update skipped, at step %d: the loss or its gradient was not finite", latest)
	}
	return fmt.Sprintf("%d updates skipped of the last %d: the loss or its gradient was not finite", count, len(updates))
}

func last[T any](items []T, count int) []T { return items[max(len(items)-count, 0):] }

func percent(share float64) string {
	if share > 0 && share < 0.01 {
		return fmt.Sprintf("%.1f%%", max(100*share, 0.1))
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}
