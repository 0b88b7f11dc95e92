package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// A server's live heap is a few megabytes, at which Go's default would collect every few hundred calls.
	garbageAllowance = 24 << 20
	// smallestHeap is the runtime's own floor, which it scales by the percentage too.
	smallestHeap = 4 << 20
)

// paceCollector lets garbage reach garbageAllowance between collections. A large heap keeps Go's default, and GOGC wins.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	var adjust func(struct{})
	adjust = func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(int(max(100, 100*garbageAllowance/max(live[0].Value.Uint64(), smallestHeap))))
		runtime.AddCleanup(new([32]byte), adjust, struct{}{}) // runs after the next collection
	}
	adjust(struct{}{})
}
