package compare

import (
	"slices"

	"reins/engine/control"
	"reins/tui/internal/desk"
	"reins/tui/internal/widget"
)

// defaultModel is the run last opened, else the newest with a checkpoint, else the built-in one.
func (s *Screen) defaultModel() string {
	if run, ok := s.desk.Run(s.opened); ok && usable(run) {
		return run.Name
	}
	if i := slices.IndexFunc(s.desk.Runs, usable); i >= 0 {
		return s.desk.Runs[i].Name
	}
	return desk.Builtin.Name
}

func usable(run desk.Run) bool { return run.Err == nil && len(run.Checkpoints) > 0 }

func (s *Screen) models() []string {
	if s.rival == "" {
		return []string{s.model}
	}
	return []string{s.model, s.rival}
}

// usePicked takes the picker's model, and keeps the focus on its request.
func (s *Screen) usePicked() {
	request := s.focusedRequest()
	if s.picker.second {
		s.rival = s.picker.model()
	} else {
		s.model, s.picked = s.picker.model(), true
	}
	s.picker, s.focus = nil, request*len(s.models())
}

// requests are those of the columns that show, or are about to. Two models share one.
func (s *Screen) requests() []control.Request {
	var requests []control.Request
	for _, c := range s.columns() {
		if c.side == 0 {
			requests = append(requests, c.Request)
		}
	}
	switch {
	case requests != nil:
		return requests
	case s.chosen != nil:
		return slices.Clone(s.chosen)
	}
	return []control.Request{{}}
}

// choose sets the requests and focuses one, unless there is one that no model can take.
func (s *Screen) choose(requests []control.Request, focus int) error {
	if len(requests) > mostColumns {
		return errTooMany
	}
	if err := s.refusal(requests...); err != nil {
		return err
	}
	s.chosen, s.focus, s.zoomed = requests, focus*len(s.models()), false
	return nil
}

// refusal is nil while no model is known yet. The job checks again.
func (s *Screen) refusal(requests ...control.Request) error {
	if s.job == nil {
		return nil
	}
	return refusal(known(s.job.described), s.strict, requests)
}

func (s *Screen) columns() []column {
	if s.job == nil {
		return nil
	}
	return s.job.columns
}

// focused is kept within the columns, which may be fewer than when it was chosen.
func (s *Screen) focused() int { return widget.Clamp(s.focus, len(s.columns())) }

// focusedRequest indexes requests.
func (s *Screen) focusedRequest() int { return s.focused() / len(s.models()) }
