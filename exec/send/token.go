package send

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/hookcard/hookcard/exec/wire"
)

const (
	// maxGrants bounds the cache, since callers' variables can make any number of grants.
	maxGrants = 10_000
	// fetchTimeout is the token server's, whatever a card allows its API: to give up early could lose a rotated token.
	fetchTimeout = 30 * time.Second
)

// token is an access token, ready for use. It does not change once made.
type token struct {
	bearer  wire.Secret // the Authorization header
	secrets []wire.Secret
	renewAt time.Time // zero if the server named no lifetime
}

func (t *token) serves(rejected *token) bool {
	return t != nil && t != rejected && (t.renewAt.IsZero() || time.Now().Before(t.renewAt))
}

type tokenCache struct {
	vault   Vault
	sources *lru.Cache[wire.Grant, *tokenSource]
}

func newTokenCache(vault Vault) *tokenCache {
	sources, _ := lru.New[wire.Grant, *tokenSource](maxGrants) // fails only for a size under 1
	return &tokenCache{vault: vault, sources: sources}
}

func (c *tokenCache) source(grant *wire.Grant) *tokenSource {
	if known, ok := c.sources.Get(*grant); ok {
		return known
	}
	source := &tokenSource{grantor: grantor{grant: *grant, vault: c.vault}}
	if earlier, ok, _ := c.sources.PeekOrAdd(*grant, source); ok {
		return earlier
	}
	return source
}

// tokenSource holds one grant's token, and lets simultaneous calls share a fetch.
type tokenSource struct {
	grantor grantor // used by one fetch at a time
	current atomic.Pointer[token]

	mu      sync.Mutex
	pending *fetch
}

type fetch struct {
	done    chan struct{}
	token   *token
	setback *setback
}

// token returns a live token other than rejected. It waits at most patience for a fetch,
// which carries on for the other calls, and so that a rotated refresh token is saved.
func (s *tokenSource) token(ctx context.Context, p *Plan, rejected *token, patience time.Duration) (*token, *setback) {
	if t := s.current.Load(); t.serves(rejected) {
		return t, nil
	}
	s.mu.Lock()
	stale := s.current.Load()
	if stale.serves(rejected) {
		s.mu.Unlock()
		return stale, nil
	}
	if s.pending == nil {
		s.current.Store(nil) // later calls wait for the fresh one
		s.pending = &fetch{done: make(chan struct{})}
		s.start(s.pending, p, stale)
	}
	f := s.pending
	s.mu.Unlock()

	select {
	case <-f.done:
		return f.token, f.setback
	case <-time.After(patience):
		return nil, &setback{wire.TokenFailed, fmt.Sprintf("the token server gave none within %v", patience.Round(time.Millisecond)), true}
	case <-ctx.Done():
		return nil, explain(ctx, ctx.Err(), "the token server", 0)
	}
}

func (s *tokenSource) start(f *fetch, p *Plan, stale *token) {
	work := func() {
		f.token, f.setback = s.grantor.obtain(p, stale)
		s.mu.Lock()
		s.current.Store(f.token)
		s.pending = nil
		s.mu.Unlock()
		close(f.done)
	}
	if s.grantor.grant.RefreshToken != "" {
		p.sender.rotations.Go(work)
	} else {
		go work()
	}
}
