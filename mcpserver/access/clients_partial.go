package access

import (
	"slices"
	"time"
)

// stillTime is how long the file must stay unchanged before its last entry may lose a restriction.
const stillTime = 2 * time.Second

// holdLastEntry keeps the previous form of the last entry if the new one has lost a restriction, and reports whether it did.
// A save that pauses before its last lines still parses, and would give that client every tool.
func (c *clients) holdLastEntry(previous *clients) bool {
	if len(c.entries) == 0 {
		return false
	}
	last := c.entries[len(c.entries)-1]
	i := slices.IndexFunc(previous.entries, func(entry *client) bool { return entry.Caller.Name == last.Caller.Name && entry.key == last.key })
	if i < 0 || last.shutOut || !last.lacksRestrictionOf(previous.entries[i]) {
		return false
	}
	*last = *previous.entries[i]
	return true
}

func (c *client) lacksRestrictionOf(earlier *client) bool {
	now := &c.Caller
	before := &earlier.Caller
	return earlier.disabled ||
		before.Scope.Tools != nil && now.Scope.Tools == nil ||
		before.Scope.ReadOnly && !now.Scope.ReadOnly ||
		before.MaxRequestsPerMinute > 0 && now.MaxRequestsPerMinute == 0 ||
		len(before.Variables) > len(now.Variables) ||
		len(earlier.match) > len(c.match)
}
