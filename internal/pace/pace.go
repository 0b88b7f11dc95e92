// Package pace fits the Go runtime to a server's load: how often it collects garbage, and how many cores it uses.
// Importing it sets the first. GOGC and GOMAXPROCS override it.
package pace

import "runtime"

// sentinel is over 32 KiB, because the runtime sweeps such large objects first.
type sentinel [33 << 10]byte

// afterEachCollection calls f after every run of the garbage collector, for as long as the process lives.
//
// It uses a finalizer, which runs once its object is swept. runtime.AddCleanup would wait for the whole heap
// to be swept, which on a busy core takes until the next collection.
func afterEachCollection(f func()) {
	var finalizer func(*sentinel)
	finalizer = func(s *sentinel) {
		f()
		runtime.SetFinalizer(s, finalizer)
	}
	runtime.SetFinalizer(new(sentinel), finalizer)
}
