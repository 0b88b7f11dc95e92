package redis

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

const lockPoll = 25 * time.Millisecond

// lockScript takes a free lock, or renews its owner's. It takes the owner and the lease in milliseconds.
// The lease's end is a field and not a TTL, as a full Redis evicts the keys that have one.
var lockScript = goredis.NewScript(`
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local owner, ends = unpack(redis.call('HMGET', KEYS[1], 'owner', 'ends'))
if owner and owner ~= ARGV[1] and tonumber(ends) > now then return 0 end
redis.call('HSET', KEYS[1], 'owner', ARGV[1], 'ends', string.format('%d', now + ARGV[2]))
return 1
`)

var unlockScript = goredis.NewScript(`
if redis.call('HGET', KEYS[1], 'owner') == ARGV[1] then redis.call('DEL', KEYS[1]) end
return 1
`)

// saveScript takes the value that was read and its successor. It does not ask for the lock: one that
// lapsed during an outage must not cost the only valid token, unless another has been saved since.
var saveScript = goredis.NewScript(`
local current = redis.call('GET', KEYS[1])
if current and current ~= ARGV[1] and current ~= ARGV[2] then return 0 end
redis.call('SET', KEYS[1], ARGV[2])
return 1
`)

func tokenKey(key string) string { return keyPrefix + "token:" + key }

// Read implements send.Vault.
func (c *Client) Read(ctx context.Context, key string) ([]byte, error) {
	return c.get(ctx, tokenKey(key))
}

// Update implements send.Vault. The lock is a lease, so a replica that dies with it holds the others up only briefly.
func (c *Client) Update(ctx context.Context, key string, change func(saved []byte) ([]byte, error)) error {
	unlock, err := c.lock(ctx, keyPrefix+"lock:"+key)
	if err != nil {
		return err
	}
	defer unlock()

	saved, err := c.Read(ctx, key)
	if err != nil {
		return err
	}
	next, err := change(saved)
	if err != nil || next == nil {
		return err
	}
	done, err := c.run(context.WithoutCancel(ctx), saveScript, tokenKey(key), saved, next)
	if err == nil && !done {
		return errors.New("another replica saved a token meanwhile")
	}
	return err
}

func (c *Client) lock(ctx context.Context, key string) (unlock func(), err error) {
	owner := rand.Text()
	take := func(ctx context.Context) (bool, error) {
		return c.run(ctx, lockScript, key, owner, c.lease.Milliseconds())
	}
	for {
		taken, err := take(ctx)
		if err != nil {
			return nil, err
		}
		if taken {
			break
		}
		time.Sleep(lockPoll) // take notices the end of ctx
	}

	ctx = context.WithoutCancel(ctx)
	release := make(chan struct{})
	released := make(chan struct{})
	go func() {
		defer close(released)
		renewals := time.Tick(c.lease / 4)
		for {
			select {
			case <-renewals:
				_, _ = take(ctx) // saveScript copes with a lapse
			case <-release:
				_, _ = c.run(ctx, unlockScript, key, owner) // or else its lease ends
				return
			}
		}
	}()
	return func() {
		close(release)
		<-released
	}, nil
}

func (c *Client) run(ctx context.Context, script *goredis.Script, key string, args ...any) (bool, error) {
	return do(ctx, c, func(ctx context.Context) (bool, error) {
		return script.Run(ctx, c.db, []string{key}, args...).Bool()
	})
}
