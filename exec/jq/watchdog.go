package jq

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	checkInterval = 10 * time.Millisecond
	// A job may use startingRoom, and decodedSize times its JSON, before any garbage is collected.
	// Collecting earlier would find little, as decoding makes none.
	startingRoom = 16 << 20
	decodedSize  = 10
	// Between jobs a worker keeps this much spare heap, as getting it from the system again slows the next job.
	// Where there may be many workers, each keeps little.
	keptAlone   = 32 << 20
	keptCrowded = 4 << 20
)

// watchdog ends the worker's process when a job passes a limit, and decides when its garbage is collected.
type watchdog struct {
	mu         sync.Mutex
	timer      *time.Timer
	computing  bool
	bytesGiven int
	// These are read at the job's first check. Most jobs are over before that, and then cost one timer.
	cpuAtStart         time.Duration
	collectionsAtStart uint64
	// room is the process's size at which garbage is collected.
	room int64
	// heapAtRest is what the worker holds between jobs: its libraries' tables, and compiled programs.
	heapAtRest int64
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
	d.growRoom(startingRoom + decodedSize*int64(d.bytesGiven))
}

func (d *watchdog) growRoom(room int64) {
	if room > d.room {
		d.room = room
		debug.SetMemoryLimit(room)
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
func (d *watchdog) reset(alone bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	garbage := int64(readMetric(heapObjects)) - d.heapAtRest
	if garbage > keptCrowded {
		if alone && garbage <= keptAlone {
			runtime.GC() // cheap now that little is live
		} else {
			debug.FreeOSMemory()
			d.room = 0
		}
		d.heapAtRest = int64(readMetric(heapObjects))
	}
	d.bytesGiven = 0
	d.cpuAtStart = 0
}

func (d *watchdog) check() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.computing {
		return
	}
	if d.cpuAtStart == 0 {
		d.cpuAtStart = cpuTime()
		d.collectionsAtStart = readMetric(collections)
	}
	d.exitIfOverLimit()
	d.growRoom(roomFor(readMetric(liveHeap), readMetric(collections)-d.collectionsAtStart))
	d.timer.Reset(checkInterval)
}

func (d *watchdog) exitIfOverLimit() {
	if readMetric(heapObjects) > memoryLimit(d.bytesGiven) {
		os.Exit(exitTooLarge)
	}
	if cpuTime()-d.cpuAtStart > TimeLimit(d.bytesGiven) {
		os.Exit(exitTooSlow)
	}
}

// roomFor leaves a job little room for garbage at first. One that proves to make much would spend its time collecting, and gets more.
func roomFor(live, collectionsSoFar uint64) int64 {
	if collectionsSoFar < 4 {
		return int64(live + live/10 + startingRoom/2)
	}
	return int64(live + max(live, 2*startingRoom))
}

const (
	heapObjects = "/memory/classes/heap/objects:bytes" // garbage included
	collections = "/gc/cycles/total:gc-cycles"
	liveHeap    = "/gc/heap/live:bytes"
)

func readMetric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
