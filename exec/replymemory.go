package exec

import (
	"context"
	"math"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// replyBudget is the room for large replies. Decoding and the collector take a few times as much again.
const replyBudget = 32 << 20

// makeRoomToCopy is for a copy of many replies at once. What they left behind is in pieces too small to hold it,
// so the process would grow by the whole copy unless those go back to the system first.
func makeRoomToCopy(bytes int) {
	if bytes > replyBudget/2 {
		debug.FreeOSMemory()
	}
}

// makeRoomForWorker is for JSON that a worker is about to decode, to many times its size.
// The replies that it was made from would otherwise stay resident beside that.
func makeRoomForWorker(bytes int) {
	if bytes > replyBudget/4 {
		debug.FreeOSMemory()
	}
}

// memoryBudget makes large replies wait for each other.
//
// A call of several requests holds room while it asks for more, so calls could wait for each other
// for ever. One call at a time may therefore overdraw: it always gets room, and frees it when it ends.
type memoryBudget struct {
	mu         sync.Mutex
	used       int
	overdrawer *memoryShare
	changed    chan struct{} // closed when room is freed; nil while no one waits
}

// memoryShare is one call's part of the budget. It implements [wire.Memory].
type memoryShare struct {
	budget *memoryBudget
	held   int // under the budget's lock
	// used is set once it has reserved anything, so that a small call never takes the lock.
	used atomic.Bool
}

func (s *memoryShare) Reserve(ctx context.Context, bytes int) error {
	s.used.Store(true)
	for {
		changed := s.tryReserve(bytes)
		if changed == nil {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// tryReserve returns nil when it has the room, and otherwise a channel that says when to try again.
func (s *memoryShare) tryReserve(bytes int) <-chan struct{} {
	b := s.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	fits := b.used+bytes <= replyBudget
	if !fits && b.overdrawer == nil {
		b.overdrawer = s
	}
	if fits || b.overdrawer == s {
		b.used += bytes
		s.held += bytes
		return nil
	}
	if b.changed == nil {
		b.changed = make(chan struct{})
	}
	return b.changed
}

func (s *memoryShare) Release(bytes int) {
	b := s.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	bytes = min(bytes, s.held)
	b.used -= bytes
	s.held -= bytes
	if b.overdrawer == s && (s.held == 0 || b.used <= replyBudget) {
		b.overdrawer = nil
	}
	if b.changed != nil {
		close(b.changed)
		b.changed = nil
	}
}

func (s *memoryShare) releaseAll() {
	if s.used.Load() {
		s.Release(math.MaxInt)
	}
}
