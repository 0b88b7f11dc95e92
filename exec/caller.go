package exec

import (
	"path"
	"slices"
	"strings"
)

// Caller is who makes a call. It must not change once used. Its zero value is the local user.
type Caller struct {
	// ID tells callers apart, variables included. Approvals and kept results belong to it.
	ID string
	// Name is what the history shows, and whose rate window is charged.
	Name                 string
	Scope                Scope
	Variables            map[string]string // over those of the Sources
	MaxRequestsPerMinute int
}

// Scope narrows what is listed and what can be called. Its zero value allows everything.
type Scope struct {
	Tools    []string // globs; nil is all, and empty is none
	ReadOnly bool
}

func (s Scope) allows(name string, readOnly bool) bool {
	if s.ReadOnly && !readOnly {
		return false
	}
	return s.Tools == nil || slices.ContainsFunc(s.Tools, func(glob string) bool {
		matched, _ := path.Match(glob, name) // a malformed glob matches nothing
		return matched
	})
}

// scopeKey is equal for scopes that allow the same.
type scopeKey struct {
	globs             string
	allTools, reading bool
}

func (s Scope) key() scopeKey {
	return scopeKey{strings.Join(s.Tools, "\n"), s.Tools == nil, s.ReadOnly}
}
