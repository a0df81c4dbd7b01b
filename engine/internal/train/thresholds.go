package train

import "reins/sessions"

// threshold is the one in force for a constraint.
func (t *Trainer) threshold(constraint sessions.Constraint) float64 {
	if eased, ok := t.State.Thresholds[constraint.Name]; ok {
		return eased
	}
	return constraint.Threshold
}

// easedThresholds brings those that allow it within reach of the costs that CMDP starts from.
func (t *Trainer) easedThresholds(costs map[string]float64) (eased map[string]float64) {
	for _, constraint := range t.Settings.Constraints {
		cost, judged := costs[constraint.Name]
		if !judged || constraint.Improve == 0 || cost-constraint.Improve <= constraint.Threshold {
			continue
		}
		if eased == nil {
			eased = map[string]float64{}
		}
		eased[constraint.Name] = cost - constraint.Improve
	}
	return eased
}
