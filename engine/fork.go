package engine

import (
	"errors"

	"reins/sessions"
)

// Fork makes a run that goes on from a checkpoint of another, for Train to start.
// A budget or an edit that makes no sense is a *control.RequestError.
func (e *Engine) Fork(fork sessions.Fork) (*sessions.Run, error) {
	if err := checkRunName(fork.Name); err != nil {
		return nil, err
	}
	if _, err := e.device(); err != nil {
		return nil, err
	}
	parent, err := e.Store().Open(fork.Parent)
	if err != nil {
		return nil, err
	}
	if _, err := e.constraintsOf(parent.Settings); err != nil {
		return nil, err
	}
	child, err := e.Store().Fork(fork)
	if refused, ok := errors.AsType[*sessions.RefusedError](err); ok {
		return nil, invalid("%s", refused.Reason)
	}
	return child, err
}
