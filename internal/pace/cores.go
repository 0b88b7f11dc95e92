package pace

import (
	"os"
	"runtime"
	"runtime/metrics"
)

// fullCore is the share of its time that a core is busy when it no longer keeps up.
// One that still runs out of work now and then has no queue that lasts.
const fullCore = 0.98

// FollowLoad keeps the process on one core, and gives it all cores whenever one does not keep up.
//
// A call passes through several goroutines in turn. With a core to spare, the runtime wakes a thread
// at each handover, which mostly finds nothing to do. That is about a fifth of a call's CPU time.
//
// The load is measured from one collection to the next. Heavy work soon causes them, and an idle process needs no timer.
func FollowLoad() {
	if os.Getenv("GOMAXPROCS") != "" || os.Getenv("GOGC") != "" { // GOGC can turn collections off
		return
	}
	follow(readCoreTime)
}

func follow(read func() coreTime) {
	runtime.GOMAXPROCS(1)
	last := read()
	afterEachCollection(func() {
		now := read()
		switch {
		case now == last: // the last reading already held this collection
		case now.busyCoresSince(last) < fullCore:
			runtime.GOMAXPROCS(1)
		default:
			runtime.SetDefaultGOMAXPROCS()
		}
		last = now
	})
}

// coreTime is in seconds, summed over the cores, from the start of the process to its latest collection.
// Unlike CPU time, it counts a core as busy while the system keeps it waiting, as a crowded machine does.
type coreTime struct{ total, idle float64 }

func readCoreTime() coreTime {
	samples := []metrics.Sample{{Name: "/cpu/classes/total:cpu-seconds"}, {Name: "/cpu/classes/idle:cpu-seconds"}}
	metrics.Read(samples)
	return coreTime{total: samples[0].Value.Float64(), idle: samples[1].Value.Float64()}
}

// busyCoresSince returns how many cores were busy, on average.
func (t coreTime) busyCoresSince(earlier coreTime) float64 {
	idleShare := (t.idle - earlier.idle) / (t.total - earlier.total)
	return float64(runtime.GOMAXPROCS(0)) * (1 - idleShare)
}
