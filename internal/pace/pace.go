// Package pace fits the Go runtime to a server's load: how often it collects garbage, and how many cores it uses.
// Importing it sets the first. GOGC and GOMAXPROCS override it.
package pace

import "runtime"

// afterEachCollection calls f after every run of the garbage collector, for as long as the process lives.
func afterEachCollection(f func()) {
	runtime.AddCleanup(new([32]byte), func(f func()) {
		f()
		afterEachCollection(f)
	}, f)
}
