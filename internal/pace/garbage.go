package pace

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
)

const (
	leastGarbage = 24 << 20
	// smallestHeap is the runtime's own floor, which it scales by the percentage too.
	smallestHeap = 4 << 20
)

func init() { //nolint:gochecknoinits // main is too late: the libraries' own init would already have caused a collection
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(garbagePercent(0, 0))
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	afterEachCollection(func() {
		metrics.Read(heap)
		debug.SetGCPercent(garbagePercent(heap[0].Value.Uint64(), heap[1].Value.Uint64()))
	})
}

// garbagePercent says how much garbage may pile up.
//
// Go's default lets it grow to the size of the live heap. A server's live heap is usually a few megabytes,
// so it would collect every few hundred calls. When the heap is large, it is mostly the bytes of replies,
// and doubling it would waste hundreds of megabytes. A collection costs only as much as the part of the heap
// that holds pointers, so here garbage may grow to the size of that part, and always to leastGarbage.
func garbagePercent(liveBytes, bytesWithPointers uint64) int {
	garbage := max(leastGarbage, min(bytesWithPointers, liveBytes))
	return int(max(1, 100*garbage/max(liveBytes, smallestHeap)))
}
