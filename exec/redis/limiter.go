package redis

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/hookcard/hookcard/exec"
)

// windowEnds is a sorted set of the windows' keys, scored by when each will be empty.
const windowEnds = keyPrefix + "rate-ends"

// admitScript keeps each window as a sorted set of call ids, scored in microseconds on Redis's clock.
// It takes windowEnds, the call's id, the window's length and a limit for each key, and returns the wait.
// A call that is already in a window is go-redis's retry, and is not charged again.
//
// A window has no TTL, as a full Redis evicts the keys that have one. Each call deletes a few empty windows instead.
var admitScript = goredis.NewScript(`
local ends, id, length = ARGV[1], ARGV[2], tonumber(ARGV[3])
if redis.call('ZSCORE', KEYS[1], id) then return 0 end
local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]
local wait = 0
for i, key in ipairs(KEYS) do
  redis.call('ZREMRANGEBYSCORE', key, '-inf', now - length)
  local excess = redis.call('ZCARD', key) - tonumber(ARGV[i + 3])
  if excess >= 0 then
    local blocking = redis.call('ZRANGE', key, excess, excess, 'WITHSCORES')
    wait = math.max(wait, blocking[2] + length - now)
  end
end
if wait > 0 then return wait end
for _, key in ipairs(KEYS) do
  redis.call('ZADD', key, now, id)
  redis.call('ZADD', ends, now + length, key)
end
for _, key in ipairs(redis.call('ZRANGEBYSCORE', ends, '-inf', now, 'LIMIT', 0, 16)) do
  redis.call('DEL', key)
  redis.call('ZREM', ends, key)
end
return 0
`)

// Admit implements exec.Limiter.
func (c *Client) Admit(ctx context.Context, windows []exec.Window) (time.Duration, error) {
	keys := make([]string, 0, len(windows))
	args := []any{windowEnds, rand.Text(), time.Minute.Microseconds()}
	for _, w := range windows {
		if w.Limit > 0 {
			keys = append(keys, windowKey(w.Key))
			args = append(args, w.Limit)
		}
	}
	if len(keys) == 0 {
		return 0, nil
	}
	wait, err := do(ctx, c, func(ctx context.Context) (int64, error) {
		return admitScript.Run(ctx, c.db, keys, args...).Int64()
	})
	return time.Duration(wait) * time.Microsecond, err
}

// windowKey is a digest, since a window is named after a URL, which may hold a credential.
func windowKey(key string) string {
	sum := sha256.Sum256([]byte(key))
	return keyPrefix + "rate:" + hex.EncodeToString(sum[:16])
}
