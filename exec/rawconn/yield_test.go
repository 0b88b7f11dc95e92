package rawconn

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestOnOneCoreOtherCallsGetReadyBeforeAWrite(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var unwritten, batched atomic.Int32
	var calls sync.WaitGroup
	for range 100 {
		calls.Go(func() {
			unwritten.Add(1)
			YieldBeforeWrite()
			if others := unwritten.Add(-1); others > 0 {
				batched.Add(1)
			}
		})
	}
	calls.Wait()
	if batched.Load() < 50 { // the scheduler may let a few go ahead
		t.Errorf("%d of 100 writes had another ready behind them", batched.Load())
	}
}
