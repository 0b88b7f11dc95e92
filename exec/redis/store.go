package redis

import (
	"context"
	"time"
)

func storeKey(key string) string { return keyPrefix + "store:" + key }

// Put implements exec.Store.
func (c *Client) Put(ctx context.Context, _, key string, value []byte, ttl time.Duration) error {
	_, err := do(ctx, c, func(ctx context.Context) (string, error) {
		return c.db.Set(ctx, storeKey(key), value, max(ttl, time.Millisecond)).Result() // 0 would keep it for ever
	})
	return err
}

// Get implements exec.Store.
func (c *Client) Get(ctx context.Context, key string) ([]byte, error) {
	return c.get(ctx, storeKey(key))
}

func (c *Client) get(ctx context.Context, fullKey string) ([]byte, error) {
	return do(ctx, c, func(ctx context.Context) ([]byte, error) { return c.db.Get(ctx, fullKey).Bytes() })
}

// Take implements exec.Store. If a reply is lost the value is too: nobody gets it twice.
func (c *Client) Take(ctx context.Context, key string) ([]byte, error) {
	return do(ctx, c, func(ctx context.Context) ([]byte, error) { return c.db.GetDel(ctx, storeKey(key)).Bytes() })
}
