package mcpserver

import (
	"context"
	"net"
	"sync/atomic"
	"time"
)

const (
	// noticeTime is how long a balancer gets to see that /readyz fails.
	noticeTime = 3 * time.Second
	// quietTime without a request means that none is on its way.
	quietTime = 100 * time.Millisecond
	// partingTime is for the last bytes to a client.
	partingTime = 5 * time.Second
)

// activity counts requests other than streams.
type activity struct{ begun, ended atomic.Uint64 }

func (a *activity) begin() { a.begun.Add(1) }
func (a *activity) end()   { a.ended.Add(1) }

// quiet waits a little, and reports whether no request ran in that time.
func (a *activity) quiet() bool {
	ended := a.ended.Load()
	time.Sleep(quietTime)
	return a.begun.Load() == ended
}

// drain stops without losing a call. A balancer sends a request elsewhere when its connection is
// refused, but not when one is closed under it, as http.Server.Shutdown alone would do: to those
// not yet accepted, and to idle ones that are about to be used.
func (h *host) drain(listener net.Listener) {
	h.options.Log.Info("stopping once the calls in flight are answered")
	h.draining.Store(true) // from now on each answer closes its connection
	for start := time.Now(); time.Since(start) < noticeTime; {
		if h.activity.quiet() && !h.probed.Load() {
			break
		}
	}

	refuseNewConnections(listener)
	for quiet := false; !quiet; quiet = h.activity.quiet() {
		h.sessions.each(func(s *session) { s.hangUp() }) // no answer to a question can arrive now
	}

	ctx, cancel := context.WithTimeout(context.Background(), partingTime)
	defer cancel()
	_ = h.transport.Shutdown(ctx) // ends the streams; whatever outlasts it is closed by force
	h.sessions.each(func(s *session) { s.end() })
}
