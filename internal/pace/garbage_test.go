package pace

import (
	"os"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestGarbageFollowsThePartWithPointers(t *testing.T) {
	for _, c := range []struct {
		live, withPointers uint64 // in MiB
		want               int
	}{{1, 1, 600}, {12, 10, 200}, {200, 200, 100}, {200, 100, 50}, {240, 5, 10}, {100, 150, 100}} {
		if got := garbagePercent(c.live<<20, c.withPointers<<20); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestThePaceFollowsTheLiveHeap(t *testing.T) {
	if os.Getenv("GOGC") != "" {
		t.Skip("GOGC wins")
	}
	await := func(least, most uint64) {
		t.Helper()
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		deadline := time.Now().Add(30 * time.Second)
		for {
			runtime.GC()
			metrics.Read(sample)
			percent := sample[0].Value.Uint64()
			if least <= percent && percent <= most {
				return
			}
			if time.Now().After(deadline) {
				t.Fatalf("the percentage is %d; want %d to %d", percent, least, most)
			}
			time.Sleep(time.Millisecond)
		}
	}
	large := make([]byte, 2*leastGarbage)
	await(40, 50)
	runtime.KeepAlive(large)
	await(600, 600)
}
