package mcpserver

import (
	"context"
	"math"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/mcpserver/access"
)

const (
	maxSessions = 10_000
	maxIdle     = time.Hour
)

// session is an HTTP client's state. A stream outside any session gets one that ends with it,
// so that it is counted, and shut out, like the others.
type session struct {
	*peer
	owner    string       // the caller's ID
	requests atomic.Int32 // in flight, streams included
	lastUsed atomic.Int64 // in Unix nanoseconds
}

func (s *session) inUse() bool { return s.requests.Load() > 0 }

// idleSince is in Unix nanoseconds, and later than any time for a session in use.
func (s *session) idleSince() int64 {
	if s.inUse() {
		return math.MaxInt64
	}
	return s.lastUsed.Load()
}

// sessionFor returns the request's session, in use, or nil when it has none. If not ok, it has answered.
func (e *endpoint) sessionFor(w http.ResponseWriter, r *http.Request, req *inbound, visitor access.Visitor) (s *session, ok bool) {
	id := r.Header.Get(mcp.HeaderSessionID)
	sessionless := e.stateless || mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion))
	switch {
	case !sessionless && id != "" && req.method != mcp.MethodInitialize:
		s = e.sessions.find(id)
		if s != nil && s.owner == visitor.Caller.ID {
			s.requests.Add(1)
			return s, true
		}
		if s != nil {
			e.options.Log.Warn("request refused", "why", "the session belongs to another caller", "caller", visitor.Caller.Name, "from", r.RemoteAddr)
		}
		http.Error(w, "no such session; send initialize to begin a new one", http.StatusNotFound)
		return nil, false
	case !sessionless && req.method == mcp.MethodInitialize, req.opensStream(r):
		s = e.openSession(visitor)
		if s == nil {
			e.options.Log.Warn("request refused", "why", "every session is in use", "limit", maxSessions)
			w.Header().Set("Retry-After", "5")
			http.Error(w, "too many sessions are in use; try again later", http.StatusServiceUnavailable)
		}
		return s, s != nil
	}
	return nil, true
}

func (e *endpoint) reviewer(visitor access.Visitor) exec.Reviewer {
	return func() (*exec.Caller, bool) { return e.gate.Review(visitor) }
}

func (e *endpoint) openSession(visitor access.Visitor) *session {
	s := &session{owner: visitor.Caller.ID, peer: newPeer(e.reviewer(visitor))}
	s.requests.Add(1)
	if !e.sessions.add(s, maxSessions) {
		s.end()
		return nil
	}
	context.AfterFunc(s.alive, func() {
		e.sessions.remove(s)
		e.runner.EndSession(s.id)
		e.forget(s)
	})
	return s
}

func (e *endpoint) release(s *session) {
	s.lastUsed.Store(time.Now().UnixNano())
	s.requests.Add(-1)
	switch {
	case s.alive.Err() != nil: // it ended during this request, which may have made mcp-go register it afterwards
		e.forget(s)
	case s.handshake.Load() == nil: // it was opened for a stream, or for an initialize that failed
		s.end()
	}
}

// forget sends a DELETE, the one way to make mcp-go drop a single session.
func (e *endpoint) forget(s *session) {
	e.handOver(context.Background(), discard{}, http.MethodDelete, &inbound{peer: s.peer, header: http.Header{}})
}

type sessions struct {
	mu   sync.RWMutex
	byID map[string]*session
	held map[string]int // by owner
}

func (t *sessions) find(id string) *session {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if s := t.byID[id]; s != nil && s.alive.Err() == nil {
		return s
	}
	return nil
}

// add makes room at the cost of the caller who holds most, so that one cannot push the others out.
func (t *sessions) add(s *session, limit int) (ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byID == nil {
		t.byID = map[string]*session{}
		t.held = map[string]int{}
	}
	if len(t.byID) >= limit {
		victim := t.mostExpendable()
		// One in use goes only for a fairer share, or callers would take turns at cutting each other's streams.
		if lead := t.held[victim.owner] - t.held[s.owner]; victim.inUse() && lead < 2 {
			return false
		}
		victim.end()
		t.drop(victim)
	}
	t.byID[s.id] = s
	t.held[s.owner]++
	return true
}

// mostExpendable is a session of the caller who holds most: the longest idle, if any is idle.
func (t *sessions) mostExpendable() (victim *session) {
	most := 0
	for _, s := range t.byID {
		if held := t.held[s.owner]; held > most || held == most && s.idleSince() < victim.idleSince() {
			victim = s
			most = held
		}
	}
	return victim
}

func (t *sessions) remove(s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byID[s.id] != nil {
		t.drop(s)
	}
}

func (t *sessions) drop(s *session) {
	delete(t.byID, s.id)
	t.held[s.owner]--
	if t.held[s.owner] == 0 {
		delete(t.held, s.owner)
	}
}

func (t *sessions) each(visit func(*session)) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	for _, s := range t.byID {
		visit(s)
	}
}

// expire ends idle sessions until ctx ends.
func (t *sessions) expire(ctx context.Context) {
	for minutes := time.Tick(time.Minute); ; {
		select {
		case <-minutes:
		case <-ctx.Done():
			return
		}
		cutoff := time.Now().Add(-maxIdle).UnixNano()
		t.each(func(s *session) {
			if s.idleSince() < cutoff {
				s.end()
			}
		})
	}
}

// checkedSession tells mcp-go to go by the session header, which handOver has set to a checked id or to none.
type checkedSession string

func (checkedSession) ResolveSessionIdManager(r *http.Request) server.SessionIdManager { //nolint:revive // mcp-go's name
	if r == nil {
		return checkedSession("")
	}
	return checkedSession(r.Header.Get(mcp.HeaderSessionID))
}

func (id checkedSession) Generate() string                           { return string(id) }
func (checkedSession) Validate(string) (terminated bool, err error)  { return false, nil }
func (checkedSession) Terminate(string) (notAllowed bool, err error) { return false, nil }

type discard struct{}

func (discard) Header() http.Header         { return http.Header{} }
func (discard) WriteHeader(int)             {}
func (discard) Write(p []byte) (int, error) { return len(p), nil }
