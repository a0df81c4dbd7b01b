package monitor

import (
	"math"
	"slices"
	"sort"

	"reins/sessions"
	"reins/tui/internal/chart"
)

// keptSamples bounds the samples held in memory; the rest stay on disk.
const keptSamples = 120

// curve names one series of a run's updates.
type curve struct{ figure, of string }

// The two phases minimise different things, so each has its own loss.
var (
	likelihoodLoss = curve{"loss", sessions.PhaseML}
	policyLoss     = curve{"loss", sessions.PhaseCMDP}
	reward         = curve{figure: "reward"}
	skipped        = curve{figure: "skipped"}
)

func cost(constraint string) curve   { return curve{"cost", constraint} }
func lambda(constraint string) curve { return curve{"lambda", constraint} }

// history is a run's record, arranged for drawing.
type history struct {
	curves map[curve][]chart.Point
	// remarks are the events that are not updates: validations, notes and resumes.
	remarks []sessions.Event
	samples []sessions.Sample
}

func newHistory() history { return history{curves: map[curve][]chart.Point{}} }

func (h *history) add(batch sessions.Batch) {
	for _, event := range batch.Events {
		if event.Kind == sessions.KindUpdate {
			h.addUpdate(event)
			continue
		}
		h.remarks = sessions.Fold(h.remarks, event)
		if event.Kind == sessions.KindResume {
			h.rewind(event.Step)
		}
	}
	for _, sample := range batch.Samples {
		// Samples carry no mark of a resume, except that their steps go back.
		for len(h.samples) > 0 && h.samples[len(h.samples)-1].Step > sample.Step {
			h.samples = h.samples[:len(h.samples)-1]
		}
		h.samples = append(h.samples, sample)
	}
	h.samples = slices.Delete(h.samples, 0, max(len(h.samples)-keptSamples, 0))
}

func (h *history) addUpdate(event sessions.Event) {
	plot := func(c curve, value float64) {
		h.curves[c] = append(h.curves[c], chart.Point{Step: event.Step, Value: value})
	}
	if event.Skipped {
		plot(skipped, 1)
	} else {
		plot(curve{"loss", event.Phase}, event.Loss)
	}
	if event.Reward != nil {
		plot(reward, *event.Reward)
	}
	for name, value := range event.Costs {
		plot(cost(name), value)
	}
	for name, value := range event.Lambdas {
		plot(lambda(name), value)
	}
}

// rewind applies Fold's rule for a resume to the curves, without going through them again.
func (h *history) rewind(step int) {
	for name, points := range h.curves {
		h.curves[name] = points[:sort.Search(len(points), func(i int) bool { return points[i].Step > step })]
	}
}

func (h *history) ofKind(kind sessions.EventKind) []sessions.Event {
	return slices.DeleteFunc(slices.Clone(h.remarks), func(e sessions.Event) bool { return e.Kind != kind })
}

func (h *history) validations() []sessions.Event { return h.ofKind(sessions.KindValidation) }

// threshold is the one in force now.
func (h *history) threshold(constraint sessions.Constraint) float64 {
	return h.thresholdAt(math.MaxInt, constraint)
}

func (h *history) thresholdAt(step int, constraint sessions.Constraint) float64 {
	for _, event := range slices.Backward(h.remarks) {
		if threshold, changed := event.Thresholds[constraint.Name]; changed && event.Step <= step {
			return threshold
		}
	}
	return constraint.Threshold
}

func (h *history) resumes() []int {
	var steps []int
	for _, event := range h.ofKind(sessions.KindResume) {
		steps = append(steps, event.Step)
	}
	return steps
}

// reachedCMDP reports whether there has been an update under the constraints.
func (h *history) reachedCMDP() bool { return len(h.curves[policyLoss])+len(h.curves[reward]) > 0 }

func (h *history) empty() bool {
	return !h.reachedCMDP() && len(h.curves[likelihoodLoss])+len(h.curves[skipped])+len(h.validations()) == 0
}

// recent is the mean of a curve's last points.
func (h *history) recent(c curve, count int) (mean float64, ok bool) {
	points := h.curves[c]
	points = points[max(len(points)-count, 0):]
	for _, point := range points {
		mean += point.Value / float64(len(points))
	}
	return mean, len(points) > 0
}
