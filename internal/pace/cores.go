package pace

import (
	"os"
	"runtime"
	"sync"
)

// enoughLoneCalls in a row show that calls come one at a time. They save more than a switch and its return cost.
const enoughLoneCalls = 8

// Cores keeps the process on one core while calls come one at a time, as an agent's do.
//
// A call passes through several goroutines in turn. With a core to spare, the runtime wakes a thread
// at each handover, which finds nothing to do. That costs a lone call both CPU and time.
type Cores struct {
	mu        sync.Mutex
	running   int
	loneCalls int // in a row, up to enoughLoneCalls

	switching sync.Mutex
}

// FollowLoad returns the Cores of this process, or nil if GOMAXPROCS fixes their number.
func FollowLoad() *Cores {
	if os.Getenv("GOMAXPROCS") != "" {
		return nil
	}
	c := &Cores{}
	// Whatever else is heavy, such as a reload or a large reply, soon causes a collection.
	afterEachCollection(func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.setLoneCalls(0)
	})
	return c
}

// CallStarted gives the process all its cores back if another call is running.
func (c *Cores) CallStarted() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running++
	if c.running > 1 {
		c.setLoneCalls(0)
	} else {
		c.setLoneCalls(min(c.loneCalls+1, enoughLoneCalls))
	}
}

// CallFinished must follow each CallStarted.
func (c *Cores) CallFinished() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running--
}

func (c *Cores) setLoneCalls(count int) {
	before := c.oneIsEnough()
	c.loneCalls = count
	if c.oneIsEnough() != before {
		go c.switchCores() // which waits for any collection to end, as a call must not
	}
}

func (c *Cores) oneIsEnough() bool { return c.loneCalls == enoughLoneCalls }

// switchCores goes by the latest count, since two of them may run in either order.
func (c *Cores) switchCores() {
	c.switching.Lock()
	defer c.switching.Unlock()
	c.mu.Lock()
	one := c.oneIsEnough()
	c.mu.Unlock()
	if one {
		runtime.GOMAXPROCS(1)
	} else {
		runtime.SetDefaultGOMAXPROCS()
	}
}
