// Package fair shares a fixed number of slots so that no owner can take them all.
package fair

import (
	"context"
	"slices"
	"sync"
)

// Slots is a semaphore with owners. An owner holds at most three quarters of the slots that the
// others leave, but can always have one while any is free.
type Slots struct {
	size int

	mu      sync.Mutex
	used    int
	held    map[string]int
	waiting []*waiter // oldest first
}

type waiter struct {
	owner   string
	granted chan struct{}
}

// NewSlots returns size free slots.
func NewSlots(size int) *Slots { return &Slots{size: size, held: map[string]int{}} }

// TryTake takes a slot if the owner may have one now. alone lifts the three-quarters rule, for when there is no other owner.
func (s *Slots) TryTake(owner string, alone bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.take(owner, alone)
}

func (s *Slots) take(owner string, alone bool) bool {
	held := s.held[owner]
	leftByOthers := s.size - (s.used - held)
	withinShare := alone || held == 0 || 4*(held+1) <= 3*leftByOthers
	if s.used >= s.size || !withinShare {
		return false
	}
	s.used++
	s.held[owner]++
	return true
}

// Take waits for a slot.
func (s *Slots) Take(ctx context.Context, owner string) error {
	s.mu.Lock()
	if s.take(owner, false) {
		s.mu.Unlock()
		return nil
	}
	w := &waiter{owner: owner, granted: make(chan struct{})}
	s.waiting = append(s.waiting, w)
	s.mu.Unlock()

	select {
	case <-w.granted:
		return nil
	case <-ctx.Done():
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.waiting, w); i >= 0 {
		s.waiting = slices.Delete(s.waiting, i, i+1)
	} else {
		s.release(owner) // it was granted as the wait ended
	}
	return ctx.Err()
}

// Release gives a slot back.
func (s *Slots) Release(owner string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.release(owner)
}

func (s *Slots) release(owner string) {
	s.used--
	s.held[owner]--
	if s.held[owner] == 0 {
		delete(s.held, owner)
	}
	s.waiting = slices.DeleteFunc(s.waiting, func(w *waiter) bool {
		granted := s.take(w.owner, false)
		if granted {
			close(w.granted)
		}
		return granted
	})
}
