// Package verdict says in words how a run stands. It does no I/O and no drawing.
//
// A host fills a [Record] with the end of a run whenever new events arrive,
// and keeps what [Record.Verdicts] and [Record.Alarms] return for its frames.
// Alarms reads hundreds of summaries, so it belongs off the drawing goroutine.
// Their text can hold a user's words, so it must be made plain before it is shown.
package verdict

import (
	"fmt"
	"slices"

	"reins/sessions"
)

// Window is how many of the latest updates are judged.
const Window = 500

// Record is the recent part of a run.
type Record struct {
	// Settings are those in force, with any edited or eased thresholds.
	Settings sessions.Settings
	// Updates are the last Window updates, oldest first. Any before those are ignored.
	Updates []sessions.Event
	// Validations are in order of step. The latest few are enough.
	Validations []sessions.Event

	// The rest is for Alarms alone. Samples are the last SampleWindow, and
	// FirstSamples about as many from the start of CMDP training, if they are at hand.
	Samples, FirstSamples []sessions.Sample
	// Phrases is the run's table of that name. Without it, no phrase is named.
	Phrases sessions.Phrases
}

// State is how a constraint stands.
type State int

// The states. Those after Met are ways of not being met.
const (
	Unmeasured State = iota
	Met
	// SamplesOnly is met by the samples of training, but not by decoded validation outputs.
	SamplesOnly
	// Unmet has no clear trend yet.
	Unmet
	Improving
	Stalled
	Worsening
	Oscillating
	Capped
)

func (s State) String() string {
	return [...]string{
		"not measured yet", "met", "met in samples, not when decoded", "not met", "improving", "stalled", "worsening", "oscillating",
		"λ at its cap, constraint still violated",
	}[s]
}

// Verdict is how one constraint stands.
type Verdict struct {
	Constraint string
	State      State
	// Since is the step from which the samples have met the constraint, or 0.
	Since int
	// Words is the verdict, such as "met since step 96".
	Words string
	// Details are the figures behind it, the most telling first: "samples 0.004 ≤ 0.01", "λ 2.7".
	Details []string
}

// Verdicts judges each constraint of the settings, in their order.
func (r Record) Verdicts() []Verdict {
	verdicts := make([]Verdict, len(r.Settings.Constraints))
	for i, constraint := range r.Settings.Constraints {
		verdicts[i] = r.evidence(constraint).verdict()
	}
	return verdicts
}

// evidence is what a record holds about one constraint.
type evidence struct {
	sessions.Constraint
	steps          []int
	costs, lambdas series
	// limit is the cap on this λ, or 0.
	limit float64
	// cut is true if the constraint may have been judged before the window.
	cut bool
	// decoded is its cost in the validation at step checked, which is 0 if there was none.
	decoded float64
	checked int
}

func (r Record) evidence(constraint sessions.Constraint) evidence {
	e, updates := evidence{Constraint: constraint}, last(r.Updates, Window)
	for _, update := range updates {
		if cost, judged := update.Costs[e.Name]; judged {
			e.steps, e.costs = append(e.steps, update.Step), append(e.costs, cost)
		}
		if lambda, moved := update.Lambdas[e.Name]; moved {
			e.lambdas = append(e.lambdas, lambda)
		}
	}
	e.cut = len(e.lambdas) == Window
	if rule := r.Settings.Multipliers; rule.Rule != "fixed" {
		e.limit = rule.Cap * constraint.Unit()
	}
	for _, check := range slices.Backward(r.Validations) {
		if cost, judged := check.Costs[e.Name]; judged {
			e.decoded, e.checked = cost, check.Step
			break
		}
	}
	return e
}

// capped looks at several updates, since one lucky batch takes λ a little off its cap.
func (e evidence) capped() bool {
	return e.limit > 0 && len(e.lambdas) > 0 && slices.Max(e.lambdas.last(fewest)) >= e.limit*(1-1e-9) && e.lambdas.last(1)[0] >= 0.9*e.limit
}

func (e evidence) verdict() Verdict {
	v := Verdict{Constraint: e.Name}
	var since int
	switch sampled := e.costs.last(levelSpan).mean(); {
	case len(e.costs) == 0 && e.checked == 0:
		v.State = Unmeasured
	case len(e.costs) == 0:
		v.State = metIf(e.decoded <= e.Threshold)
	case len(e.costs) < fewest && e.checked > 0 && e.checked < e.steps[0] && e.decoded > e.Threshold:
		// A few lucky updates do not overturn the validation before them.
		v.State = Unmet
	case len(e.costs) < fewest:
		v.State = metIf(sampled <= e.Threshold+rounding)
	case oscillates(e.costs, e.Threshold):
		v.State = Oscillating
	default:
		v.State, since = follow(e.costs, e.Threshold)
	}
	if v.State > Met && e.capped() {
		v.State = Capped
	}
	v.Words, v.Details = v.State.String(), e.details(v.State)
	if len(e.costs) == 0 {
		return v
	}

	switch {
	case v.State == Met && e.checked >= e.steps[since] && e.decoded > e.Threshold:
		v.State, v.Since, v.Words = SamplesOnly, e.steps[since], SamplesOnly.String()
		v.Details[0], v.Details[1] = v.Details[1], v.Details[0]
	case v.State == Met:
		v.Since, v.Words = e.steps[since], fmt.Sprintf("met since step %d", e.steps[since])
		if since == 0 && e.cut {
			v.Words += " or earlier"
		}
	case v.State != Capped && e.checked >= e.steps[0] && e.decoded <= e.Threshold:
		v.Words += " in samples, met when decoded"
	}
	return v
}

func metIf(met bool) State {
	if met {
		return Met
	}
	return Unmet
}

func (e evidence) details(state State) []string {
	var details []string
	if len(e.costs) > 0 {
		level := e.costs.last(levelSpan)
		text := "samples " + against(level.mean(), e.Threshold)
		if state == Met && level.mean() > e.Threshold+rounding {
			text += ", within noise"
		}
		details = append(details, text)
	}
	if e.checked > 0 {
		details = append(details, fmt.Sprintf("decoded %s at step %d", against(e.decoded, e.Threshold), e.checked))
	}
	if len(e.lambdas) > 0 {
		details = append(details, fmt.Sprintf("λ %.3g", e.lambdas.last(1)[0]))
	}
	return details
}

// against compares a cost with its threshold, in enough digits to show a narrow miss.
func against(cost, threshold float64) string {
	if cost <= threshold+rounding {
		return fmt.Sprintf("%.3g ≤ %.3g", cost, threshold)
	}
	digits := 3
	for digits < 12 && fmt.Sprintf("%.*g", digits, cost) == fmt.Sprintf("%.*g", digits, threshold) {
		digits++
	}
	return fmt.Sprintf("%.*g > %.*g", digits, cost, digits, threshold)
}
