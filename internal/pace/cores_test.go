package pace

import (
	"runtime"
	"testing"
	"time"
)

func TestCoresFollowTheLoad(t *testing.T) {
	all := runtime.GOMAXPROCS(0)
	cores := FollowLoad()
	if cores == nil || all == 1 {
		t.Skip("the number of cores is fixed")
	}
	// The step is repeated, since a collection may come at any time.
	await := func(want int, step func()) {
		t.Helper()
		deadline := time.Now().Add(30 * time.Second)
		for runtime.GOMAXPROCS(0) != want {
			if time.Now().After(deadline) {
				t.Fatalf("it uses %d cores; want %d", runtime.GOMAXPROCS(0), want)
			}
			step()
			time.Sleep(time.Millisecond)
		}
	}
	loneCall := func() {
		cores.CallStarted()
		cores.CallFinished()
	}

	await(1, loneCall)
	cores.CallStarted()
	loneCall()
	await(all, func() {})
	cores.CallFinished()

	await(1, loneCall)
	await(all, runtime.GC)
}

func TestCallsBesideALongOneAreNotLone(t *testing.T) {
	var cores Cores
	cores.CallStarted()
	for range 2 * enoughLoneCalls {
		cores.CallStarted()
		cores.CallFinished()
	}
	if cores.loneCalls != 0 {
		t.Errorf("%d calls count as lone", cores.loneCalls)
	}
}

func TestGOMAXPROCSFixesTheCores(t *testing.T) {
	t.Setenv("GOMAXPROCS", "2")
	if FollowLoad() != nil {
		t.Error("the cores follow the load")
	}
}
