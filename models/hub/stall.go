package hub

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"
)

// impatientTransport ends a request whose server falls silent. A limit on the
// whole request would end large downloads on slow lines as well.
type impatientTransport struct {
	patience time.Duration
}

func (t impatientTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	watch := &watchedBody{patience: t.patience, cancel: cancel, timer: time.AfterFunc(t.patience, cancel)}
	response, err := http.DefaultTransport.RoundTrip(request.WithContext(ctx))
	if err = watch.stopWaiting(err); err != nil {
		cancel()
		return nil, err
	}
	watch.body, response.Body = response.Body, watch
	return response, nil
}

// watchedBody cancels its request when one read takes too long.
type watchedBody struct {
	body     io.ReadCloser
	patience time.Duration
	timer    *time.Timer
	cancel   context.CancelFunc
}

func (w *watchedBody) Read(buffer []byte) (int, error) {
	w.timer.Reset(w.patience)
	n, err := w.body.Read(buffer)
	return n, w.stopWaiting(err)
}

func (w *watchedBody) Close() error {
	defer w.cancel()
	return w.body.Close()
}

// stopWaiting stops the timer and, if it was what caused err, says so instead.
func (w *watchedBody) stopWaiting(err error) error {
	if expired := !w.timer.Stop(); expired && err != nil {
		return fmt.Errorf("no answer for %s", w.patience)
	}
	return err
}
