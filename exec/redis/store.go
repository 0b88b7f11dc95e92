package redis

import (
	"context"
	_ "embed" // for the script
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/hookcard/hookcard/exec"
)

//go:embed store.lua
var storeSource string

var storeScript = goredis.NewScript(storeSource)

func storeKey(key string) string { return keyPrefix + "store:" + key }

// Put implements exec.Store. Results may fill half of Redis's maxmemory, or 256 MiB if it has none.
func (c *Client) Put(ctx context.Context, owner, key string, value []byte, ttl time.Duration) error {
	kept, err := do(ctx, c, func(ctx context.Context) (bool, error) {
		return c.runStore(ctx, "put", key, owner, value, ttl.Milliseconds(), len(value) <= exec.SmallEntry).Bool()
	})
	if err == nil && !kept {
		return exec.ErrTooLargeToKeep
	}
	return err
}

// Get implements exec.Store.
func (c *Client) Get(ctx context.Context, key string) ([]byte, error) {
	if exec.IsReserved(key) { // it has no TTL, so only the script knows whether it has expired
		return c.read(ctx, "get", key)
	}
	return c.get(ctx, storeKey(key))
}

// Take implements exec.Store. If a reply is lost the value is too: nobody gets it twice.
func (c *Client) Take(ctx context.Context, key string) ([]byte, error) {
	return c.read(ctx, "take", key)
}

func (c *Client) get(ctx context.Context, fullKey string) ([]byte, error) {
	return do(ctx, c, func(ctx context.Context) ([]byte, error) { return c.db.Get(ctx, fullKey).Bytes() })
}

func (c *Client) read(ctx context.Context, operation, key string) ([]byte, error) {
	return do(ctx, c, func(ctx context.Context) ([]byte, error) {
		value, err := c.runStore(ctx, operation, key).Text()
		return []byte(value), err
	})
}

func (c *Client) runStore(ctx context.Context, operation, key string, args ...any) *goredis.Cmd {
	pool := keyPrefix + "results"
	if exec.IsReserved(key) {
		pool = keyPrefix + "reserved"
	}
	return storeScript.Run(ctx, c.db, []string{storeKey(key)}, append([]any{operation, pool, exec.IsReserved(key)}, args...)...)
}
