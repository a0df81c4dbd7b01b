package nn

import (
	"reins/models/policy"
	"reins/models/tensor"
)

// leaningGain is larger than a norm's, since a logit must move by several units to matter.
const leaningGain = 4

// Leaning learns, from an input's cues, what to add to the logit of each token
// that it hints at. It suits any architecture, and starts as no change.
type Leaning struct{ cues Cues }

// Leaning adds one, if the run has a control that gives hints.
func (l *Loader) Leaning() (leaning Leaning) {
	if l.Additions.Outlook || l.Additions.Coverage || l.Additions.Copying {
		leaning.cues = l.Cues("leaning", policy.Effects)
	}
	return leaning
}

// Lean returns logits of [inputs, vocabulary], moved by the hints of the inputs that they follow.
func (l Leaning) Lean(s *tensor.Scope, logits *tensor.Tensor, inputs []policy.Input) *tensor.Tensor {
	vocabulary := logits.Size(1)
	var places, amounts []int
	for i, input := range inputs {
		for _, hint := range input.Hints {
			places, amounts = append(places, i*vocabulary+hint.Token), append(amounts, i*policy.Effects+int(hint.Effect))
		}
	}
	if len(places) == 0 {
		return logits
	}
	defer logits.Free()
	return s.Compute(func(s *tensor.Scope) *tensor.Tensor {
		byEffect := s.Reshape(s.Scale(l.cues.apply(s, describeCues(s, inputs)), leaningGain), -1)
		leaned := s.AddAt(s.Reshape(logits, -1), 0, s.FromInts(places), s.Rows(byEffect, s.FromInts(amounts)))
		return s.Reshape(leaned, len(inputs), vocabulary)
	})
}
