// Package redis holds in Redis or Valkey what replicas must share: rate windows, approvals,
// results and rotated refresh tokens. It needs nothing newer than Redis 6.0.
package redis

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

const (
	keyPrefix = "hookcard:"
	// commandTimeout covers connecting and every retry, so that a call fails within 2 s.
	commandTimeout = 1500 * time.Millisecond
)

// Client is an exec.Limiter, an exec.Store and a send.Vault. It is safe for concurrent use.
type Client struct {
	db      *goredis.Client
	log     *slog.Logger
	failing atomic.Bool

	lease time.Duration // of a vault lock, renewed while it is held
}

// go-redis keeps its logger in a variable without a lock.
var setLogger sync.Once

// Open takes a redis://, rediss:// or unix:// URL. It does not connect: commands do, whenever they need to.
// go-redis has one logger for the process, which the first Open points at log.
func Open(address string, log *slog.Logger) (*Client, error) {
	options, err := goredis.ParseURL(address)
	// An unescaped / ? or # in a password makes a part of it the host, which errors and logs would name.
	if u, _ := url.Parse(address); err != nil || u.User == nil && strings.Contains(address, "@") {
		// The parser's error quotes the URL.
		return nil, errors.New("the Redis URL cannot be read; write redis://[user:password@]host:port[/database], or rediss:// for TLS, with the password percent-encoded")
	}
	options.ContextTimeoutEnabled = true
	options.DialTimeout = commandTimeout
	options.DialerRetries = 1 // the command is retried, and dials again
	options.DisableIdentity = true
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	setLogger.Do(func() { goredis.SetLogger(debugLog{log}) })
	return &Client{db: goredis.NewClient(options), log: log, lease: 10 * time.Second}, nil
}

// Close ends the connections.
func (c *Client) Close() error { return c.db.Close() }

type debugLog struct{ log *slog.Logger }

func (d debugLog) Printf(ctx context.Context, format string, args ...any) {
	d.log.DebugContext(ctx, "go-redis", "message", fmt.Sprintf(format, args...))
}

// do runs one command, for which no reply is the zero value. go-redis sends a command again when its
// connection fails, so each must be safe to repeat.
func do[T any](ctx context.Context, c *Client, command func(context.Context) (T, error)) (T, error) {
	limited, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	value, err := command(limited)
	var none T
	switch {
	case err == nil, errors.Is(err, goredis.Nil):
		if c.failing.CompareAndSwap(true, false) {
			c.log.Info("Redis works again")
		}
		if err != nil {
			return none, nil
		}
		return value, nil
	case ctx.Err() != nil:
		return none, ctx.Err()
	}
	if c.failing.CompareAndSwap(false, true) {
		c.log.Warn("Redis fails, and so will calls that need it until it recovers", "address", c.db.Options().Addr, "error", err)
	}
	return none, fmt.Errorf("the shared store (Redis) %s", describeFailure(err))
}

// describeFailure is read by models, so it leaves the address to the log.
func describeFailure(err error) string {
	if answer, ok := errors.AsType[goredis.Error](err); ok {
		// An unknown command is quoted with its arguments.
		reason, _, _ := strings.Cut(answer.Error(), ", with args")
		return "answered: " + reason
	}
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() || errors.Is(err, goredis.ErrPoolTimeout) {
		return "did not answer in time"
	}
	return "cannot be reached"
}
