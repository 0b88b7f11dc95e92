// Package pace sets the garbage collector's pace for the process that imports it.
//
// A server's live heap is a few megabytes, at which Go's default would collect every few hundred calls.
// Here garbage may reach garbageAllowance first. A large heap keeps Go's default, and GOGC wins.
package pace

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	garbageAllowance = 24 << 20
	// smallestHeap is the runtime's own floor, which it scales by the percentage too.
	smallestHeap = 4 << 20
)

func init() { //nolint:gochecknoinits // main is too late: the libraries' own init would already have caused a collection
	if os.Getenv("GOGC") == "" {
		allowFor(0)
	}
}

// allowFor sets the pace for a live heap of this size, and again after each collection.
func allowFor(liveBytes uint64) {
	debug.SetGCPercent(int(max(100, 100*garbageAllowance/max(liveBytes, smallestHeap))))
	runtime.AddCleanup(new([32]byte), func(live []metrics.Sample) {
		metrics.Read(live)
		allowFor(live[0].Value.Uint64())
	}, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}
