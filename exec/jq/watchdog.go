package jq

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	checkInterval = 10 * time.Millisecond
	// Below largeInput the heap is small, and collecting at Go's default pace would take most of a job's time.
	largeInput = 2 << 20
	// largeHeap is what a worker gives back to the system after a job.
	largeHeap = 32 << 20
)

// watchdog ends the worker's process when a job passes a limit.
type watchdog struct {
	mu         sync.Mutex
	timer      *time.Timer
	computing  bool
	bytesGiven int
	// cpuAtStart is read at the job's first check. Most jobs are over before that, and then cost one timer.
	cpuAtStart time.Duration
	peakHeap   uint64
	gcPercent  int
}

func newWatchdog() *watchdog {
	d := new(watchdog)
	d.timer = time.AfterFunc(time.Hour, d.check)
	d.timer.Stop()
	return d
}

// resume watches the job compute, now that it has this much more JSON.
func (d *watchdog) resume(bytes int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.computing = true
	d.bytesGiven += bytes
	d.timer.Reset(checkInterval)
	percent := 400
	if d.bytesGiven > largeInput {
		percent = 100
	}
	if percent != d.gcPercent {
		d.gcPercent = percent
		debug.SetGCPercent(percent)
	}
}

// pause stops the checks while the job waits for the server.
func (d *watchdog) pause() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.computing = false
	d.timer.Stop()
}

// reset follows a job, whose garbage must not count against the next one.
func (d *watchdog) reset() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.peakHeap > largeHeap {
		debug.FreeOSMemory()
	}
	d.bytesGiven = 0
	d.cpuAtStart = 0
	d.peakHeap = 0
}

func (d *watchdog) check() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.computing {
		return
	}
	if d.cpuAtStart == 0 {
		d.cpuAtStart = cpuTime()
	}
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	d.peakHeap = max(d.peakHeap, heap[0].Value.Uint64())
	switch {
	case d.peakHeap > memoryLimit(d.bytesGiven):
		os.Exit(exitTooLarge)
	case cpuTime()-d.cpuAtStart > TimeLimit(d.bytesGiven):
		os.Exit(exitTooSlow)
	case d.peakHeap > largeHeap && d.gcPercent != 100: // or garbage alone could pass the limit
		d.gcPercent = 100
		debug.SetGCPercent(100)
	}
	d.timer.Reset(checkInterval)
}
