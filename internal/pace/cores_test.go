package pace

import (
	"os"
	"runtime"
	"sync"
	"testing"
	"time"
)

// steadyLoad stands for the runtime's figures. A second passes between two readings.
type steadyLoad struct {
	mu        sync.Mutex
	busyCores float64
	soFar     coreTime
	readings  int
}

func (l *steadyLoad) read() coreTime {
	l.mu.Lock()
	defer l.mu.Unlock()
	cores := float64(runtime.GOMAXPROCS(0))
	l.soFar.total += cores
	l.soFar.idle += max(0, cores-l.busyCores)
	l.readings++
	return l.soFar
}

// hold returns once the load has been read three times, and so acted on twice.
func (l *steadyLoad) hold(busyCores float64) {
	l.mu.Lock()
	l.busyCores = busyCores
	l.readings = 0
	l.mu.Unlock()
	for enough := false; !enough; {
		runtime.GC()
		l.mu.Lock()
		enough = l.readings >= 3
		l.mu.Unlock()
	}
}

func TestGOMAXPROCSAndGOGCLeaveTheCoresAlone(t *testing.T) {
	for _, name := range []string{"GOMAXPROCS", "GOGC"} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, "2")
			before := runtime.GOMAXPROCS(0)
			FollowLoad()
			if after := runtime.GOMAXPROCS(0); after != before {
				t.Errorf("it went from %d cores to %d", before, after)
			}
		})
	}
}

// load is followed once, since that lasts as long as the process.
var load = sync.OnceValue(func() *steadyLoad {
	l := &steadyLoad{}
	follow(l.read)
	return l
})

func TestCoresFollowTheLoad(t *testing.T) {
	all := runtime.GOMAXPROCS(0)
	if os.Getenv("GOMAXPROCS") != "" || all == 1 {
		t.Skip("the number of cores is fixed")
	}
	for _, step := range []struct {
		busyCores float64
		want      int
	}{{0, 1}, {0.9, 1}, {1, all}, {1.5, all}, {0.9, 1}, {2, all}} {
		load().hold(step.busyCores)
		if got := runtime.GOMAXPROCS(0); got != step.want {
			t.Errorf("with %v cores busy it uses %d; want %d", step.busyCores, got, step.want)
		}
	}
}

func TestTheRuntimeCountsIdleTime(t *testing.T) {
	runtime.GC()
	before := readCoreTime()
	time.Sleep(50 * time.Millisecond)
	runtime.GC()
	after := readCoreTime()
	idle := after.idle - before.idle
	if total := after.total - before.total; idle <= 0 || idle > total {
		t.Errorf("a sleep left %v s idle of %v s", idle, total)
	}
}
