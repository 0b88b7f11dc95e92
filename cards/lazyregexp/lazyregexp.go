// Package lazyregexp compiles a pattern at its first use, so that a server's start pays for none that it does not need.
package lazyregexp

import (
	"regexp"
	"sync"
)

// New returns a function that gives the compiled pattern. It panics as [regexp.MustCompile] does.
func New(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
