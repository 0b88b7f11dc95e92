package fair

import (
	"context"
	"testing"
	"testing/synctest"
)

func takeAll(s *Slots, owner string, alone bool) (taken int) {
	for s.TryTake(owner, alone) {
		taken++
	}
	return taken
}

func TestAnOwnerLeavesAQuarter(t *testing.T) {
	s := NewSlots(32)
	for _, c := range []struct {
		owner string
		want  int
	}{{"a", 24}, {"b", 6}, {"c", 1}, {"d", 1}, {"e", 0}} {
		if got := takeAll(s, c.owner, false); got != c.want {
			t.Errorf("%s took %d, want %d", c.owner, got, c.want)
		}
	}
	if got := takeAll(NewSlots(32), "", true); got != 32 {
		t.Errorf("an owner who is alone took %d", got)
	}
}

func TestAWaiterGetsAReleasedSlotUnlessItGaveUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewSlots(1)
		takeAll(s, "a", false)
		impatient, giveUp := context.WithCancel(t.Context())
		results := make(chan error)
		go func() { results <- s.Take(impatient, "b") }()
		go func() { results <- s.Take(t.Context(), "c") }()
		synctest.Wait()
		giveUp()
		if <-results == nil {
			t.Error("a slot was taken while none was free")
		}
		s.Release("a")
		if err := <-results; err != nil || s.held["c"] != 1 || s.used != 1 {
			t.Errorf("got %v with %v held", err, s.held)
		}
	})
}
