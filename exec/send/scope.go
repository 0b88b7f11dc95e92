package send

import (
	"context"
	"time"
)

// attemptScope is the context of one attempt, which ends at its timeout.
// A read also ends with its caller's context. A write does so only until it leaves.
type attemptScope struct {
	context.Context
	abort   context.CancelFunc
	timeout time.Duration

	caller       context.Context
	stopWatching func() bool // nil for a read, and once a write has left
}

func newAttemptScope(caller context.Context, timeout time.Duration, isWrite bool) *attemptScope {
	s := &attemptScope{timeout: timeout, caller: caller}
	if !isWrite {
		s.Context, s.abort = context.WithTimeout(caller, timeout)
		return s
	}
	s.Context, s.abort = context.WithTimeout(context.WithoutCancel(caller), timeout)
	s.stopWatching = context.AfterFunc(caller, s.abort)
	return s
}

// mayLeave is asked just before a request is written. After a yes, the caller can no longer end a write.
func (s *attemptScope) mayLeave() bool {
	if s.stopWatching == nil {
		return true
	}
	if !s.stopWatching() {
		return false
	}
	s.stopWatching = nil
	s.caller = context.Background()
	return true
}

func (s *attemptScope) end() {
	if s.stopWatching != nil {
		s.stopWatching()
	}
	s.abort()
}
