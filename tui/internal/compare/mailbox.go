package compare

import (
	"sync"
	"time"
)

// framePause spaces out redraws, to leave the processor to the model.
const framePause = 50 * time.Millisecond

// mailbox holds the latest state of some work. The engine never waits for the
// screen: changes merge until the screen comes to look.
type mailbox[State any] struct {
	mutex   sync.Mutex
	state   State
	changed chan struct{}
}

func newMailbox[State any]() *mailbox[State] {
	return &mailbox[State]{changed: make(chan struct{}, 1)}
}

// change must replace a slice rather than write into it, since the screen may hold a copy.
func (m *mailbox[State]) change(apply func(*State)) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	apply(&m.state)
	select {
	case m.changed <- struct{}{}:
	default:
	}
}

func (m *mailbox[State]) await() State {
	time.Sleep(framePause)
	<-m.changed
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.state
}
