package exec

import (
	"context"
	"errors"
	"strings"
	"time"
)

// Window is a sliding minute that admits Limit calls.
type Window struct {
	Key   string
	Limit int
}

// Limiter holds rate windows.
type Limiter interface {
	// Admit charges one call to every window, or to none: then wait is the time until all have room.
	Admit(ctx context.Context, windows []Window) (wait time.Duration, err error)
}

// Store holds approvals and kept results. An absent or expired key gives a nil value and no error.
//
// A full store evicts from the owner who holds most: its large entries before its small ones, and the oldest first.
type Store interface {
	// Put charges the entry to owner.
	Put(ctx context.Context, owner, key string, value []byte, ttl time.Duration) error
	Get(ctx context.Context, key string) ([]byte, error)
	// Take is Get and delete in one step: of several who take a key, one gets the value.
	Take(ctx context.Context, key string) ([]byte, error)
}

// SmallEntry is the size, in bytes, up to which an entry is evicted last. That keeps a write's
// short result, which cannot be had again, from being pushed out by long replies.
const SmallEntry = 4 << 10

// ErrTooLargeToKeep is Put's error for a value that would take most of the store.
var ErrTooLargeToKeep = errors.New("it is larger than half of the store")

// IsReserved reports whether a key is that of an approval or of a running call's lease.
// These have a part of the store to themselves, so that no result can evict them.
func IsReserved(key string) bool {
	return strings.HasPrefix(key, "approval:") || strings.HasPrefix(key, "lease:")
}
