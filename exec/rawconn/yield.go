package rawconn

import "runtime"

// YieldBeforeWrite lets the other calls that are ready reach their own writes, so that all go out in a row.
// The reader at the other end is then woken once, and not for each write. With no such call, it returns at once.
//
// It does nothing on several cores, where it saves no CPU and would queue a small answer behind long work.
func YieldBeforeWrite() {
	if runtime.GOMAXPROCS(0) == 1 {
		runtime.Gosched()
	}
}
