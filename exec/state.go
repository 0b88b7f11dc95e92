package exec

import (
	"context"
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
type Store interface {
	// Put charges the entry to owner, so that a full store can evict from whoever holds most.
	Put(ctx context.Context, owner, key string, value []byte, ttl time.Duration) error
	Get(ctx context.Context, key string) ([]byte, error)
	// Take is Get and delete in one step: of several who take a key, one gets the value.
	Take(ctx context.Context, key string) ([]byte, error)
}
