// Package property runs the property tests of the other packages.
package property

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

var seed sync.Once

// Check is [rapid.Check] with the same cases in every run, unless -rapid.seed asks for others.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	seed.Do(func() {
		if given := flag.Lookup("rapid.seed").Value; given.String() == "0" {
			_ = given.Set("1") // any number is a valid seed
		}
	})
	rapid.Check(t, holds)
}
