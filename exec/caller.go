package exec

import (
	"cmp"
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

// Reviewer says who a caller is under the current settings.
type Reviewer func() (caller *Caller, admitted bool)

// share names whose part of the calls in flight, the workers and the store is used.
func (c *Caller) share() string { return cmp.Or(c.Name, c.ID) }

// isOnly reports whether the server cannot tell callers apart, so that there is no one to leave a share for.
func (c *Caller) isOnly() bool { return c.Name == "" && len(c.Variables) == 0 }

// Scope narrows what is listed and what can be called. Its zero value allows everything.
type Scope struct {
	Tools    []string // globs; nil is all, and empty is none
	ReadOnly bool
	// Search lists search_tools, call_tool and jq_query in place of every tool but the pinned.
	Search bool
}

func (s Scope) allows(tool *Tool) bool {
	if s.ReadOnly && !tool.ReadOnly {
		return false
	}
	return s.Tools == nil || slices.ContainsFunc(s.Tools, func(glob string) bool {
		matched, _ := path.Match(glob, tool.Name) // a malformed glob matches nothing
		return matched
	})
}

// scopeKey is equal for scopes that allow the same.
type scopeKey struct {
	globs                        string
	allTools, reading, searching bool
}

func (s Scope) key() scopeKey {
	return scopeKey{strings.Join(s.Tools, "\n"), s.Tools == nil, s.ReadOnly, s.Search}
}
